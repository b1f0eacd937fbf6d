"""Whether valid approvals cover a branch."""
