"""Detached SSH signatures, made and checked by `ssh-keygen -Y`."""

import codecs
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from replay.parsers.errors import ReplayError
from replay.parsers.patterns import regex
from replay.review.identity import git_setting
from replay.review.record import BadRecord, Record
from replay.worktree.bookkeeping import SIGNATURE_SUFFIX, is_bare_signature, with_lf

NAMESPACE = "replay-audit"
ALLOWED_SIGNERS_PATH = ".replay/allowed_signers"
_FINGERPRINT = regex(r"SHA256:[A-Za-z0-9+/]{43}")
_NO_PROGRAM = "ssh-keygen is not installed, and signatures need it. Install OpenSSH 8.9 or later."

# A key's file, or the public key of one that an agent holds.
Key = Path | str


class Signer(NamedTuple):
    fingerprint: str
    # Its names among the allowed signers; none if it is not listed.
    principals: tuple[str, ...] = ()

    def is_same_person(self, other: "Signer | None") -> bool:
        if other is None:
            return False
        return self.fingerprint == other.fingerprint or not set(self.principals).isdisjoint(other.principals)


def configured_key(folder: Path) -> Key | None:
    """The key that git signs with, if that is an SSH key."""
    setting = git_setting(folder, "user.signingkey")
    if not setting or git_setting(folder, "gpg.format") != "ssh":
        return None
    if setting.startswith(("key::", "ssh-")):
        return setting.removeprefix("key::")
    return folder / Path(setting).expanduser()


def sign(data: bytes, key: Key) -> bytes:
    """Needs the terminal: ssh-keygen may ask for a passphrase, a PIN or a touch."""
    with _scratch(record=data) as folder:
        command = ["ssh-keygen", "-q", "-Y", "sign", "-n", NAMESPACE, "-f", _file_of(key, folder), "record"]
        keyboard = None if os.isatty(0) else subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdin=keyboard, stderr=subprocess.PIPE) as process:
            assert process.stderr
            complaints = []
            for line in (line.decode(errors="replace").strip() for line in process.stderr):
                if line.startswith("Confirm user presence"):
                    print(line, file=sys.stderr, flush=True)
                elif line.strip("@ "):
                    complaints.append(line)
        if process.returncode:
            reason = " ".join(complaints[-2:]).rstrip(".") or "it was stopped"
            raise ReplayError(f"ssh-keygen could not sign: {reason}. Nothing was written, and the draft is kept.")
        return (folder / f"record{SIGNATURE_SUFFIX}").read_bytes()


class AllowedSigners:
    def __init__(self, listing: bytes | None) -> None:
        self._listing = with_lf((listing or b"").removeprefix(codecs.BOM_UTF8))
        self._known: dict[Record, Signer] = {}

    def signer_of(self, record: Record) -> Signer | None:
        """None if it is unsigned. Raises BadRecord if the signature is not one of this record."""
        if record.signature is None:
            return None
        if record not in self._known:
            self._known[record] = self._check(record, record.signature)
        return self._known[record]

    def holder_of(self, key: Key) -> Signer:
        """Who `key` would sign as, without unlocking it."""
        with _scratch(allowed=self._listing) as folder:
            found = _FINGERPRINT.search(_ask(folder, "-l", "-f", _file_of(key, folder)) or "")
            if not found:
                raise ReplayError(f"{key} is not an SSH key, or is an old one whose .pub file is missing.")
            names: list[str] = []
            for line in self._listing.decode(errors="replace").splitlines():
                if line.strip() and not line.lstrip().startswith("#"):
                    principals, *rest = line.split(None, 1)
                    if found[0] in (_ask(folder, "-l", "-f", "-", stdin="".join(rest).encode()) or ""):
                        names += principals.strip('"').split(",")
        return Signer(found[0], tuple(names))

    def _check(self, record: Record, signature: bytes) -> Signer:
        with _scratch(signature=signature, allowed=self._listing) as folder:
            checked = ("-n", NAMESPACE, "-s", "signature")
            found = _FINGERPRINT.search(_ask(folder, "-Y", "check-novalidate", *checked, stdin=record.data) or "")
            if not found or not is_bare_signature(signature):
                raise BadRecord(f"{record.name}{SIGNATURE_SUFFIX} is not a valid signature of its record.")
            names = (_ask(folder, "-Y", "find-principals", "-f", "allowed", "-s", "signature") or "").splitlines()
            # Only `verify` heeds a line's namespaces.
            verify = ("-Y", "verify", "-f", "allowed", *checked, "-I")
            return Signer(found[0], tuple(name for name in names if _ask(folder, *verify, name, stdin=record.data)))


def _file_of(key: Key, folder: Path) -> str:
    if isinstance(key, str):
        (folder / "key.pub").write_text(key + "\n")
        return "key.pub"
    if not key.is_file():
        raise ReplayError(f"The signing key {key} does not exist. Check --key, or git's user.signingkey.")
    return str(key.absolute())


def _ask(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    done = subprocess.run(["ssh-keygen", *arguments], cwd=folder, input=stdin, capture_output=True)
    return None if done.returncode else done.stdout.decode(errors="replace")


@contextmanager
def _scratch(**contents: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="replay-") as name:
        for file, data in contents.items():
            Path(name, file).write_bytes(data)
        try:
            yield Path(name)
        except FileNotFoundError as error:
            raise (ReplayError(_NO_PROGRAM) if error.filename == "ssh-keygen" else error) from None
