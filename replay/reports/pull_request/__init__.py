"""The parts of an export: its lead, what is open and what is settled, and its places in GitHub's diff."""
