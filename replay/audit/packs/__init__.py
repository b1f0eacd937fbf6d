"""Sessions in one masked archive, for a reviewer on another machine."""
