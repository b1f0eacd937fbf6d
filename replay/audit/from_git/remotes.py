"""The commands that fetch and push what replay reads. It prints them, and never uses the network itself."""

import shlex
from typing import NamedTuple

from replay.audit.from_git.pack_refs import PACKS
from replay.audit.from_git.trees import Trees
from replay.audit.target import Target
from replay.parsers.decoding import loads
from replay.parsers.events import Json
from replay.parsers.fields import table, text
from replay.parsers.patterns import regex
from replay.worktree.checkout import Checkout
from replay.worktree.git import FILE_MODE

_HOSTS = {"github": "github.com", "gitlab": "gitlab.com"}
_PROJECT = regex(r"\w[\w.-]{0,99}(?:/[\w.-]{1,100}){1,9}")
_CREDENTIALS = regex(r"(?<=://)[^/]*:[^/]*@|(?<=https://)[^/]*@")


class Remote(NamedTuple):
    # A remote's name, or an address.
    source: str
    # Its folder under `refs/remotes/`.
    folder: str


def published_name(target: Target) -> str | None:
    """The branch's name on its remote, which `gh pr checkout` may have changed."""
    tracked = _tracked_ref(target)
    name = tracked.removeprefix("refs/heads/")
    return name if name not in (tracked, target.local_name) else target.branch_name


def fetch_pack(target: Target) -> str:
    return fetch_ref(_fetch_remote(target), PACKS + (published_name(target) or "*"))


def fetch_ref(remote: Remote, ref: str) -> str:
    return shlex.join(["git", "fetch", remote.source, f"+{ref}:{ref}"])


def push_remote(target: Target) -> Remote:
    branch = f"branch.{target.branch_name}"
    return _first_set(target, f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote")


def is_forks_pull_request(target: Target) -> bool:
    """Whether it was fetched by its number, from a repository that does not have the author's other refs."""
    return _tracked_ref(target).startswith("refs/pull/")


def how_to_get_checkpoints(target: Target) -> str:
    repository, options = target.repository, _entire_options(target)
    if options.get("push_sessions") is False:
        return "This project does not push its checkpoints. Ask the author to run `replay pack --ref`."
    remote = _checkpoint_remote(target, options) or _fetch_remote(target)
    # Patterns, as git refuses a fetch that names a ref which is not there.
    refs = [
        "refs/entire/*:refs/entire/*",
        f"refs/heads/entire/checkpoints/*:refs/remotes/{remote.folder}/entire/checkpoints/*",
    ]
    whole = ["--refetch", "--no-filter"] if repository.is_partial else []
    return f"To fetch Entire's checkpoints: {shlex.join(['git', 'fetch', *whole, remote.source, *refs])}"


def _tracked_ref(target: Target) -> str:
    return target.repository.ask("config", f"branch.{target.branch_name}.merge") or ""


def _fetch_remote(target: Target) -> Remote:
    branch = f"branch.{target.branch_name}"
    if is_forks_pull_request(target):
        return _first_set(target, f"{branch}.pushRemote", f"{branch}.remote")
    return _first_set(target, f"{branch}.remote")


def _first_set(target: Target, *settings: str) -> Remote:
    """With none set, a remote that has the branch, or else `origin`. `gh pr checkout` may set an address."""
    repository, names = target.repository, _remote_names(target)
    for source in (repository.ask("config", setting) for setting in settings):
        if source and source != ".":
            return Remote(source, source) if source in names else Remote(_CREDENTIALS.sub("", source), "fork")
    holding = [name for name in names if repository.commit(f"refs/remotes/{name}/{target.branch_name}")] or names
    name = holding[0] if holding and "origin" not in holding else "origin"
    return Remote(name, name)


def _checkpoint_remote(target: Target, options: Json) -> Remote | None:
    """The settings are the branch's, so only a remote of this clone or a project on a known host is taken."""
    elsewhere, name = table(options.get("checkpoint_remote")), text(options.get("checkpoint_push_remote"))
    host, project = _HOSTS.get(text(elsewhere.get("provider"))), text(elsewhere.get("repo"))
    if host and _PROJECT.fullmatch(project):
        return Remote(f"https://{host}/{project}", "checkpoints")
    return Remote(name, name) if name in _remote_names(target) else None


def _entire_options(target: Target) -> Json:
    shared = Trees(target.repository).document(f"{target.commit}:.entire/settings.json")
    own = table(loads(Checkout(target.repository).read(".entire/settings.local.json", FILE_MODE) or b"{}"))
    return table(shared.get("strategy_options")) | table(own.get("strategy_options"))


def _remote_names(target: Target) -> list[str]:
    return (target.repository.ask("remote") or "").split()
