"""Text to clauses, replies, bans and claims. The only package that reads English sentences."""
