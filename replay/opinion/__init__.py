"""An optional second opinion, from a model that the reviewer names. Nothing else in replay depends on it."""
