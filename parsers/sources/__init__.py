"""How the bytes of a log arrive."""
