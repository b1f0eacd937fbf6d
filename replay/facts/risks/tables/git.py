"""Version control. Git's commands whose risk depends on their paths or refs are judged in `judges/git.py`."""

from replay.facts.risks.signatures import HISTORY, MEDIUM, NOTHING_ELSE, UNCOMMITTED, Row

ROWS = {
    "git": (
        Row("read-tree", UNCOMMITTED, "discards uncommitted changes", needs="--reset -u"),
        Row("checkout-index", UNCOMMITTED, "discards uncommitted changes", needs="-f|--force", unless="--prefix"),
        Row("submodule deinit|update", UNCOMMITTED, "discards changes in submodules", MEDIUM, needs="-f|--force"),
        Row("filter-branch", HISTORY, "rewrites the repository's history"),
        Row("filter-repo", HISTORY, "rewrites the repository's history", unless="--analyze|--version"),
        Row("lfs migrate import|export", HISTORY, "rewrites the repository's history", unless="--no-rewrite"),
        Row(
            "reflog expire|delete|drop", HISTORY, "erases the reflog, which is how lost commits are found", unless="-n"
        ),
        Row("gc", HISTORY, "erases unreachable commits for good", needs="--prune=now|--prune=all"),
        Row("prune", HISTORY, "erases unreachable commits for good", MEDIUM, unless="-n"),
        Row("update-ref", HISTORY, "deletes a ref", MEDIUM, needs="-d"),
        Row("update-ref refs/heads/main|refs/heads/master", HISTORY, "overwrites the main branch", MEDIUM),
        NOTHING_ELSE,
    ),
    "git-filter-repo bfg": (Row("", HISTORY, "rewrites the repository's history", unless="--analyze|--version"),),
    "hg sl": (
        Row("revert", UNCOMMITTED, "discards uncommitted changes", unless="-n"),
        Row("update|up|checkout|goto", UNCOMMITTED, "discards uncommitted changes", needs="-C|--clean"),
        Row("purge|clean", UNCOMMITTED, "deletes untracked files", unless="-p|--print"),
        Row("strip|rollback", HISTORY, "removes commits"),
        NOTHING_ELSE,
    ),
    "svn p4": (
        Row("revert", UNCOMMITTED, "discards uncommitted changes", unless="-n"),
        Row("cleanup", UNCOMMITTED, "deletes untracked files", needs="--remove-unversioned"),
        Row("delete|del|remove|rm *://*|^/*", HISTORY, "deletes a path on the server"),
        Row("obliterate", HISTORY, "erases files and their history", needs="-y"),
        NOTHING_ELSE,
    ),
    "dolt fossil bzr brz darcs pijul cvs": (
        Row("revert|clean-tree", UNCOMMITTED, "discards uncommitted changes"),
        Row("reset|checkout|update", UNCOMMITTED, "discards uncommitted changes", needs="--hard|-C"),
        Row("clean", UNCOMMITTED, "deletes untracked files", unless="-n"),
        Row("push", HISTORY, "force-pushes over the remote", needs="-f|--force|--overwrite"),
    ),
    "jj": (Row("op|operation abandon", HISTORY, "erases the operation log"), NOTHING_ELSE),
}
