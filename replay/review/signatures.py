"""Detached SSH signatures, made and checked by `ssh-keygen -Y`."""

import base64
import codecs
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from replay.parsers.errors import ReplayError
from replay.parsers.patterns import regex
from replay.review.identity import git_setting
from replay.review.record import BadRecord, Record
from replay.session.spool import decode, encode
from replay.worktree.bookkeeping import SIGNATURE_SUFFIX, is_bare_signature, with_lf
from replay.worktree.programs import split_command

NAMESPACE = "replay-audit"
_FINGERPRINT = regex(r"SHA256:[A-Za-z0-9+/]{43}")
_NO_PROGRAM = "ssh-keygen is not installed, and signatures need it. Install OpenSSH 8.9 or later."

# A key as the allowed signers or a `.pub` file give it.
_PUBLIC_KEY = regex(r"(?:^|\s)(?:ssh|ecdsa|sk)-\S+\s+(AAAA[A-Za-z0-9+/]+=*)")


class Key(NamedTuple):
    # A key's file, or the public key of one that an agent or a signing program holds.
    source: Path | str
    # git's `gpg.ssh.program`, which takes the arguments of `ssh-keygen`.
    program: str = "ssh-keygen"

    def __str__(self) -> str:
        return str(self.source)


class Signer(NamedTuple):
    fingerprint: str
    # Its names among the allowed signers; none if it is not listed.
    principals: tuple[str, ...] = ()

    def is_same_person(self, other: "Signer | None") -> bool:
        if other is None:
            return False
        return self.fingerprint == other.fingerprint or not set(self.principals).isdisjoint(other.principals)


def signing_key(folder: Path, named: Path | None) -> Key | None:
    """The one that is `named`, or else the SSH key that git signs with, found as git finds it."""
    program = git_setting(folder, "gpg.ssh.program", "--type=path") or "ssh-keygen"
    program = str(folder / program) if Path(program).name != program else program
    if named:
        return Key(named.expanduser(), program) if named.suffix == ".pub" else Key(named.expanduser())
    if git_setting(folder, "gpg.format") != "ssh":
        return None
    setting = git_setting(folder, "user.signingkey") or _default_key(folder)
    if setting.startswith(("key::", "ssh-")):
        return Key(setting.removeprefix("key::"), program)
    return Key(folder / Path(setting).expanduser(), program) if setting else None


def own_keys() -> list[Path]:
    """Those in `~/.ssh`, known by their `.pub` files. One whose private half is elsewhere signs through the agent."""
    public = sorted(path for path in (Path.home() / ".ssh").glob("*.pub") if not path.stem.endswith("-cert"))
    return [path.with_suffix("") if path.with_suffix("").is_file() else path for path in public]


def _default_key(folder: Path) -> str:
    if not (command := git_setting(folder, "gpg.ssh.defaultKeyCommand")):
        return ""
    try:
        done = subprocess.run(split_command(command), cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError) as error:
        raise ReplayError(f"git's gpg.ssh.defaultKeyCommand did not run: {error}. Fix it, or pass --key.") from None
    first = done.stdout.decode(errors="replace").partition("\n")[0].strip()
    if done.returncode or not first.startswith(("key::", "ssh-")):
        raise ReplayError("git's gpg.ssh.defaultKeyCommand gave no key. Unlock or add one, or pass --key.")
    return first


def sign(data: bytes, key: Key) -> bytes:
    """Needs the terminal: the program may ask for a passphrase, a PIN or a touch."""
    with _scratch(record=data) as folder:
        # In git's order, as some signing programs go by position.
        command = [key.program, "-Y", "sign", "-n", NAMESPACE, "-f", _file_of(key, folder), str(folder / "record")]
        if not shutil.which(key.program):
            advice = "Check git's gpg.ssh.program, or pass --key."
            raise ReplayError(_NO_PROGRAM if key.program == "ssh-keygen" else f"{key.program} was not found. {advice}")
        keyboard = None if os.isatty(0) else subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdin=keyboard, stderr=subprocess.PIPE) as process:
            assert process.stderr
            complaints = []
            for line in (line.decode(errors="replace").strip() for line in process.stderr):
                if line.startswith("Confirm user presence"):
                    print(line, file=sys.stderr, flush=True)
                elif line.strip("@ ") and not line.startswith("Signing file"):
                    complaints.append(line)
        signature = folder / f"record{SIGNATURE_SUFFIX}"
        if process.returncode or not signature.is_file():
            reason = " ".join(complaints[-2:]).rstrip(".") or "it was stopped"
            name = Path(key.program).name
            raise ReplayError(f"{name} could not sign: {reason}. Nothing was written, and the draft is kept.")
        return with_lf(signature.read_bytes())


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
        """Who `key` may sign as, without unlocking it. Only `signer_of` heeds a line's options, on a signature."""
        with _scratch() as folder:
            described = _ask(folder, "-l", "-f", _file_of(key, folder)) or ""
            if not (found := _FINGERPRINT.search(described)):
                raise ReplayError(f"{key} is not an SSH key, or is an old one whose .pub file is missing.")
        is_certified = "-CERT)" in described
        lines = [
            line
            for line, public in self._lines
            if _fingerprint(public) == found[0] or (is_certified and "cert-authority" in line.lower())
        ]
        return Signer(found[0], tuple(name for line in lines for name in line.split()[0].strip('"').split(",")))

    def _check(self, record: Record, signature: bytes) -> Signer:
        with _scratch(signature=signature, allowed=self._listing) as folder:
            checked = ("-n", NAMESPACE, "-s", "signature")
            found = _FINGERPRINT.search(_ask(folder, "-Y", "check-novalidate", *checked, stdin=record.data) or "")
            if not found or not is_bare_signature(signature):
                raise BadRecord(f"{record.name}{SIGNATURE_SUFFIX} is not a valid signature of its record.")
            names: list[str] = []
            signed_with = _decoded("".join(signature.decode().splitlines()[1:-1]))
            # `find-principals` stops at the first line that has the key, and only `verify` heeds its namespaces.
            for line in (line for line, public in self._lines if public in signed_with):
                (folder / "line").write_bytes(encode(line + "\n"))
                names += (_ask(folder, "-Y", "find-principals", "-f", "line", "-s", "signature") or "").splitlines()
            verify = ("-Y", "verify", "-f", "allowed", *checked, "-I")
            accepted = (name for name in dict.fromkeys(names) if _ask(folder, *verify, name, stdin=record.data))
            return Signer(found[0], tuple(accepted))

    @cached_property
    def _lines(self) -> list[tuple[str, bytes]]:
        """Each with its public key."""
        lines = (line.strip() for line in decode(self._listing).split("\n") if not line.lstrip().startswith("#"))
        return [(line, _decoded(found[1])) for line in lines if (found := _PUBLIC_KEY.search(line))]


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return b""


def _fingerprint(public_key: bytes) -> str:
    return "SHA256:" + base64.b64encode(hashlib.sha256(public_key).digest()).decode().rstrip("=")


def _file_of(key: Key, folder: Path) -> str:
    if isinstance(key.source, str):
        (folder / "key.pub").write_bytes(f"{key.source}\n".encode())
        return str(folder / "key.pub")
    if not key.source.is_file():
        raise ReplayError(f"The signing key {key} does not exist. Check --key, or git's user.signingkey.")
    return str(key.source.absolute())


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
