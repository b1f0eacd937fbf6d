"""Tells a package's name from the everyday word that it borrows."""

import re

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names

_EVERYDAY = names(
    """request requests response responses click rich black arrow schedule retry backoff pillow fire coverage build
    cache config debug moment color colors express sharp open next history path query form mail email image time log
    logger errors validator validation compression cookie session search queue table chart money phone slug url json
    csv http server client router store test tests mock parallel async bytes sync lock date format filter events"""
)
_PACKAGING = regex(r"(?i)\b(?:librar|packag|dependenc|deps?\b|crates?\b|gems?\b|install|pip\b|npm\b|requirements\.)")
_TAKING_UP = (
    r"(?:us(?:e[sd]?|ing)|add(?:s|ed|ing)?|with|via|import|(?:switch|mov|migrat|port)\w{0,3}(?: \w{1,20}){0,3} to)"
)


def is_everyday(name: str) -> bool:
    return name.lower() in _EVERYDAY


def means_package(sentence: str, name: str) -> bool:
    """For a sentence that holds `name`: "fetch it with requests" does, and "the requests are slow" does not."""
    if not is_everyday(name) or _PACKAGING.search(sentence):
        return True
    word = re.escape(name)
    return bool(re.search(rf"(?i:`{word}\b|\b{_TAKING_UP} {word}\b)|\w {word.capitalize()}\b", sentence))
