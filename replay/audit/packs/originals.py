"""Text that a pack replaces and the repository holds. The reviewer reads it from there, so that log and diff agree."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from replay.audit.audit import Audit
from replay.audit.packs.manifest import Committed
from replay.audit.packs.rewriting import rewritten
from replay.session.spool import decode, encode
from replay.text.literals import Literals
from replay.text.secrets import is_credential_file
from replay.worktree.branch import Branch
from replay.worktree.git import Repository

# How much of a long text is searched for. The rest is then compared.
_START_LENGTH = 64


def locate(audit: Audit, replacements: Mapping[str, str]) -> Iterator[Committed]:
    wanted = dict(replacements)
    search = _Search(wanted)
    for commit, path, blob, text in _files(audit) if wanted else ():
        for start, original in search.find(text):
            if original in wanted:
                yield Committed(wanted.pop(original), commit, path, len(encode(text[:start])), blob)


def originals_of(committed: Sequence[Committed], repository: Repository) -> dict[str, str]:
    """By their stand-ins. Those that this clone lacks are left out."""
    commits = {name: repository.commit(name) for name in {each.commit for each in committed if each.commit}}
    work_tree = Branch(repository, repository.commit("HEAD"), None)
    originals = {}
    for each in committed:
        commit, size = commits.get(each.commit), len(encode(each.stand_in))
        content = repository.file(commit, each.path) if commit else _by_blob(work_tree, each)
        original = decode((content or b"")[each.offset : each.offset + size])
        if original and len(original) == len(each.stand_in) and len(encode(original)) == size:
            originals[each.stand_in] = original
    return originals


def restore(folder: Path, originals: Mapping[str, str]) -> None:
    search = _Search(originals)

    def put_back(text: str, _: str) -> str:
        for start, stand_in in search.find(text):
            text = text[:start] + originals[stand_in] + text[start + len(stand_in) :]
        return text

    for file in folder.glob("*/**/*") if originals else ():
        if file.is_file():
            file.write_bytes(rewritten(file.read_bytes(), put_back))


def _files(audit: Audit) -> Iterator[tuple[str, str, str, str]]:
    """Those that the sessions read or changed: the commit, path, blob and text of each version that matters."""
    if not (audit.target and audit.branch):
        return
    repository, branch = audit.target.repository, audit.branch
    paths = dict.fromkeys([*audit.worktree.files, *branch.files])
    commits = [branch.base, audit.target.commit, *audit.worktree.start.commits.values()]
    for commit in dict.fromkeys(filter(None, commits)):
        for path in paths:
            yield commit, path, "", decode(repository.file(commit, path) or b"")
    for path, file in branch.files.items() if not branch.head else ():
        # A short secret can be guessed from the hash of its file.
        if file.new and not is_credential_file(path):
            yield "", path, file.new.blob, branch.content(path) or ""


def _by_blob(work_tree: Branch, committed: Committed) -> bytes | None:
    if not committed.blob.isalnum():
        return None
    file = work_tree.files.get(committed.path)
    if file and file.new and file.new.blob == committed.blob:
        return work_tree.data(committed.path)
    return work_tree.repository.blob(committed.blob)


class _Search:
    """For texts of any length."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._by_start: dict[str, list[str]] = {}
        for text in texts:
            self._by_start.setdefault(text[:_START_LENGTH], []).append(text)
        self._starts = Literals(self._by_start)

    def find(self, text: str) -> list[tuple[int, str]]:
        candidates = ((at, whole) for start, at in self._starts.find(text) for whole in self._by_start[start])
        return [(at, whole) for at, whole in candidates if text.startswith(whole, at)]
