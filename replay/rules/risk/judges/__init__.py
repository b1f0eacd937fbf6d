"""One module for each family of programs: given a command and its scene, each yields the risks that it finds."""
