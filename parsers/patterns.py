"""Regular expressions that cost nothing until they are used. Most sessions never need most of ours."""

import re
from typing import AnyStr, Generic, cast


class _OnFirstUse(Generic[AnyStr]):
    def __init__(self, pattern: AnyStr, flags: int) -> None:
        self._source: tuple[AnyStr, int] = pattern, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(*self._source), name)
        setattr(self, name, found)
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use it through its methods: the functions of `re` do not accept it."""
    return cast("re.Pattern[AnyStr]", _OnFirstUse(pattern, flags))
