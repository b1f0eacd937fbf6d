"""What is known of lines that no action accounts for."""
