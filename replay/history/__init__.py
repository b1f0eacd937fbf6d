"""What past sessions show. Answering from the index imports no rule, which keeps it quick."""
