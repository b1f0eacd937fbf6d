"""Makes log text safe to show."""
