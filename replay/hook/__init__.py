"""The gate: a pre-tool hook that holds back risky calls until a person confirms them."""
