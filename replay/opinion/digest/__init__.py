"""What is sent to the model: one digest for each chapter under review."""
