"""What was asked, what came of it, and where to look."""
