"""The screens about past sessions: statistics and search."""
