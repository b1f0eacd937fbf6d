"""Text, code and diffs as rows of spans, for any width and theme."""
