"""Which release this is."""


def release() -> str:
    from importlib.metadata import version  # slow to import, and seldom needed

    return version("replay-audit")
