"""Ways in which an action made a check catch less."""
