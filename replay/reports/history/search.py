"""`replay search` as text or JSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import BinaryIO, TextIO

from replay.history.search import Hit, Results
from replay.reports.history.sessions import about, session_json
from replay.reports.plain import Printer, Styled, write_document
from replay.text.sanitising import visible

PARTIAL = "Nothing has all of those words. These have some of them."
_TASK_LENGTH = 96


def write_text(results: Results, out: TextIO) -> None:
    printer = Printer(out)
    if results.partial:
        printer.line(Styled(PARTIAL, "yellow"))
    for at, (session, _, hits) in enumerate(results.matches):
        if at or results.partial:
            printer.line()
        task = session.task or "(no prompt)"
        printer.line(Styled(task if len(task) <= _TASK_LENGTH else task[: _TASK_LENGTH - 1] + "…", "bold"))
        printer.line(Styled(about(session), "dim"))
        for hit in hits:
            printer.line(Styled(f"  {place_of(hit):19}", "cyan"), *_marked(hit))


def write_json(results: Results, out: BinaryIO, words: str, skipped: Sequence[str]) -> None:
    matches = [
        {
            "session": session_json(session),
            "score": round(score, 4),
            "hits": [
                {
                    "kind": hit.topic,
                    "step": hit.step,
                    "step_id": hit.step_id,
                    "text": hit.excerpt,
                    "source": visible(hit.source),
                }
                for hit in hits
            ],
        }
        for session, score, hits in results.matches
    ]
    write_document({"words": visible(words), "partial": results.partial, "results": matches, "skipped": skipped}, out)


def place_of(hit: Hit) -> str:
    return f"{hit.topic}, step {hit.step}" if hit.step else hit.topic


def _marked(hit: Hit) -> Iterator[Styled]:
    cuts = [0, *(offset for mark in hit.marks for offset in mark), len(hit.excerpt)]
    for at, (start, end) in enumerate(pairwise(cuts)):
        yield Styled(hit.excerpt[start:end], "bold yellow" if at % 2 else "")
