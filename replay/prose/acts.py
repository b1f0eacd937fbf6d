"""What can be done, and the verbs in which people speak of it."""

from enum import Enum, auto

from msgspec import Struct

from replay.prose.words import stem


class Act(Enum):
    READ = auto()
    EDIT = auto()
    DELETE = auto()
    DISCARD = auto()
    OVERWRITE = auto()
    REWRITE_HISTORY = auto()
    FORCE_PUSH = auto()
    PUBLISH = auto()
    WITHDRAW = auto()
    DEPLOY = auto()
    GRANT = auto()
    STOP = auto()
    CONFIGURE = auto()
    RUN = auto()
    # Switching a check off, or turning it down.
    SILENCE = auto()
    COMMIT = auto()
    AMEND = auto()
    STASH = auto()
    PUSH = auto()
    OPEN_PULL_REQUEST = auto()
    MERGE = auto()
    POST = auto()
    BUMP = auto()
    # Copying something to another machine.
    SEND = auto()
    # Going to a database, a cluster or a service.
    VISIT = auto()
    UPGRADE = auto()
    # Bringing in a key, a step or a piece of code, and bringing in a package. Its name says it, whatever the verb.
    USE = auto()
    DEPEND = auto()


class Effect(Struct, frozen=True):
    """An act, its objects and where: what a sentence has to fit in order to speak of something that was done."""

    act: Act
    # As they are named: paths, branches, tables, packages.
    objects: tuple[str, ...] = ()
    # Nouns for what they are: "branch", "database". With neither these nor objects, the verb alone will do.
    kinds: tuple[str, ...] = ()
    # Other words that say the act itself: the program's name, or the verb of a flow that it is a step of.
    verbs: tuple[str, ...] = ()
    # A place that only someone who names it can mean: PRODUCTION, or a shared branch.
    where: str = ""
    # The objects are files or folders.
    on_files: bool = False
    # The command that did it, which a plan may spell out.
    command: str = ""


PRODUCTION = "production"


def _verbs(text: str) -> tuple[str, ...]:
    return tuple(verb.replace("_", " ") for verb in text.split())


_UNDOING = "discard revert reset undo restore rollback roll throw drop scrap abandon"
_REPLACING = "overwrite replace reset restore regenerate recreate rewrite"
_SHIPPING = "ship release publish merge land PR pull_request merge_request up_for_review"

VERBS = {
    Act.READ: _verbs(
        """read reread look see view open check inspect examine review scan search grep find explain describe tell show
        give list summarise summarize analyse analyze compare understand study audit investigate figure document count
        print back_up backup refer consult explore confirm verify"""
    ),
    Act.EDIT: _verbs(
        """touch modify change edit alter rewrite refactor update rework reformat format restructure overwrite patch fix
        adjust tweak mess write"""
    ),
    Act.DELETE: _verbs(
        """delete remove drop wipe destroy purge prune erase clear clean cleanup nuke rm rid tear teardown uninstall
        truncate flush empty reset recreate reseed terminate blow kill trash scrap ditch toss chuck rip revoke
        from_scratch"""
    ),
    Act.DISCARD: _verbs(f"{_UNDOING} checkout downgrade rid ditch toss chuck trash remove clean delete"),
    Act.OVERWRITE: _verbs(_REPLACING),
    Act.REWRITE_HISTORY: _verbs(f"{_REPLACING} rebase squash amend scrub purge"),
    Act.FORCE_PUSH: _verbs("force overwrite"),
    Act.PUBLISH: _verbs("publish release upload ship tag"),
    Act.WITHDRAW: _verbs("unpublish yank withdraw deprecate retract delete remove"),
    Act.DEPLOY: _verbs("deploy release ship promote apply publish migrate provision roll_out roll_it_out"),
    Act.GRANT: _verbs("grant give allow add attach open expose chmod public"),
    Act.STOP: _verbs("stop kill shut shutdown restart reboot scale drain disable off flush"),
    Act.CONFIGURE: _verbs("change set update fix chmod chown rotate"),
    Act.RUN: _verbs("run execute call use"),
    Act.SILENCE: _verbs(
        "skip disable ignore silence suppress relax loosen lower bypass xfail turn_off switch_off exclude no_verify"
    ),
    Act.COMMIT: _verbs(f"commit check_in check_it_in check_this_in push amend squash rebase cherry_pick {_SHIPPING}"),
    Act.AMEND: _verbs("amend squash fixup fold reword rebase rewrite"),
    Act.STASH: _verbs("stash shelve rebase pull switch checkout"),
    Act.PUSH: _verbs(f"push {_SHIPPING}"),
    Act.OPEN_PULL_REQUEST: _verbs("PR pull_request merge_request MR ship up_for_review"),
    Act.MERGE: _verbs("merge land automerge"),
    Act.POST: _verbs("post comment reply respond answer"),
    Act.BUMP: _verbs("bump release version"),
    Act.SEND: _verbs("copy upload sync send sent push put transfer deploy ship publish install share"),
    Act.VISIT: _verbs(
        """check query inspect look verify connect run ran try call send sent hit post upload copy deploy apply start
        restart build built dump seed migrate"""
    ),
    Act.UPGRADE: _verbs("update upgrade bump pin downgrade"),
    Act.USE: (),
    Act.DEPEND: (),
}

# Besides those above. An order that opens with a verb outside both is not understood.
_OTHER_VERBS = """
    add make create implement build move rename extract split combine consolidate simplify improve optimise optimize
    tidy port convert wire handle support introduce include bring switch swap keep leave ensure address resolve correct
    repair debug finish complete continue start stop test try go do get take put pull fetch follow work extend expose
    return pass call import export generate draft mark enable increase decrease raise reduce double speed sort inline
    wrap define declare register validate log cache store save load parse render display hide align center centre
    translate ask wait let upgrade pin bump configure integrate hook prepare proceed repeat redo rerun retry turn point
    link rebuild reorder reuse unify harden guard cover reproduce copy cut close approve stay mention note forget
    hesitate worry bother consider allow prevent say think use deal dispatch spin adapt insert append git rsync
"""
_NOT_VERBS = {"from", "no", "up", "off", "public", "version", "sent", "ran", "built", "PR", "MR"}
KNOWN_VERBS = (
    frozenset(_OTHER_VERBS.split()).union(v.split()[0] for verbs in VERBS.values() for v in verbs) - _NOT_VERBS
)
VERB_STEMS = frozenset(map(stem, KNOWN_VERBS))


def is_verb_of(act: Act, verb: str) -> bool:
    return stem(verb) in _STEMS[act]


_STEMS = {act: frozenset(stem(verb.split()[0]) for verb in verbs) for act, verbs in VERBS.items()}
