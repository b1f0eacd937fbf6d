"""Changes that are costly to reverse."""
