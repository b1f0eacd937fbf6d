"""One file per rule, each with a `check(evidence)` that yields findings. Subpackages hold what they share."""
