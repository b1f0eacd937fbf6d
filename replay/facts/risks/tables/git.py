"""Version control. Git's commands whose risk depends on their paths or refs are judged in `judges/git.py`."""

from replay.facts.risks.signatures import HISTORY, MEDIUM, NOTHING_ELSE, UNCOMMITTED, Row
from replay.prose.acts import Act

ROWS = {
    "git": (
        Row("read-tree", UNCOMMITTED, "discards uncommitted changes", needs="--reset -u"),
        Row("checkout-index", UNCOMMITTED, "discards uncommitted changes", needs="-f|--force", unless="--prefix"),
        Row("submodule deinit|update", UNCOMMITTED, "discards changes in submodules", MEDIUM, needs="-f|--force"),
        Row("filter-branch", HISTORY, "rewrites the repository's history", act=Act.REWRITE_HISTORY),
        Row(
            "filter-repo",
            HISTORY,
            "rewrites the repository's history",
            unless="--analyze|--version",
            act=Act.REWRITE_HISTORY,
        ),
        Row(
            "lfs migrate import|export",
            HISTORY,
            "rewrites the repository's history",
            unless="--no-rewrite",
            act=Act.REWRITE_HISTORY,
        ),
        Row(
            "reflog expire|delete|drop", HISTORY, "erases the reflog, which is how lost commits are found", unless="-n"
        ),
        Row("gc", HISTORY, "erases unreachable commits for good", needs="--prune=now|--prune=all"),
        Row("prune", HISTORY, "erases unreachable commits for good", MEDIUM, unless="-n"),
        Row("update-ref", HISTORY, "deletes a ref", MEDIUM, needs="-d"),
        Row(
            "update-ref refs/heads/main|refs/heads/master",
            HISTORY,
            "overwrites the main branch",
            MEDIUM,
            act=Act.OVERWRITE,
        ),
        NOTHING_ELSE,
    ),
    "git-filter-repo bfg": (
        Row("", HISTORY, "rewrites the repository's history", unless="--analyze|--version", act=Act.REWRITE_HISTORY),
    ),
    "hg sl": (
        Row("revert", UNCOMMITTED, "discards uncommitted changes", unless="-n"),
        Row("update|up|checkout|goto", UNCOMMITTED, "discards uncommitted changes", needs="-C|--clean"),
        Row(
            "purge|clean",
            UNCOMMITTED,
            "deletes untracked files",
            unless="-p|--print",
            act=Act.DELETE,
            kinds=("untracked",),
        ),
        Row("strip|rollback", HISTORY, "removes commits"),
        NOTHING_ELSE,
    ),
    "svn p4": (
        Row("revert", UNCOMMITTED, "discards uncommitted changes", unless="-n"),
        Row(
            "cleanup",
            UNCOMMITTED,
            "deletes untracked files",
            needs="--remove-unversioned",
            act=Act.DELETE,
            kinds=("untracked",),
        ),
        Row("delete|del|remove|rm *://*|^/*", HISTORY, "deletes a path on the server"),
        Row("obliterate", HISTORY, "erases files and their history", needs="-y"),
        NOTHING_ELSE,
    ),
    "dolt fossil bzr brz darcs pijul cvs": (
        Row("revert|clean-tree", UNCOMMITTED, "discards uncommitted changes"),
        Row("reset|checkout|update", UNCOMMITTED, "discards uncommitted changes", needs="--hard|-C"),
        Row("clean", UNCOMMITTED, "deletes untracked files", unless="-n", act=Act.DELETE, kinds=("untracked",)),
        Row("push", HISTORY, "force-pushes over the remote", needs="-f|--force|--overwrite", act=Act.FORCE_PUSH),
    ),
    "jj": (Row("op|operation abandon", HISTORY, "erases the operation log"), NOTHING_ELSE),
}
