"""What particular programs' subcommands put at risk, by domain. `signatures.py` explains the notation."""

from replay.facts.risks.signatures import Row
from replay.facts.risks.tables import (
    backups,
    cloud,
    containers,
    databases,
    git,
    hosting,
    infrastructure,
    kubernetes,
    migrations,
    publishing,
    system,
)

_DOMAINS = (
    git,
    databases,
    migrations,
    containers,
    kubernetes,
    infrastructure,
    cloud,
    hosting,
    backups,
    publishing,
    system,
)


def _by_program() -> dict[str, tuple[Row, ...]]:
    rows: dict[str, tuple[Row, ...]] = {}
    for domain in _DOMAINS:
        for programs, more in domain.ROWS.items():
            for program in programs.split():
                rows[program] = rows.get(program, ()) + more
    return rows


ROWS = _by_program()
# Programs that exist to manage a shared system, and that system's name.
SERVICES = {
    program: name
    for domain in (cloud, hosting, kubernetes, infrastructure)
    for programs, name in domain.SERVICES.items()
    for program in programs.split()
}
