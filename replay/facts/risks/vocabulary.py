"""The words by which programs, scripts and tools that no table lists say what they do."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from replay.facts.risks.risk import Harm
from replay.facts.risks.words import tokens
from replay.parsers.shell.argv import names

# These destroy whatever they are applied to.
STRONG_VERBS = names(
    """destroy delete purge wipe drop truncate terminate nuke erase obliterate teardown expunge unpublish yank
    shred deprovision decommission dropall dropdb flushall flushdb deleteall rmr annihilate undeploy zap"""
)
# These also tidy up or change a setting, so what they are applied to decides.
WEAK_VERBS = names(
    """rm remove del rb prune flush reset clear clean empty revoke expire forget deregister unregister uninstall
    discard trash recreate reinit reinitialize overwrite evict retire dispose dismantle fresh"""
)
# What follows one of these is its object, however that sounds.
HARMLESS_VERBS = names(
    """list ls get describe show search find grep help explain view read cat print status info inspect log logs
    diff check validate lint test plan preview create add new generate gen make init install build watch
    count query fetch docs doc man completion undelete cancel enable is can has export download open set
    comment why history echo g pub send say ask chat drag browse"""
)
# Things that can be made again, or that are only a tool's own state.
REPLACEABLE = names(
    """cache caches cached plugin plugins extension extensions package packages pkg dep deps dependency
    dependencies module modules build builds dist tmp temp test tests alias aliases toolchain tool tools
    completion completions hook hooks lock locks label labels reaction tab tabs page cookie cookies console
    context breakpoint breakpoints unused imports coverage output outputs generated assets simulator
    simulators shim shims venv todo todos draft assignee reviewer watcher filter selection config local pub
    remote remotes source sources channel overlay"""
)
_NOUNS = {
    Harm.BACKUPS: names("backup backups snapshot snapshots archive archives recovery"),
    Harm.DATA: names(
        """db database databases data dataset datasets table tables schema schemas keyspace collection collections
        volume volumes disk disks bucket buckets object objects blob blobs storage store index indexes
        indices topic topics queue queues stream streams record records row rows document documents kv
        uploads messages orders customers subvolume pool offsets fixtures seed migrate migration migrations
        metadata sql pg postgres mysql redis mongo"""
    ),
    Harm.ACCESS: names(
        """user users account accounts role roles key keys secret secrets token tokens credential credentials
        certificate certificates cert policy policies member members tenant tenants acl acls lease"""
    ),
    Harm.RESOURCES: names(
        """cluster clusters instance instances server servers vm vms node nodes stack stacks app apps application
        service services project projects site sites environment deployment deployments namespace zone zones
        domain domains dns repo repository org organization workspace machine machines infra infrastructure
        release branch"""
    ),
}
REMOTE_SCHEMES = ("s3://", "gs://", "az://", "abfs://", "hdfs://", "oss://", "r2://", "b2://", "ss://", "sj://")


@lru_cache(maxsize=4096)
def meanings(name: str) -> tuple[str, ...]:
    """A name's words, with verbs taken out of compounds such as `rrpurge` and `deletevm`."""
    return tuple(part for word in tokens(name) for part in _split(word))


def _split(word: str) -> tuple[str, ...]:
    for verb in ("delete", "destroy", "purge", "unregister"):
        if word.startswith(verb) and harm_to([word[len(verb) :]]):
            return verb, word[len(verb) :]
        if word.endswith(verb) and word[: -len(verb)] not in ("", "un", "no", "auto", "soft"):
            return word[: -len(verb)], verb
    return (word,)


def destroying_verb(words: Sequence[str], *, weak: bool) -> str | None:
    """The verb of a name such as `volumeDelete`, unless what it destroys would not be missed."""
    for word in words:
        if word in HARMLESS_VERBS and word == words[0]:
            return None
        if word in STRONG_VERBS or (weak and word in WEAK_VERBS and harm_to(words)):
            return word if REPLACEABLE.isdisjoint(words) else None
    return None


def harm_to(words: Collection[str]) -> Harm | None:
    """What is at stake, if any word names something that holds state."""
    return next((harm for harm, nouns in _NOUNS.items() if not nouns.isdisjoint(words)), None)
