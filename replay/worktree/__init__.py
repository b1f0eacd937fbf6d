"""File contents at any step, git, and how the two square with the diff under review."""
