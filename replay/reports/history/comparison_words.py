"""The log text in a comparison, made safe to show."""

from collections.abc import Iterator

from replay.history.comparison import Comparison, FileResult, Run
from replay.history.handoff.patch import unified
from replay.text.sanitising import one_line, visible
from replay.text.secrets import is_credential_file

_LOG_ONLY = "Judged from the log, without the rules that need a diff. Name each run's branch with --head to add them."


def notices_of(run: Run) -> list[str]:
    unshipped = [_LOG_ONLY] * (run.audit.branch is None and run.audit.target is not None)
    return unshipped + [quote(run, notice.message, 300) for notice in run.audit.report.notices]


def quote(run: Run, text: str, length: int) -> str:
    return one_line(run.audit.masker.quote(text, length))


def clean(comparison: Comparison, text: str) -> str:
    """Either run may have revealed a secret that the other holds."""
    return visible(comparison.a.audit.mask(comparison.b.audit.mask(text))).replace("\n", " ")


def diff_lines(comparison: Comparison, file: FileResult) -> Iterator[str]:
    if file.hunks and is_credential_file(file.path):
        yield "(a credential file, so its lines are not shown)"
        return
    text = "".join(line for hunk in file.hunks or () for line in unified(hunk))
    yield from visible(comparison.a.audit.mask(comparison.b.audit.mask(text))).splitlines()
