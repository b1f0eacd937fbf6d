"""Following a session while it runs."""
