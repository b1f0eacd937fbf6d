"""A team's policy, from `.replay/config.toml`."""
