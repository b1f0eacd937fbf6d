"""The one pipeline behind every command: logs in, steps, diffs and findings out."""
