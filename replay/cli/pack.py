"""`replay pack`: sessions in one masked archive, for a reviewer on another machine."""

import argparse
import shlex
from io import BytesIO
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.finding_logs import no_session
from replay.audit.from_git.pack_refs import PACKS, store_pack
from replay.audit.from_git.remotes import fetch_ref, push_remote
from replay.audit.no_session import NoSession
from replay.audit.opening import open_audit
from replay.audit.packs.packing import pack
from replay.audit.packs.stand_ins import StandIns
from replay.cli.options import add_log_options, request_from
from replay.cli.output import refuse_to_overwrite, replacing
from replay.parsers.errors import ReplayError
from replay.review.review import Review
from replay.session.titles import title_over
from replay.text.sanitising import one_line, visible
from replay.text.wording import count_of
from replay.worktree.git import why_no_repository

_SHORT_ID, _TASK_LENGTH = 8, 70
_HOLDS = "It holds the whole conversation and every file the agent read"


def configure(parser: argparse.ArgumentParser) -> None:
    add_log_options(parser)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=Path, metavar="FILE", help="the archive to write")
    where.add_argument("--ref", action="store_true", help="store it in git, under refs/replay/packs/BRANCH")


def run(arguments: argparse.Namespace) -> int:
    try:
        audit = open_audit(request_from(arguments))
    except NoSession as error:
        raise no_session(
            "No session wrote the files in this diff, so there is nothing to pack.", error.recent
        ) from None
    if arguments.ref:
        _into_git(audit)
    else:
        _into_file(audit, arguments.output)
    return 0


def _into_file(audit: Audit, path: Path) -> None:
    refuse_to_overwrite(path, audit.load())
    with replacing(path, private=True) as out:
        stand_ins = pack(audit, out, Review(audit).struck)
    _describe(audit, stand_ins)
    print(f"{_HOLDS}, so share it as you would the code.")
    print(f"The reviewer runs: replay audit {path.name}")


def _into_git(audit: Audit) -> None:
    target = audit.target
    if not target:
        raise ReplayError(f"--ref stores the pack in a repository. {why_no_repository()}")
    if not (branch := target.branch_name):
        raise ReplayError("--ref stores the pack under a branch's name. Check one out, or give --head BRANCH.")
    archive = BytesIO()
    stand_ins = pack(audit.load(), archive, Review(audit).struck)
    ref, remote = PACKS + branch, push_remote(target)
    # A first push is not forced, so that git refuses it if somebody else has packed this branch.
    refspec = f"+{ref}" if target.repository.commit(ref) else ref
    is_committed = bool(audit.branch and audit.branch.head)
    store_pack(target.repository, ref, archive.getvalue(), target.commit, is_committed=is_committed)
    _describe(audit, stand_ins)
    lines = [
        f"Stored in this clone as {ref}. Nothing was pushed.",
        "",
        f"{_HOLDS}, in or outside the repository.",
        f"Once you push it, anyone who can fetch from {remote.source} can read it.",
        "On a public repository that is everyone, and a fetched copy cannot be taken back.",
        "",
        f"To share it:        {shlex.join(['git', 'push', remote.source, refspec])}",
        f"The reviewer runs:  {fetch_ref(remote, ref)} && replay audit",
        "If somebody else has packed this branch, run that fetch yourself and pack again, to keep their sessions.",
    ]
    print(*map(visible, lines), sep="\n")


def _describe(audit: Audit, stand_ins: StandIns) -> None:
    print(f"Packed {count_of(len(audit.logs), 'session')}, with {count_of(stand_ins.secret_count, 'secret')} replaced.")
    for session in audit.timeline.sessions:
        task = audit.masker.quote(title_over(session.turns), _TASK_LENGTH)
        print(f"  {one_line(f'{session.id[:_SHORT_ID]} ({session.agent}) {task}')}")
    if stand_ins.token_count:
        print(f"Also replaced: {count_of(stand_ins.token_count, 'token')} that could be a secret.")
    if stand_ins.struck:
        print("Text that you removed from the record is replaced too.")
