"""The hook: it holds back risky calls until a person confirms them, and can check an answer at the end of a turn."""
