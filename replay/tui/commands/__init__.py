"""What each key does. A command changes the ReviewState, and returns what the screen should say or ask."""
