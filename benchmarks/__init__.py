"""`make bench`: how fast replay is on this machine."""
