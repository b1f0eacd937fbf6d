"""Finds Entire's checkpoints, and the copies of sessions' logs in them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from replay.audit.from_git.trees import Blob, Folder, Trees
from replay.parsers.agents.base import is_plain_name
from replay.parsers.events import Json
from replay.parsers.fields import count, items, moment, text
from replay.parsers.patterns import regex
from replay.worktree.git import Repository
from replay.worktree.trailers import CHECKPOINT_ID

_BRANCHES = ("entire/checkpoints/v1", "entire/sessions")
_PATTERNS = ("refs/entire/checkpoints", *(f"refs/{at}/{name}" for name in _BRANCHES for at in ("heads", "remotes/**")))
_OWN_REF = regex(rf"refs/entire/checkpoints/\w\w/({CHECKPOINT_ID})")
_ID = regex(CHECKPOINT_ID)
# The second layout describes a checkpoint in one ref, and keeps its full logs at the same path in others.
_V2_MAIN, _V2_FULL = "refs/entire/checkpoints/v2/main", "refs/entire/checkpoints/v2/full/"
_NEWER_REF = regex(r"refs/(?:entire/checkpoints/v(?:[3-9]|\d\d)/[a-z].*|.+/entire/checkpoints/v(?:[2-9]|\d\d))")
_FULL_NAMES, _COMPACT_NAMES = ("full.jsonl", "raw_transcript", "full.log"), ("transcript.jsonl",)
_MOST_SESSIONS = 100
_DATE = regex(r"\A\d{4}-\d\d-\d\d-")
_SUBAGENT = regex(r"agent-(.+)\.jsonl")


def in_newer_layout(repository: Repository) -> list[str]:
    """Returns the refs that hold checkpoints in a layout later than those that are read."""
    refs = repository.refs("refs/entire/checkpoints", "refs/heads/entire", "refs/remotes/**/entire/checkpoints/**")
    return [ref for ref in refs if _NEWER_REF.fullmatch(ref) and not _OWN_REF.fullmatch(ref)]


class Transcript(NamedTuple):
    # In order. None at all if the checkpoint has no such log.
    chunks: tuple[Blob, ...]
    # It may hold only what happened since the session's previous checkpoint.
    may_be_part: bool = False
    # A chunk between the others is not there.
    has_gap: bool = False

    @property
    def is_readable(self) -> bool:
        return self.size > 0 and all(chunk.size is not None for chunk in self.chunks)

    @property
    def size(self) -> int:
        return sum(chunk.size or 0 for chunk in self.chunks)


class Copy(NamedTuple):
    """What one checkpoint holds of one session."""

    session: str
    checkpoint: str
    location: str
    full: Transcript
    # Entire's own digest of the log, the same for every agent.
    compact: Transcript
    # By id.
    subagents: dict[str, Transcript]
    # How many lines of the log came before this checkpoint's share.
    start: int
    created: float
    # False for a review, an import and the like.
    is_author: bool


class Checkpoints:
    def __init__(self, repository: Repository) -> None:
        self._trees = Trees(repository)
        self.refs = repository.refs(*_PATTERNS)

    def copies_in(self, checkpoint: str) -> list[Copy]:
        """From every ref that has it, as a local branch can be behind the remote's or ahead of it."""
        places = [(ref, "") for ref in self._own_refs.get(checkpoint, ())]
        places += [(ref, f"{checkpoint[:2]}/{checkpoint[2:]}") for ref in self._shared_refs]
        return [copy for ref, path in places for copy in self._copies(checkpoint, ref, path)]

    def every_copy(self) -> Iterator[Copy]:
        for checkpoint, refs in self._own_refs.items():
            for ref in refs:
                yield from self._copies(checkpoint, ref, "")
        seen: set[tuple[str, str]] = set()
        for ref in self._shared_refs:
            for shard, shard_id in self._folder(ref, "").folders.items():
                for rest, tree_id in self._trees.folder(shard_id).folders.items():
                    if _ID.fullmatch(shard + rest) and (rest, tree_id) not in seen:
                        seen.add((rest, tree_id))
                        yield from self._copies(shard + rest, ref, f"{shard}/{rest}")

    @cached_property
    def _own_refs(self) -> dict[str, list[str]]:
        """By checkpoint: the refs that hold just that one."""
        own: dict[str, list[str]] = {}
        for match in filter(None, map(_OWN_REF.fullmatch, self.refs)):
            own.setdefault(match[1], []).append(match[0])
        return own

    @cached_property
    def _shared_refs(self) -> list[str]:
        """Those that hold a folder for each checkpoint. Of several at one commit, the first."""
        shared = (ref for ref in reversed(self.refs) if ref == _V2_MAIN or ref.endswith(_BRANCHES))
        return sorted({self.refs[ref]: ref for ref in shared}.values())

    @cached_property
    def _archives(self) -> list[str]:
        return [ref for ref in self.refs if ref.startswith(_V2_FULL)]

    def _folder(self, ref: str, path: str) -> Folder:
        return self._trees.folder(f"{self.refs[ref]}:{path}")

    def _copies(self, checkpoint: str, ref: str, path: str) -> Iterator[Copy]:
        top = self._folder(ref, path)
        folders = {
            f"{path}/{n}".lstrip("/"): self._trees.folder(id_) for n, id_ in top.folders.items() if n.isdecimal()
        }
        # The first layout keeps the newest session at the top.
        if not top.files.keys().isdisjoint(_FULL_NAMES):
            folders[path] = top
        else:
            listed = len(items(self._about(top).get("sessions"))[:_MOST_SESSIONS])
            folders = {f"{path}/{number}".lstrip("/"): Folder({}, {}) for number in range(listed)} | folders
        subagents = self._subagents(top)
        for place, folder in folders.items():
            about = self._about(folder)
            session = text(about.get("session_id"))
            files = folder.files
            for archive in self._archives if ref == _V2_MAIN else ():
                files = self._folder(archive, place).files | files
            plain_id = _DATE.sub("", session)
            yield Copy(
                plain_id if is_plain_name(plain_id) else _made_up_id(checkpoint, place),
                checkpoint,
                f"{ref}:{place}",
                # While Entire dated its ids, it sometimes began a session's log afresh after a checkpoint.
                self._transcript(files, _FULL_NAMES)._replace(may_be_part=plain_id != session),
                self._transcript(files, _COMPACT_NAMES)._replace(may_be_part="compact_transcript_start" not in about),
                subagents | self._subagents(folder),
                count(about.get("checkpoint_transcript_start", about.get("transcript_lines_at_start"))),
                moment(about.get("created_at")) or 0.0,
                is_author=not about.get("kind"),
            )

    def _about(self, folder: Folder) -> Json:
        return self._trees.document(folder.files["metadata.json"]) if "metadata.json" in folder.files else {}

    def _transcript(self, files: dict[str, str], names: tuple[str, ...]) -> Transcript:
        first = next((name for name in names if name in files), None)
        if first is None:
            return Transcript(())
        later = sorted(name for name in files if name.startswith(f"{first}.") and name.rpartition(".")[2].isdecimal())
        has_gap = later != [f"{first}.{number:03}" for number in range(1, len(later) + 1)]
        return Transcript(tuple(self._trees.blob(files[name]) for name in [first, *later]), has_gap=has_gap)

    def _subagents(self, folder: Folder) -> dict[str, Transcript]:
        tasks = self._trees.folder(folder.folders["tasks"]).folders if "tasks" in folder.folders else {}
        found = {}
        for files in (self._trees.folder(task).files for task in tasks.values()):
            for match in filter(None, map(_SUBAGENT.fullmatch, files)):
                if is_plain_name(match[1]):
                    found[match[1]] = self._transcript(files, (match[0],))
        return found


def _made_up_id(checkpoint: str, place: str) -> str:
    """For a session whose description is missing or damaged. It becomes a file's name."""
    number = place.rpartition("/")[2]
    return f"{checkpoint}-{number}" if is_plain_name(number) else checkpoint
