"""A cache of what logs and records hold, which is always safe to delete."""
