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
    tracked = target.repository.ask("config", f"branch.{target.branch_name}.merge") or ""
    name = tracked.removeprefix("refs/heads/")
    return name if name not in (tracked, target.local_name) else target.branch_name


def fetch_pack(target: Target, branch: str | None = None) -> str:
    ref = PACKS + (branch or published_name(target) or "*")
    return shlex.join(["git", "fetch", remote_of(target).source, f"+{ref}:{ref}"])


def push_pack(target: Target, ref: str) -> str:
    return shlex.join(["git", "push", remote_of(target).source, f"+{ref}"])


def how_to_get_checkpoints(target: Target) -> str:
    repository, options = target.repository, _entire_options(target)
    if options.get("push_sessions") is False:
        return "This project does not push its checkpoints. Ask the author to run `replay pack --ref`."
    remote = _checkpoint_remote(target, options) or remote_of(target)
    # Patterns, as git refuses a fetch that names a ref which is not there.
    refs = [
        "refs/entire/*:refs/entire/*",
        f"refs/heads/entire/checkpoints/*:refs/remotes/{remote.folder}/entire/checkpoints/*",
    ]
    whole = ["--refetch", "--no-filter"] if repository.is_partial else []
    return f"To fetch Entire's checkpoints: {shlex.join(['git', 'fetch', *whole, remote.source, *refs])}"


def remote_of(target: Target) -> Remote:
    """The one that the branch is pushed to. For a fork's branch, `gh pr checkout` sets an address."""
    names, branch = _remote_names(target), f"branch.{target.branch_name}"
    settings = (f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote")
    chosen = (target.repository.ask("config", setting) for setting in settings)
    source = next((each for each in chosen if each not in (None, ".")), None)
    if not source:
        source = names[0] if names and "origin" not in names else "origin"
        return Remote(source, source)
    return Remote(source, source) if source in names else Remote(_CREDENTIALS.sub("", source), "fork")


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
