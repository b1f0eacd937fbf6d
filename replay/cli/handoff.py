"""`replay handoff`: a brief for the next session, or the work so far as a patch."""

import argparse
import sys
from io import BytesIO
from pathlib import Path

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.cli.looking_back import add_scope_options, history_for
from replay.cli.options import LOG_OR_RECORD, add_task_option
from replay.cli.output import refuse_to_overwrite, replacing
from replay.history.handoff.brief import brief_of
from replay.history.handoff.patch import Patch, patch_of
from replay.history.handoff.related import related_to
from replay.history.history import History
from replay.history.naming import keys_in, latest_in, open_run, resolved
from replay.parsers.errors import ReplayError
from replay.reports.history import handoff as report
from replay.reports.plain import write_document
from replay.review.records.account import Account
from replay.review.review import Review
from replay.text.sanitising import one_line, visible
from replay.text.wording import count_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", nargs="?", metavar="LOG", help=f"{LOG_OR_RECORD} (default: the latest session)")
    add_scope_options(
        parser, "markdown", "json", repo_help="the session's repository, then others to draw decisions from"
    )
    parser.add_argument("--session", metavar="ID", help="which session, when LOG holds several")
    add_task_option(parser)
    parser.add_argument("--patch", action="store_true", help="write the work so far as a patch, instead of the summary")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here (default: standard output)")


def run(arguments: argparse.Namespace) -> int:
    with history_for(arguments, audit_logs=not arguments.patch) as history:
        audit = open_run(_request(history, arguments))
        data = _patch(audit, arguments) if arguments.patch else _brief(history, audit, arguments)
    if arguments.output in (None, Path("-")):
        sys.stdout.buffer.write(data)
        return 0
    refuse_to_overwrite(arguments.output, audit)
    with replacing(arguments.output) as out:
        out.write(data)
    print(f"Wrote {arguments.output}.", file=sys.stderr)
    return 0


def _request(history: History, arguments: argparse.Namespace) -> Request:
    if name := arguments.log or arguments.session:
        repo = next(iter(arguments.repo), None)
        return resolved(history, Request((name,), repo, task=arguments.task, session=arguments.session))
    return replace(latest_in(history), task=arguments.task)


def _brief(history: History, audit: Audit, arguments: argparse.Namespace) -> bytes:
    own = keys_in(history, audit)
    review = Review(audit)
    brief, clean = brief_of(review, history), Account(audit, struck=review.struck).clean
    related = [each.cleaned(clean) for each in related_to(history, brief, own)]
    if arguments.format != "json":
        return report.render(brief, related).encode()
    report.write_json(brief, related, out := BytesIO())
    return out.getvalue()


def _patch(audit: Audit, arguments: argparse.Namespace) -> bytes:
    patch = patch_of(audit)
    left_out = {one_line(audit.mask(path)): one_line(audit.mask(reason)) for path, reason in patch.left_out.items()}
    if arguments.format == "json":
        text, files = patch.data.decode(errors="replace"), [one_line(audit.mask(path)) for path in patch.files]
        write_document({"base": patch.base, "files": files, "left_out": left_out, "patch": text}, out := BytesIO())
        return out.getvalue()
    reasons = [f"left out {path}: {reason}" for path, reason in left_out.items()]
    if not patch.files:
        error = ReplayError(
            f"There is no patch, as {'no file could be rebuilt' if reasons else 'the session changed no file'}."
        )
        for reason in reasons:
            error.add_note(reason)
        raise error
    print(*(f"replay: {line}" for line in [*reasons, _summary(audit, patch)]), sep="\n", file=sys.stderr)
    # What is piped or saved has to be exact; what is shown must not drive the terminal.
    is_shown = sys.stdout.isatty() and arguments.output in (None, Path("-"))
    return visible(patch.data.decode(errors="replace")).encode() if is_shown else patch.data


def _summary(audit: Audit, patch: Patch) -> str:
    base = f"commit {patch.base[:8]}" if patch.base else "the files as the session found them"
    opaque = sum(action.opaque for action in audit.timeline.actions) if not audit.branch else 0
    doubt = f" {count_of(opaque, 'command')} may have changed files that the log does not name." if opaque else ""
    return f"The patch has {count_of(len(patch.files), 'file')}, and applies to {base}.{doubt}"
