"""Widgets that draw only what is visible, and know nothing of audits beyond what they are given."""
