"""Keeps a session's gate loaded between calls, as starting Python and reading the log again would hold up each one.

A session's first prompt or call leaves a process behind. It listens on a socket that only this user can reach, and ends
when the session has been quiet for a while. Every call loads this module, so it imports little.
"""

# ruff: noqa: PTH103, PTH108, PTH116
# Windows lacks some of these calls, and `_is_supported` keeps it away from them.
# mypy: disable-error-code="attr-defined"
import json
import os
import select
import socket
import stat
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_IDLE_SECONDS = 900
_GLANCE_SECONDS = 2
# Agents give a hook a minute, and then go on without it.
_PATIENCE_SECONDS = 50
# In bytes, on macOS. Linux allows four more.
_LONGEST_ADDRESS = 103


def ask_resident(payload: dict[str, Any], *, wait: bool) -> bytes | None:
    """Returns its answer. None where there can be no such process, or if it gave none."""
    if _is_supported() and not os.environ.get("REPLAY_HOOK_ONE_SHOT"):
        with suppress(OSError), _connect(_address(payload)) as connection:
            connection.sendall(json.dumps(payload).encode())
            connection.shutdown(socket.SHUT_WR)
            # The mark tells silence from a process that died.
            if wait and (reply := _read_all(connection)).endswith(b"\n"):
                return reply[:-1]
    return None


def _is_supported() -> bool:
    """Windows has none of these."""
    return hasattr(os, "fork") and hasattr(os, "getuid") and hasattr(socket, "AF_UNIX")


def _address(payload: dict[str, Any]) -> str:
    # A subagent has its session's id, though not always its log.
    session = payload.get("session_id") or payload.get("transcript_path") or payload.get("cwd")
    # An upgrade changes this file's time, so that old code stops answering.
    identity = repr((session, __file__, os.stat(__file__).st_mtime)).encode()
    name = f"{zlib.crc32(identity):08x}{zlib.adler32(identity):08x}"
    for parent in filter(None, (os.environ.get("XDG_RUNTIME_DIR"), os.environ.get("TMPDIR"), "/tmp")):
        folder = f"{parent}/replay-hook-{os.getuid()}"
        if len(os.fsencode(f"{folder}/{name}")) <= _LONGEST_ADDRESS:
            break
    os.makedirs(folder, 0o700, exist_ok=True)
    found = os.lstat(folder)
    if found.st_uid != os.getuid() or found.st_mode != stat.S_IFDIR | 0o700:
        raise PermissionError(f"{folder} is not private")
    return f"{folder}/{name}"


def _connect(address: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(_PATIENCE_SECONDS)
    if connection.connect_ex(address):
        _start(address)
        connection.connect(address)
    return connection


def _start(address: str) -> None:
    with socket.socket(socket.AF_UNIX) as listener:
        with suppress(FileNotFoundError):
            os.unlink(address)
        listener.bind(address)
        listener.listen()
        own = os.stat(address)
        if os.fork():
            return
        try:
            _detach()
            _serve(listener, address, own)
        finally:
            os._exit(0)


def _detach() -> None:
    """The agent waits until everything that holds the hook's output has closed it."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _serve(listener: socket.socket, address: str, own: os.stat_result) -> None:
    """Until the session goes quiet, or the socket is removed or taken over."""
    from replay.hook.gate import Gate

    gate, last_call = Gate(), time.monotonic()
    while os.path.samestat(own, os.stat(address)):
        if select.select([listener], [], [], _GLANCE_SECONDS)[0]:
            with listener.accept()[0] as connection, suppress(OSError, ValueError):
                connection.settimeout(_PATIENCE_SECONDS)
                connection.sendall(gate.answer(json.loads(_read_all(connection)), _in_a_copy) + b"\n")
            last_call = time.monotonic()
        elif time.monotonic() - last_call > _IDLE_SECONDS:
            os.unlink(address)


def _in_a_copy(judge: Callable[[], bytes]) -> bytes:
    """A call that is only supposed must not stay in the audit: it may never run."""
    ours, theirs = socket.socketpair()
    if not (child := os.fork()):
        try:
            theirs.sendall(judge() + b"\n")
        finally:
            os._exit(0)
    theirs.close()
    with ours:
        reply = _read_all(ours)
    os.waitpid(child, 0)
    if not reply:
        raise OSError("The process that judges calls was ended.")
    return reply[:-1]


def _read_all(connection: socket.socket) -> bytes:
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))
