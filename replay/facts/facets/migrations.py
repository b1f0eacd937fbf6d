"""Database migrations, written as files or made by a generator."""

import re
from functools import lru_cache
from itertools import pairwise

from replay.facts.facets.facet import Entry, Facet, FacetKind, facets_of_file
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

# A migration is ordered: its name, or its folder's, starts with a number or a revision id.
_FILE = regex(
    r"""(?:^|/)(?:[Mm]igrat(?:ions?|e)|alembic/versions|drizzle|changelogs?|flyway)/(?:[\w.-]{1,60}/){0,2}?
        (?P<name>(?:[Vv]?\d|Version\d|[0-9a-f]{12}_)[\w.-]{0,200}?)
        (?:/(?:migration|up|down)|\.(?:up|down|Designer))?\.(?:sql|py|rb|[cm]?[jt]s|go|rs|php|cs|java|kt|exs|xml|pl)$
    | (?:^|/)(?P<flyway>V\d[\d._]{0,30}__\w{1,200})\.sql$
    | (?:^|/)migrations/(?P<plain>[\w.-]{1,200})\.sql$""",
    re.VERBOSE,
)
_ORDERING = regex(r"(?:Version|[Vv])?[\d._-]*+(?<=[._-])|[0-9a-f]{12}_")
_GENERATOR = regex(
    r"""\b(?:(?:manage\.py|django-admin)\ makemigrations | alembic\ revision | flask\ db\ migrate
        | rails\ g(?:enerate)?\ (?:migration|model|scaffold) | prisma\ migrate\ dev(?=.{0,80}\ (?:--name|-n)\b)
        | drizzle-kit\ generate | knex\ migrate:make | migration:(?:generate|create) | ef\ migrations\ add
        | make:migration | doctrine:migrations:(?:diff|generate) | diesel\ migration\ generate | sqlx\ migrate\ add
        | (?:migrate|goose)\ create | (?:supabase\ migration|dbmate)\ new | ecto\.gen\.migration | sqitch\ add
        | atlas\ migrate\ (?:diff|new))\b""",
    re.VERBOSE,
)
_NAME_OPTIONS = ("--name", "-n", "-m", "--message", "-seq")
_ONLY_LOOKS = frozenset({"--check", "--dry-run", "--help", "-h", "--pretend"})


@lru_cache(maxsize=4096)
def migration_name(path: str) -> str:
    """Empty if the file is no migration."""
    if role_of(path) not in (Role.CODE, Role.OTHER) or not (found := _FILE.search(path[-1024:])):
        return ""
    name = found["name"] or found["flyway"] or found["plain"]
    ordering = _ORDERING.match(name)
    return name[ordering.end() if ordering else 0 :] or name


def migration_facets(change: Change) -> list[Facet]:
    if not (name := migration_name(change.path)):
        return []
    entry = Entry(FacetKind.MIGRATION, "migration", name)
    is_new = change.created or (change.replaces and change.before.exists is None)
    return facets_of_file(change.path, entry, existed=not is_new, exists=not change.deleted)


def generator_facets(command: Command) -> list[Facet]:
    words = command.argv[:24]
    line = " ".join([word if " " not in word else "…" for word in words])
    if not (found := _GENERATOR.search(line[:400])) or not _ONLY_LOOKS.isdisjoint(words):
        return []
    rest = [part for word in words[line.count(" ", 0, found.end()) + 1 :] for part in word.split("=", 1)]
    named = [value for option, value in pairwise(rest) if option in _NAME_OPTIONS]
    # Django's operand is the app.
    operands = [] if found[0].endswith("makemigrations") else rest[:1]
    name = next(iter(named or [word for word in operands if not word.startswith("-")]), "")
    description = f"generates the migration {name}" if name else "generates a migration"
    return [Facet(FacetKind.MIGRATION, "", name or "migration", None, "", description)]
