"""The brief of a session that is still running. Keeping it up costs as much as what is new, and no more."""
