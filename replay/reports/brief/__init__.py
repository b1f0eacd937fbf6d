"""The brief in words, for the screen and every report alike."""
