"""The audit record: what goes into it, reading it back, and which records are in force."""
