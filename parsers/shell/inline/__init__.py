"""Code given to an interpreter on the command line: the files that it names, reads and rewrites."""
