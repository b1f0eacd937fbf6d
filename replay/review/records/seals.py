"""A digest of a change to a file of secrets: salted and slow, as for a password, so that guessing is slow too."""

import hashlib
import secrets
from functools import lru_cache

from replay.worktree.git import Entry

# 64 MiB, and about a fifth of a second. A record cannot ask for more.
_COST, _BLOCK_SIZE, _MOST_MEMORY = 2**16, 8, 2**27


def seal(before: Entry | None, after: Entry | None) -> str:
    salt = secrets.token_hex(16)
    return f"{salt}:{_digest(salt, before, after)}"


def fits_seal(sealed: str, before: Entry | None, after: Entry | None) -> bool:
    salt, _, digest = sealed.partition(":")
    return _digest(salt, before, after) == digest


@lru_cache(maxsize=256)
def _digest(salt: str, *sides: Entry | None) -> str:
    text = "\n".join(" ".join(side) if side else "" for side in sides)
    made = hashlib.scrypt(text.encode(), salt=salt.encode(), n=_COST, r=_BLOCK_SIZE, p=1, maxmem=_MOST_MEMORY, dklen=32)
    return made.hex()
