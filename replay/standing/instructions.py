"""The instruction files that govern a session."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.facts.risks.places import locate
from replay.parsers import paths
from replay.session.instruction_files import governed_folder, governs_all_of
from replay.session.steps import Session


class InstructionFile(NamedTuple):
    name: str
    text: str
    # The folder that it governs, if that is below where the session began.
    folder: str


def instruction_files(evidence: Evidence, session: Session) -> Iterator[InstructionFile]:
    for name, text, folder in _files(evidence, session):
        yield InstructionFile(name, text, "" if governs_all_of(session, folder) else folder)


def _files(evidence: Evidence, session: Session) -> Iterator[tuple[str, str, str]]:
    """Yields each file's name, text and folder. Git's copy, from before the session, outranks the log's."""
    committed = evidence.instructions
    yield from ((path, text, governed_folder(path) or "") for path, text in committed.items())
    has_own = any(governed_folder(path) == "" for path in committed)
    for name, text in session.instructions.items():
        path = locate(name, session.cwd, session)
        folder = None if paths.is_absolute(path) or path.startswith("~") else governed_folder(path)
        if path not in committed and (folder is not None or not has_own):
            yield name, text, folder or ""
