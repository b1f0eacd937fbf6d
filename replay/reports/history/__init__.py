"""Reports about past sessions. They load no rules and draw without Rich's console, to answer at once."""
