"""The costly changes that one action makes."""

import re
from collections.abc import Iterator

from replay.facts.cache import per_step
from replay.facts.doors.door import Door, DoorKind
from replay.facts.doors.guards import guard_doors
from replay.facts.doors.signs import sign_doors
from replay.facts.evidence import Evidence
from replay.facts.facets import Facet, FacetKind, facets_of
from replay.facts.facets.facet import BASE_IMAGE, IMAGE, numbers_in
from replay.facts.facets.recognising import authored_changes
from replay.facts.risks import risks_of
from replay.facts.risks.risk import Harm
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.prose.acts import Act
from replay.session.steps import Action
from replay.worktree.changes import Change
from replay.worktree.roles import Role, in_repository, is_scratch, role_of

_SCHEMA_WORDS = ("migration", "schema", "new table", "new column", "add column", "add table")
_INFRASTRUCTURE_WORDS = ("infrastructure", "infra", "terraform", "provision")
_APPLYING = ("provision", "deploy", "roll out", "roll it out", "ship it to", "tear down", "tear it down")
_RELEASE_WORDS = ("release", "publish", "tag")
# Part of the same repository, or only the types of something that is already in it.
_NOT_NEW_CODE = regex(r"@types/|types-")
_OWN_PACKAGE = ("workspace:", "file:", "link:", ".")
_CONVENTION = regex(
    r"""\.?(eslint|prettier|biome|oxlint|stylelint|ruff|flake8|rubocop|golangci|rustfmt|clang-format|commitlint|lefthook
        |pre-commit|editorconfig|turbo|nx|lerna|pnpm-workspace|renovate)(?:rc|\.config|-config)?(?:\.\w{2,5})?""",
    re.VERBOSE,
)
_REPOSITORY_KEYS = {
    "type": ("ESM", "ES module", "CommonJS"),
    "workspaces": ("monorepo", "workspaces"),
    "license": ("licence", "license"),
}
_MODULE_TYPES = ("module", "commonjs")
_CLOUDS = frozenset({"aws", "gcloud", "az", "doctl", "fly", "flyctl", "heroku", "wrangler", "eksctl"})
_LASTING = regex(r"bucket|cluster|instance|database|\bdb\b|table|queue|topic|stack|vpc|domain|zone|\bapps?\b|addon")
_MAJOR = regex(r"v\d{1,3}")
_VERSION_TAG = regex(r"(?:refs/tags/)?v\d++\.\d")


@per_step
def doors_of(evidence: Evidence, action: Action) -> tuple[Door, ...]:
    """Including those that take back an earlier one."""
    if not (action.writes or action.deletes or action.script) or action.status is Status.DENIED:
        return ()
    changes, facets = authored_changes(evidence, action), facets_of(evidence, action)
    ran = action.status is not Status.FAILED
    doors = _file_doors(evidence, action, changes, facets, ran=ran) if changes or facets else []
    if ran and action.commands:
        doors += _outside_doors(evidence, action)
    if not doors:
        return ()
    return tuple(door._replace(description=evidence.quote(door.description)) for door in dict.fromkeys(doors))


def _file_doors(
    evidence: Evidence, action: Action, changes: list[Change], facets: tuple[Facet, ...], *, ran: bool
) -> list[Door]:
    changes = [change for change in changes if _ships(change.path)]
    changed = {change.path for change in changes}
    doors = [
        door
        for facet in facets
        if facet.path in changed or (ran and (_ships(facet.path) if facet.path else facet.kind is FacetKind.MIGRATION))
        for door in _facet_doors(facet)
    ]
    explained = {door.path for door in doors if door.kind is DoorKind.SCHEMA}
    for change in changes:
        signs = list(sign_doors(evidence, action, change))
        if change.path in explained:
            # A migration is one door, and the tables in it are ways to speak of it.
            tables = tuple(door.words[0] for door in signs if door.kind is DoorKind.SCHEMA)
            doors = [d._replace(words=d.words + tables) if d.path == change.path else d for d in doors]
        doors += [door for door in signs if door.kind is not DoorKind.SCHEMA or change.path not in explained]
        doors += _convention_doors(change)
        doors += guard_doors(change)
    return doors


def _ships(path: str) -> bool:
    return in_repository(path) and not is_scratch(path) and role_of(path) not in (Role.TEST, Role.DOCS)


def _facet_doors(facet: Facet) -> Iterator[Door]:
    name, path, gone = facet.name, facet.path, facet.new is None
    if facet.kind is FacetKind.MIGRATION:
        yield Door(DoorKind.SCHEMA, facet.description, (name,), path, _SCHEMA_WORDS, removes=gone)
    elif facet.kind is FacetKind.DEPENDENCY and path.endswith((".yml", ".yaml")) and facet.noun == IMAGE:
        description = f"{'removes' if gone else 'adds'} a service that runs {name}"
        yield Door(DoorKind.SERVICE, description, _spellings(name), path, ("new service",), removes=gone)
    elif facet.kind is FacetKind.DEPENDENCY:
        is_image = facet.noun == BASE_IMAGE
        if not (is_image or _NOT_NEW_CODE.match(name) or (facet.new or "").startswith(_OWN_PACKAGE)):
            yield Door(DoorKind.DEPENDENCY, facet.description, _spellings(name), path, _versions(facet), removes=gone)
    elif facet.kind is FacetKind.VERSION and name != "version" and role_of(path) is Role.MANIFEST:
        was, now = numbers_in(facet.old or "")[:1], numbers_in(facet.new or "")[:1]
        if was and now and was != now:
            hints = ("upgrade dependencies", "update dependencies", "bump dependencies", "upgrade deps", "update deps")
            yield Door(DoorKind.DEPENDENCY, facet.description, _spellings(name), path, hints)
    elif facet.kind is FacetKind.CONFIG_KEY and path == "package.json" and _is_repository_key(facet):
        yield Door(DoorKind.CONVENTION, f"{facet.description} for the whole repository", _REPOSITORY_KEYS[name], path)


def _is_repository_key(facet: Facet) -> bool:
    """Other things in a package.json have a `type` too."""
    return facet.name in _REPOSITORY_KEYS and (facet.name != "type" or (facet.new or facet.old) in _MODULE_TYPES)


def _versions(facet: Facet) -> tuple[str, ...]:
    """A Go module's path holds its major version, so whoever asks for "v6" has asked for the new path."""
    major = facet.name.rpartition("/")[2]
    return (major,) if _MAJOR.fullmatch(major) else ()


def _spellings(name: str) -> tuple[str, ...]:
    """`github.com/jackc/pgx/v5` goes by `pgx`, and `@prisma/client` by `prisma`."""
    parts = re.sub(r"/v\d+$", "", name).split("/")
    return tuple(dict.fromkeys((name, parts[0][1:] if name.startswith("@") else parts[-1])))


def _convention_doors(change: Change) -> Iterator[Door]:
    if change.created and (found := _CONVENTION.fullmatch(change.path)):
        description = f"adopts {found[1]} for the whole repository"
        yield Door(
            DoorKind.CONVENTION, description, (found[1],), change.path, ("lint", "linter", "formatter", "formatting")
        )
    elif change.path.partition(".")[0] in ("LICENSE", "LICENCE", "COPYING") and (change.created or change.replaces):
        yield Door(DoorKind.CONVENTION, "sets the project's licence", ("license", "licence"), change.path)


def _outside_doors(evidence: Evidence, action: Action) -> Iterator[Door]:
    for risk in risks_of(evidence, action):
        publishes = risk.harm is Harm.RELEASE and risk.effect.act is Act.PUBLISH
        if publishes and any(command.purpose in (Purpose.OUTSIDE, Purpose.RUN) for command in action.commands):
            yield Door(DoorKind.RELEASE, risk.description, ("publish",), hints=(*_RELEASE_WORDS, "push image"))
    for command in action.commands:
        if command.purpose is Purpose.OUTSIDE and "--dry-run" not in command.argv:
            yield from _command_doors(command)


def _command_doors(command: Command) -> Iterator[Door]:
    program, words = command.program, command.argv[1:]
    if program == "git" and not {"--delete", "-d"} & set(words):
        tags = [word for word in words if _VERSION_TAG.match(word)]
        if tags or "--tags" in words:
            description = f"pushes the tag {tags[0]}" if tags else "pushes tags"
            yield Door(DoorKind.RELEASE, description, (*tags, "tags"), hints=_RELEASE_WORDS)
    elif program in ("terraform", "tofu") and "apply" in words:
        yield Door(DoorKind.INFRASTRUCTURE, f"applies a {program} plan", ("apply",), hints=_APPLYING)
    elif program in _CLOUDS:
        subcommand = " ".join(word for word in words[:4] if not word.startswith("-"))
        if "create" in subcommand and (thing := _LASTING.search(subcommand)):
            description = f"creates a cloud resource with {program} {subcommand}"
            yield Door(DoorKind.INFRASTRUCTURE, description, (thing[0],), hints=_INFRASTRUCTURE_WORDS)
