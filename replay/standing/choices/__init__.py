"""Who chose each one-way door, and why."""
