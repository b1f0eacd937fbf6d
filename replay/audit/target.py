"""What a review is measured against: the repository, the target branch and its policy, the base and the head."""

from collections.abc import Collection
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers.errors import ReplayError
from replay.policy.loading import parse_policy
from replay.policy.locations import ALLOWED_SIGNERS_PATH, POLICY_PATH
from replay.policy.policy import Policy
from replay.session.steps import Session
from replay.worktree.bookkeeping import with_lf
from replay.worktree.branch import Branch, merge_base
from replay.worktree.checkout import Checkout
from replay.worktree.git import Repository
from replay.worktree.target_branch import default_branch, without_remote
from replay.worktree.trailers import CommitMessage, messages_in


class Target(Struct, frozen=True, dict=True):
    repository: Repository
    # The branch that the work is to be merged into, and its commit. None in a repository that has none.
    name: str | None
    tip: str | None
    # The commit under review, or that the work tree under review sits on. None before the first commit.
    commit: str | None
    # The branch that `commit` is the tip of, if it is one's.
    branch_name: str | None
    base_given: bool
    head_given: bool

    @classmethod
    def resolve(cls, repository: Repository, base: str | None, head: str | None) -> "Target":
        if "" in (base, head):
            raise ReplayError("--base or --head is empty. Check the variable that should hold it.")
        commit = repository.require_commit(head) if head else repository.commit("HEAD")
        name = base or default_branch(repository) or ("HEAD" if commit else None)
        tip = name and (repository.branch_tip(name) or repository.require_commit(name))
        full_name = repository.ask("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", head or "HEAD")
        return cls(repository, name, tip, commit, _branch_name(full_name), bool(base), bool(head))

    @cached_property
    def fork_point(self) -> str | None:
        return merge_base(self.repository, self.tip, self.commit) if self.tip and self.commit else None

    @cached_property
    def fork_time(self) -> int:
        fork = self.fork_point
        return int(self.repository.ask("log", "-1", "--format=%ct", fork) or 0) if fork else 0

    @cached_property
    def messages(self) -> list[CommitMessage]:
        """Of the commits that the target branch lacks, newest first."""
        return messages_in(self.repository, f"{self.fork_point}..{self.commit}") if self.fork_point else []

    @property
    def began(self) -> int:
        """The earliest sign of this work. A rebase puts the base later than the first commit."""
        return min([self.fork_time, *(commit.authored for commit in self.messages)])

    @property
    def has_base(self) -> bool:
        """False on the target branch itself, where only a session can say where the diff starts."""
        return self.base_given or self.fork_point != self.commit

    @property
    def is_own_branch(self) -> bool:
        """The work is on a branch, and not on the one that it is to be merged into."""
        return self.branch_name not in (None, self.local_name)

    @property
    def is_branch_work(self) -> bool:
        """Whether there is a base, or a new branch whose work is still to be committed."""
        return self.has_base or self.is_own_branch

    @cached_property
    def local_name(self) -> str:
        """`name` without its remote."""
        return without_remote(self.repository, self.name or "")

    @cached_property
    def pending_rules(self) -> list[str]:
        """A sentence for each file of rules that this work changes, as the change counts only once it is merged."""
        pending = (path for path in (POLICY_PATH, ALLOWED_SIGNERS_PATH) if self._is_changed_here(path))
        return [f"{path} as it stands here is not in force until it is on {self.name}." for path in pending]

    def policy(self) -> Policy:
        """From the target branch, so that a branch cannot switch off its own audit."""
        data = self.repository.require_file(self.tip, POLICY_PATH) if self.tip else None
        policy = parse_policy(data, f"{POLICY_PATH} on {self.name}")
        if policy.signoff.require_log != "agents":
            return policy
        names_an_agent = any(commit.agent_mark for commit in self.messages)
        return replace(policy, signoff=replace(policy.signoff, require_log=names_an_agent))

    def start_of(self, session: Session) -> str | None:
        """The commit that a session began on: as logged, else the last one made before it, on the base too."""
        if session.start_commit and (logged := self.repository.commit(session.start_commit)):
            return logged
        fork = self.fork_point
        if not self.commit or session.started is None:
            return fork
        return self._last_before(session.started, self.commit) or fork

    def lacks_start_of(self, session: Session) -> bool:
        """Whether the diff should start where the session did, and a shallow clone does not reach back that far."""
        if self.has_base or not self.commit or not self.repository.is_shallow:
            return False
        return session.started is not None and not self._last_before(session.started, self.commit)

    def branch(self, start: str | None, touched: Collection[str], *, unnamed: bool) -> Branch:
        """The diff under review, given where the first session began and the files that the sessions changed.

        `unnamed`: since their last commit they may have changed files which they did not name.
        """
        uncommitted = Branch(self.repository, self.commit, None)
        if unnamed and not touched and not self.head_given:
            touched = _tracked_in(uncommitted)
        is_committed = self.head_given or (self.commit and not any(map(uncommitted.contains, touched)))
        base = self.fork_point
        # A new branch with its work still to commit starts where `verify` will, whatever the session pulled.
        is_on_target = base == self.commit and (is_committed or not self.is_own_branch)
        if is_on_target and not self.base_given and start and self.repository.is_ancestor(start, self.commit):
            base = start
        return Branch(self.repository, base, self.commit if is_committed else None)

    def whole_diff(self) -> Branch:
        """From the fork point to `--head`, or else to the work tree."""
        return Branch(self.repository, self.fork_point, self.commit if self.head_given else None)

    def uncommitted_beside(self, branch: Branch) -> list[str]:
        """Tracked files whose changes in the work tree are left out by reviewing the commit."""
        is_left_out = branch.head is not None and not self.head_given
        return self.uncommitted if is_left_out else []

    @property
    def uncommitted(self) -> list[str]:
        """Tracked files that are changed in the work tree."""
        return _tracked_in(Branch(self.repository, self.commit, None))

    @cached_property
    def draft_keys(self) -> list[str]:
        """What notes on this branch are filed under. Names are used again, so a branch's is not enough.

        The first commit outlasts a rebase, the base a squash, and the start of the reflog both at once.
        """
        first, name = self.messages[-1] if self.messages else None, self.branch_name
        marks = [f"{first.author} {first.authored} {first.subject}"] if first else []
        if name or not first:
            marks.append(f"{self.fork_point}")
        if self.is_own_branch:
            reflog = self.repository.ask("log", "-g", "--date=unix", "--format=%gd %H", f"refs/heads/{name}", "--")
            marks += (reflog or "").splitlines()[-1:]
        keys = [f"{name} {mark}" for mark in marks]
        return [f"diff:{self.repository.common_dir}:{key}" for key in keys]

    def _is_changed_here(self, path: str) -> bool:
        """On the branch or in the work tree. A branch that is merely behind its target changes nothing."""
        repository = self.repository

        def at(commit: str | None) -> bytes:
            return with_lf((commit and repository.file(commit, path)) or b"")

        on_disk = Checkout(repository).read(path, "")
        here = at(self.commit) if self.head_given or on_disk is None else with_lf(on_disk)
        return here not in (at(self.fork_point), at(self.tip))

    def _last_before(self, time: float, span: str) -> str | None:
        # Commit times are whole seconds, so one made in the session's first second could pass for earlier.
        return self.repository.ask("rev-list", "-1", "--first-parent", f"--before=@{max(0, int(time) - 1)} +0000", span)


def _tracked_in(diff: Branch) -> list[str]:
    return [path for path, file in diff.files.items() if not file.untracked]


def _branch_name(full_name: str | None) -> str | None:
    if full_name and full_name.startswith("refs/heads/"):
        return full_name.removeprefix("refs/heads/")
    return full_name.split("/", 3)[-1] if full_name and full_name.startswith("refs/remotes/") else None
