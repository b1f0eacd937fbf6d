"""Turns a request into an audit that is ready to load."""

import os
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target, find_repository
from replay.parsers.logs import Log, open_log, open_stream


def open_audit(request: Request) -> Audit:
    """Quick whatever the size of the logs: it recognises them, and reads no further."""
    repository = find_repository(request.repo)
    target = Target.resolve(repository, request.base, request.head) if repository else None
    return Audit([_open(name) for name in dict.fromkeys(request.logs)], target, request)


def _open(name: str) -> Log:
    return open_stream(os.fdopen(os.dup(0), "rb")) if name == "-" else open_log(Path(name))
