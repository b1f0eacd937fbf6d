"""What a person adds to an audit: notes, decisions, the record, its signature, and verifying it."""
