"""What the next session needs in order to carry on."""
