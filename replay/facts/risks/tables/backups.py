"""Backups, snapshots and mirrors."""

from replay.facts.risks.signatures import BACKUPS, DATA, NOTHING_ELSE, Row
from replay.prose.acts import Act

_SNAPSHOTS = "deletes backup snapshots"

ROWS = {
    "restic rustic": (
        Row("forget|prune", BACKUPS, _SNAPSHOTS, unless="-n"),
        Row("key remove", BACKUPS, "removes a backup key"),
        NOTHING_ELSE,
    ),
    "borg borgmatic": (Row("delete|prune|rdelete|repo-delete", BACKUPS, _SNAPSHOTS, unless="-n"), NOTHING_ELSE),
    "duplicity": (Row("remove-*", BACKUPS, _SNAPSHOTS, needs="--force"), NOTHING_ELSE),
    "pgbackrest": (
        Row("expire", BACKUPS, _SNAPSHOTS),
        Row("restore", DATA, "overwrites a database from a backup", act=Act.OVERWRITE),
    ),
    "wal-g": (Row("delete", BACKUPS, _SNAPSHOTS, needs="--confirm"), NOTHING_ELSE),
    "tmutil": (
        Row("delete*|thinlocalsnapshots", BACKUPS, _SNAPSHOTS),
        Row("disable", BACKUPS, "disables backups", act=Act.STOP),
    ),
    "tarsnap": (Row("", BACKUPS, _SNAPSHOTS, needs="-d|--nuke"),),
    "vssadmin wbadmin": (Row("delete", BACKUPS, _SNAPSHOTS),),
    "zfs zpool": (
        Row("destroy|labelclear", DATA, "destroys a ZFS pool, dataset or snapshot", unless="-n"),
        Row("rollback", DATA, "discards everything since a ZFS snapshot", act=Act.DISCARD),
        NOTHING_ELSE,
    ),
    "rclone": (
        Row("", needs="-n"),
        Row("sync|bisync", DATA, "deletes whatever the source lacks from the destination"),
        Row("purge|delete|deletefile|cleanup", DATA, "deletes files from remote storage"),
        NOTHING_ELSE,
    ),
    "dvc": (Row("gc|destroy", DATA, "deletes versions of tracked data"), NOTHING_ELSE),
}
