"""Keeps a session's gate loaded between calls, as starting Python and reading the log again would hold up each one.

A session's first prompt or call leaves a process behind. It listens on a socket that only this user can reach, and ends
when the session has been quiet for a while. This module is all that later calls load, so it imports little.
"""

# ruff: noqa: PTH103, PTH108, PTH116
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

from replay.hook import answers

_IDLE_SECONDS = 900
_GLANCE_SECONDS = 2
# Agents give a hook a minute, and then go on without it.
_PATIENCE_SECONDS = 50


def respond(given: bytes) -> bytes:
    """To whatever an agent sends a hook."""
    try:
        payload = json.loads(given)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        return answers.failure("its input is not the JSON that an agent gives a hook.", block=False)
    if payload.get("hook_event_name") == "UserPromptSubmit":
        # Loading starts while the model thinks, so that the turn's first call need not wait for it.
        _ask_resident(payload, wait=False)
    if payload.get("hook_event_name") != "PreToolUse":
        return answers.SILENCE
    if (reply := _ask_resident(payload, wait=True)) is not None:
        return reply
    from replay.hook.gate import Gate

    return Gate().answer(payload)


def _ask_resident(payload: dict[str, Any], *, wait: bool) -> bytes | None:
    """None where there can be no such process."""
    if hasattr(os, "fork") and not os.environ.get("REPLAY_HOOK_ONE_SHOT"):
        with suppress(OSError), _connect(_address(payload)) as connection:
            connection.sendall(json.dumps(payload).encode())
            connection.shutdown(socket.SHUT_WR)
            # The mark tells silence from a process that died.
            if wait and (reply := _read_all(connection)).endswith(b"\n"):
                return reply[:-1]
    return None


def _address(payload: dict[str, Any]) -> str:
    parent = os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp"
    folder = f"{parent}/replay-hook-{os.getuid()}"
    os.makedirs(folder, 0o700, exist_ok=True)
    found = os.lstat(folder)
    if found.st_uid != os.getuid() or found.st_mode != stat.S_IFDIR | 0o700:
        raise PermissionError(f"{folder} is not private")
    # An upgrade changes this file's time, so that old code stops answering.
    identity = repr((payload.get("transcript_path") or payload.get("cwd"), __file__, os.stat(__file__).st_mtime))
    return f"{folder}/{zlib.crc32(identity.encode()):08x}{zlib.adler32(identity.encode()):08x}"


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
        if os.fork():
            return
        try:
            _detach()
            _serve(listener, address)
        finally:
            os._exit(0)


def _detach() -> None:
    """The agent waits until everything that holds the hook's output has closed it."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _serve(listener: socket.socket, address: str) -> None:
    """Until the session goes quiet, or the socket is removed or taken over."""
    own = os.stat(address)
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
