"""Plans that the agent writes to a file, and then puts to the user without repeating them."""

from replay.parsers.events import Call
from replay.parsers.file_ops import Replace, Write


class PlanFiles:
    def __init__(self) -> None:
        # By file name, the last to be written last.
        self._texts: dict[str, str] = {}

    def take(self, call: Call) -> None:
        """Takes in a call that has succeeded."""
        for op in call.ops:
            *folders, name = op.path.replace("\\", "/").split("/")
            if "plans" not in folders or not name.endswith(".md"):
                continue
            if isinstance(op, Write) and op.content is not None:
                self._texts.pop(name, None)
                self._texts[name] = op.content
            elif isinstance(op, Replace) and name in self._texts:
                for edit in op.edits:
                    self._texts[name] = self._texts[name].replace(edit.old, edit.new, -1 if edit.everywhere else 1)

    def text(self, path: str = "") -> str:
        """Returns the plan in that file, or else the latest. Empty if the log does not show it."""
        if path:
            return self._texts.get(path.replace("\\", "/").rpartition("/")[2], "")
        return next(reversed(self._texts.values()), "")
