"""Tells this machine's own addresses from all others."""

from replay.parsers.patterns import regex

# Ends where the host's name does, as `localhost.example.com` is somebody else's.
LOOPBACK = r"(?:(?:[\w-]{1,63}+\.){0,4}localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1\]|::1)(?![\w.@-]|:[^\s/]{0,200}@)"
_LOOPBACK_ADDRESS = regex(rf"(?:[\w+]{{2,30}}://|tcp:)?(?:[^\s/@]{{1,600}}+@)?(?:{LOOPBACK}|:\d++(?![^/]*@))")


def is_loopback(address: str) -> bool:
    """For a host or a URL. Some clients take `:3000` to mean localhost."""
    return _LOOPBACK_ADDRESS.match(address) is not None
