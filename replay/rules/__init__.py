"""One file per rule. Each `check(evidence)` is a pure function of facts and standings, and yields findings."""
