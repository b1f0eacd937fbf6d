"""Events folded into sessions, turns and steps."""
