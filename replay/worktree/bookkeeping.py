"""The files that a sign-off adds to a repository. They are no part of the change under review."""

import hashlib
from collections.abc import Callable

from replay.parsers.patterns import regex
from replay.policy.locations import AUDITS_FOLDER

SIGNATURE_SUFFIX = ".sig"
ATTRIBUTES_PATH = ".replay/.gitattributes"
# `ssh-keygen` would not accept the signature of a record that git had converted to CRLF. Hosts fold what is generated.
ATTRIBUTES = b"audits/* -text linguist-generated\n"
# With those that earlier releases committed.
_OWN_ATTRIBUTES = (ATTRIBUTES, b"audits/* -text\n")

_DIGEST_LENGTH = 16
RECORD_NAME = regex(rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}-([a-z0-9]{{1,8}})-([0-9a-f]{{{_DIGEST_LENGTH}}})\.json")
_SIGNATURE = regex(rb"-----BEGIN SSH SIGNATURE-----\n[A-Za-z0-9+/=\n]++-----END SSH SIGNATURE-----\n?")


def with_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def digest_of(record: bytes) -> str:
    """What a record's file name ends in."""
    return hashlib.sha256(with_lf(record)).hexdigest()[:_DIGEST_LENGTH]


def is_intact(name: str, record: bytes) -> bool:
    match = RECORD_NAME.fullmatch(name)
    return match is not None and match[2] == digest_of(record)


def is_bare_signature(data: bytes) -> bool:
    """`ssh-keygen` ignores whatever follows a signature, which would make its file a hiding place."""
    return _SIGNATURE.fullmatch(with_lf(data)) is not None


def record_name(path: str) -> str | None:
    """The name of the record that `path` would be, or be the signature of."""
    folder, _, name = path.removesuffix(SIGNATURE_SUFFIX).rpartition("/")
    return name if folder == AUDITS_FOLDER and RECORD_NAME.fullmatch(name) else None


def is_own_attributes(data: bytes) -> bool:
    return with_lf(data) in _OWN_ATTRIBUTES


def is_bookkeeping(path: str, read: Callable[[str], bytes]) -> bool:
    if path == ATTRIBUTES_PATH:
        return is_own_attributes(read(path))
    name = record_name(path)
    if name is None or not is_intact(name, read(path.removesuffix(SIGNATURE_SUFFIX))):
        return False
    return not path.endswith(SIGNATURE_SUFFIX) or is_bare_signature(read(path))
