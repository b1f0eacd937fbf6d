"""Reads the tool calls out of a code-mode script. Nothing is run: only constants are worked out."""
