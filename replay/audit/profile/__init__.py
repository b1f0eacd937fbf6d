"""How a session went about its work, in figures. `profile` and `figures` are light; `measuring` needs the rules."""
