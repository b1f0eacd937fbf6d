"""The errors that end a command with a message instead of a traceback."""


class ReplayError(Exception):
    """Bad usage or unusable input. The message is one line: the cause, then the next step."""


class Refused(ReplayError):
    """A sign-off or a decision that is not allowed. Commands exit 1 on it."""


class UnusableLog(ReplayError):
    """A log that is missing, empty, binary, foreign or past a limit."""


class LogRewritten(ReplayError):
    """What was read of a log is no longer what it holds, so it has to be opened afresh."""
