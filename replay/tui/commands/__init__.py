"""What each key does. A command changes the Desk, and returns what the screen should say or ask."""
