"""One module for each family of programs: given a command and its context, each yields the risks that it finds."""
