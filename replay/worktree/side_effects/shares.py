"""Divides a change that no call holds among the commands that ran meanwhile. The rest is nobody's."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from replay.parsers.events import Kind
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.session.steps import Turn
from replay.worktree.diff import Block, changed_blocks, split_lines
from replay.worktree.formatting import has_words, same_tokens
from replay.worktree.roles import Role, is_scratch, role_of
from replay.worktree.side_effects.outputs import is_output_of
from replay.worktree.side_effects.scripts import Speller, can_reach, remover_of, words_in, writers_of
from replay.worktree.side_effects.suspects import Suspect

_MOST_SCRIPTS = 100
# A version or a range of them, or the heading of a list of dependencies.
_DEPENDENCY = regex(r"""[\s"'=<>~^@:v]\d++(?:\.[\dx*]|["'])|["'](?:\*|latest|workspace:)|[Dd]ependenc|^\s*+require\b""")


class Reason(Enum):
    OUTPUT = auto()
    # The script holds the words, so the agent itself wrote them.
    SPELLED = auto()
    FORMATTED = auto()


class Owner(NamedTuple):
    suspect: Suspect
    reason: Reason


class Shares:
    """Who removed each line of `old`, and who added each line of `new`, by 0-based position."""

    def __init__(self, path: str, old: str, new: str, suspects: Sequence[Suspect], turn: Turn | None = None) -> None:
        """`turn` is given if both versions were seen during it, which leaves people little time to step in."""
        self.old, self.new = split_lines(old), split_lines(new)
        self.removers: dict[int, Owner] = {}
        self.writers: dict[int, Owner] = {}
        self._path, self._suspects = path, suspects
        self._blocks = changed_blocks(self.old, self.new) if suspects else []
        self.maker = next((each for each in reversed(suspects) if self._made_it(each, new)), None)
        if not self.maker:
            self._by_formatter()
            self._by_install()
            self._by_scripts()
            self._by_appending()
        if not (self.maker or self.removers or self.writers):
            self.maker = next((each for each in reversed(suspects) if self._was_given_it(each, turn)), None)
        if self.maker:
            for block in self._blocks:
                self._give(block, Owner(self.maker, Reason.OUTPUT))

    def versions(self) -> Iterator[tuple[Owner, str]]:
        """Each owner in the order that they ran, with the file as it left it."""
        owners = {*self.removers.values(), *self.writers.values()}
        done: set[Owner] = set()
        for owner in sorted(owners, key=lambda owner: (owner.suspect.action.number, owner.reason.value)):
            done.add(owner)
            yield owner, "".join(self._lines_after(done))

    def _lines_after(self, done: set[Owner]) -> Iterator[str]:
        position = 0
        for block in self._blocks:
            yield from self.old[position : block.old.start]
            kept = [self.old[at] for at in block.old if self.removers.get(at) not in done]
            added = [self.new[at] for at in block.new if self.writers.get(at) in done]
            yield from added + kept if self.writers.get(block.new.start) in done else kept + added
            position = block.old.stop
        yield from self.old[position:]

    def _made_it(self, suspect: Suspect, new: str) -> bool:
        if (change := suspect.named) and (change.replaces or change.restored or change.source):
            return True
        # An edit tool whose text the log lacks did edit the file, and nothing can say which lines.
        if change and suspect.action.kind is Kind.WRITE:
            return True
        return is_output_of(suspect, self._path, new, is_new=not self.old)

    def _was_given_it(self, suspect: Suspect, turn: Turn | None) -> bool:
        """As in `./bump.sh VERSION`. A program's first two words say what it is, and not what it works on."""
        if suspect.action.turn is not turn or Purpose.FORMAT in suspect.purposes:
            return False
        scripts = (command for command in suspect.commands if command.purpose is Purpose.RUN)
        arguments = (word for command in scripts for word in command.argv[1 if "/" in command.argv[0] else 2 :])
        return bool(suspect.named) or self._path in arguments

    def _by_formatter(self) -> None:
        formatter = self._last(Purpose.FORMAT)
        if not formatter:
            return
        same, owner = same_tokens(self.old, self.new), Owner(formatter, Reason.FORMATTED)
        for block in self._blocks:
            old, new = [at for at in block.old if at in same.old], [at for at in block.new if at in same.new]
            is_whole = len(old) == len(block.old) and len(new) == len(block.new)
            # Blank lines and brackets in the midst of other changes belong with those.
            self.removers |= {at: owner for at in old if is_whole or has_words(self.old[at])}
            self.writers |= {at: owner for at in new if is_whole or has_words(self.new[at])}

    def _by_install(self) -> None:
        """An install changes a manifest's dependencies, and not its scripts or settings."""
        install = self._last(Purpose.INSTALL) if role_of(self._path) is Role.MANIFEST else None
        if not install:
            return
        owner = Owner(install, Reason.OUTPUT)
        installs = [command for command in install.commands if command.purpose is Purpose.INSTALL]
        packages = words_in(" ".join(word for command in installs for word in command.argv[2:]))
        same = same_tokens(self.old, self.new)

        def is_its_own(line: str) -> bool:
            return not has_words(line) or bool(_DEPENDENCY.search(line)) or not packages.isdisjoint(words_in(line))

        for block in self._blocks:
            self.removers |= {at: owner for at in block.old if at in same.old or is_its_own(self.old[at])}
            self.writers |= {at: owner for at in block.new if at in same.new or is_its_own(self.new[at])}

    def _by_scripts(self) -> None:
        if is_scratch(self._path):
            return
        scripts = [each for each in self._suspects if each.own_programs or can_reach(each, self._path)]
        spellers = [Speller(script, self._path) for script in scripts[-_MOST_SCRIPTS:]]
        for block in self._blocks if spellers else ():
            removed = [at for at in block.old if at not in self.removers]
            added = [at for at in block.new if at not in self.writers]
            old, new = [self.old[at] for at in removed], [self.new[at] for at in added]
            writers = writers_of(old, new, spellers)
            self.writers |= {added[at]: Owner(writer, Reason.SPELLED) for at, writer in writers.items()}
            if remover := next(iter(writers.values()), None) if new else remover_of(old, spellers):
                self.removers |= dict.fromkeys(removed, Owner(remover, Reason.SPELLED))

    def _by_appending(self) -> None:
        appender = next((each for each in reversed(self._suspects) if each.named and each.named.appends), None)
        if appender and self._blocks and self._blocks[-1].new.stop == len(self.new):
            self._give(self._blocks[-1], Owner(appender, Reason.OUTPUT))

    def _give(self, block: Block, owner: Owner) -> None:
        self.removers |= dict.fromkeys(block.old, owner)
        self.writers |= dict.fromkeys(block.new, owner)

    def _last(self, purpose: Purpose) -> Suspect | None:
        for suspect in reversed(self._suspects):
            commands = [command for command in suspect.commands if command.purpose is purpose]
            # A formatter that fixed something may say so by failing.
            if any(purpose is Purpose.FORMAT or not suspect.failed(command) for command in commands):
                return suspect
        return None
