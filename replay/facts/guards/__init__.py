"""Ways of going round whatever is there to stop an agent."""
