"""Doors that show in a file's text: tables, routes, cloud resources, and ways of telling users apart."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.facts.facets.sides import may_hold, sides_of
from replay.prose.words import distinctive, words_in
from replay.session.steps import Action
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of


class _Sign(NamedTuple):
    kind: DoorKind
    noun: str
    # Endings of the files that it means something in.
    files: tuple[str, ...]
    # One of these is on any line that matches. The pattern's group is the thing's name.
    literals: tuple[str, ...]
    pattern: str


_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts")
_CODE = (*_SCRIPTS, ".py", ".go", ".rs", ".rb", ".java", ".kt", ".cs", ".php", ".pm", ".pl", ".ex", ".sql", ".prisma")
_YAML = (".yml", ".yaml")
_VERBS = ("get", "post", "put", "patch", "delete")
_TABLE = r"""(?i:\ TABLE\ (?:IF\ NOT\ EXISTS\ |ONLY\ )?+)["`\[]?+(?:\w++"?\."?)?+(\w++)"""
_SCHEMA, _API, _INFRASTRUCTURE = DoorKind.SCHEMA, DoorKind.PUBLIC_API, DoorKind.INFRASTRUCTURE
# A resource with one of these endings only adjusts another, and is as easy to take back as to add.
_LASTING = r"(?<!_configuration)(?<!_versioning)(?<!_association)(?<!_alarm)(?<!_tag)"
_COLUMN = "the column"
_PRISMA_TYPES = ("String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json", "Bytes")
_SIGNS = (
    _Sign(_SCHEMA, "the table", _CODE, ("CREATE TABLE", "create table"), rf"(?i:CREATE){_TABLE}\W{{0,2}}(?:\(|$)"),
    _Sign(_SCHEMA, "a change to the table", _CODE, ("ALTER TABLE", "alter table"), rf"(?i:ALTER){_TABLE}"),
    _Sign(_SCHEMA, "the table", (".py",), ("__tablename__",), r"""__tablename__\ =\ ["'](\w++)"""),
    _Sign(_SCHEMA, "the table", _SCRIPTS, ("Table(",), r"""(?:pg|mysql|sqlite|create)Table\(["'](\w++)"""),
    _Sign(_SCHEMA, "the table", (".rb", ".py"), ("create_table",), r"""create_table[ (]["':](\w++)"""),
    _Sign(_SCHEMA, "the model", (".py",), (".Model)",), r"^class\ (\w++)\((?:models|db)\.Model\)"),
    _Sign(_SCHEMA, "the model", (".prisma",), ("model ",), r"^model\ (\w++)"),
    _Sign(
        _SCHEMA,
        _COLUMN,
        (".prisma",),
        tuple(f" {name}" for name in _PRISMA_TYPES),
        rf"^(\w++)\ ++(?:{'|'.join(_PRISMA_TYPES)})\b",
    ),
    _Sign(
        _SCHEMA,
        _COLUMN,
        (".py",),
        ("= models.", "Column(", "mapped_column("),
        r"^(\w++)(?::[^=]++|\ )=\ (?:models\.(?:\w{1,30}Field|ForeignKey)|(?:db\.|sa\.)Column|mapped_column"
        r"|Column(?=\([A-Z]))\(",
    ),
    _Sign(
        _API,
        "the route",
        _CODE,
        tuple(f".{form}(" for verb in (*_VERBS, "route") for form in (verb, verb.upper(), verb.title())),
        r"""(?:^@\w++|^(?:\w{0,20}[rR]outer|app|server|fastify|routes|r|e|mux))
            \.(?i:get|post|put|patch|delete|route)\(["'](/[^"']*+)["'][,)]""",
    ),
    _Sign(_API, "the route", (".go",), ("HandleFunc(",), r"""HandleFunc\("(?:[A-Z]++\ )?+(/[^"]*+)"""),
    _Sign(_API, "the route", (".java", ".kt"), ("Mapping(",), r"""^@\w{3,8}Mapping\((?:\w++\ ?=\ ?)?+"(/[^"]*+)"""),
    _Sign(_API, "the route", (".cs",), (".Map",), r"""\.Map(?:Get|Post|Put|Patch|Delete)\("(/[^"]*+)"""),
    _Sign(_API, "the route", (".php",), ("Route::",), r"""^Route::(?:get|post|put|patch|delete)\(["']([^"']++)"""),
    _Sign(_API, "the route", ("routes.rb",), (*_VERBS, "resources"), r"""^[a-z]++\ ["':]([\w/:-]++)"""),
    _Sign(_API, "the route", ("openapi.yaml", "openapi.yml", "swagger.yaml"), (" /",), r"^(/[\w/{}.-]*+):$"),
    _Sign(_API, "the remote call", (".proto",), ("rpc ",), r"^rpc\ (\w++)"),
    _Sign(_INFRASTRUCTURE, "the resource", (".tf",), ("resource ",), rf"""^resource\ "(\w++{_LASTING}"\ "[\w-]++)"""),
    _Sign(_INFRASTRUCTURE, "the resource", _YAML, ("AWS::",), r"""^Type:\ ["']?(AWS::[\w:]++)"""),
    _Sign(
        _INFRASTRUCTURE,
        "a Kubernetes",
        _YAML,
        ("kind: ",),
        r"^kind:\ (Deployment|StatefulSet|Ingress|PersistentVolumeClaim|CustomResourceDefinition|CronJob)$",
    ),
)
# What each is called in prose, and the spellings that bring it into code.
_AUTH = {
    ("JWT", "JSON Web Token"): ("jwt.sign", "jwt.encode", "JWT.encode", "jwt.NewWithClaims", "Jwts.builder", "SignJWT"),
    ("OAuth", "OAuth2", "OIDC", "SSO"): ("OAuth2Client", "OAuth2Session", "oauth2.Config", "OAuth2PasswordBearer"),
    ("SAML", "SSO"): ("SamlStrategy", "OneLogin_Saml2_Auth", "samlsp.New"),
    ("passkeys", "WebAuthn"): ("generateRegistrationOptions", "generate_registration_options", "webauthn.New"),
    ("row-level security", "RLS"): ("ROW LEVEL SECURITY", "row level security"),
    ("tenants", "tenancy", "multitenant"): ("tenant_id", "tenantId", "TenantID", "TenantId"),
}
_AUTH_BY_SPELLING = {spelling: words for words, spellings in _AUTH.items() for spelling in spellings}
_HINTS = {
    _SCHEMA: ("migration", "schema", "new table", "new model", "column", "field"),
    _API: ("endpoint", "route", "API"),
    _INFRASTRUCTURE: ("infrastructure", "infra", "terraform", "provision", "kubernetes", "k8s", "deploy"),
}
_FILES = tuple({ending for sign in _SIGNS for ending in sign.files})
_LONGEST_LINE = 300

# A sign and the name that it found.
_Found = dict[tuple[_Sign | None, str], None]


def sign_doors(evidence: Evidence, action: Action, change: Change) -> Iterator[Door]:
    path = change.path
    if not path.endswith(_FILES) or role_of(path) is Role.CI or not may_hold(change, _literals_for(path)):
        return
    before, after = (_signs_in(text, path) for text in sides_of(change))
    if any(sign and sign.kind is _SCHEMA and sign.noun != _COLUMN for sign, _ in before.keys() ^ after.keys()):
        # A table is one door, with its columns.
        before, after = ({f: None for f in side if not f[0] or f[0].noun != _COLUMN} for side in (before, after))
    for sign, name in (found for found in after if found not in before):
        if sign:
            yield Door(sign.kind, f"adds {sign.noun} {name}", _words(sign, name), path, _HINTS[sign.kind])
        elif _is_first_use(evidence, action, _AUTH[words := _AUTH_BY_SPELLING[name]]):
            yield Door(DoorKind.AUTH, f"introduces {words[0]}", words, path, ("auth model",))
    for sign, name in (found for found in before if found not in after):
        if sign:
            description = f"removes {sign.noun} {name}"
            yield Door(sign.kind, description, _words(sign, name), path, _HINTS[sign.kind], removes=True)


def _literals_for(path: str) -> Literals:
    return _literals_in(path.rpartition(".")[2])


@cache
def _literals_in(extension: str) -> Literals:
    """Only this kind of file's: ` String` is a sign in a Prisma schema, and on every other line of Java."""
    signs = (sign for sign in _SIGNS if any(ending.endswith(f".{extension}") for ending in sign.files))
    return Literals(dict.fromkeys([*(literal for sign in signs for literal in sign.literals), *_AUTH_BY_SPELLING]))


def _signs_in(text: str, path: str) -> _Found:
    found: _Found = {}
    for literal, offset in _literals_for(path).find(text):
        floor = max(0, offset - _LONGEST_LINE)
        start = max(floor, text.rfind("\n", floor, offset) + 1)
        line = text[start : offset + _LONGEST_LINE].partition("\n")[0].strip()
        if line.startswith(("#", "//", "*", "--")):
            continue
        if literal in _AUTH_BY_SPELLING and path.endswith(_CODE):
            found[None, literal] = None
        for sign in _SIGNS:
            applies = literal in sign.literals and path.endswith(sign.files)
            if applies and (match := re.search(sign.pattern, line, re.VERBOSE)):
                found[sign, match[1].replace('" "', ".")] = None
    return found


def _words(sign: _Sign, name: str) -> tuple[str, ...]:
    """`/api/orders/:id` goes by `orders`, and `aws_s3_bucket.logs` by `bucket`."""
    if sign.noun == _COLUMN:
        return name, " ".join(words := words_in(name)), *distinctive(words)
    if "/" in name:
        parts = [part for part in name.split("/") if part[:1].isalpha()]
    else:
        parts = re.split(r"_|::", name.partition(".")[0]) if "." in name or "::" in name else []
    return (name, *parts[-1:])


def _is_first_use(evidence: Evidence, action: Action, spellings: tuple[str, ...]) -> bool:
    """Using what the repository already uses is no choice. Without the repository there is no telling."""
    start = evidence.worktree.start
    if not start.commits.get(action.session):
        return False
    return not start.lines_with(spellings, _CODE, action.session)
