"""Bytes in, events out. Nothing here judges a session or imports from the rest of replay."""
