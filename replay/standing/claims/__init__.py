"""Sets what the agent said it did against what the log shows."""
