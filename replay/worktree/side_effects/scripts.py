"""Which changed lines a script spells out, as a search and replace or an inline program does."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import islice, product

from replay.parsers.paths import is_within
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.worktree.roles import Role, role_of
from replay.worktree.side_effects.suspects import Suspect

_WORD = regex(r"\w++(?:\.\d++)*+")
_ESCAPE = regex(r"\\[nrtbsdw\d]")
_DELETES = regex(r"\b(?:rm|mv|unlink|remove|rmtree|rename|delete|rmSync|unlinkSync)\b")
_PATH = regex(r"[\w.*/-]++")
_MOST_SWAPS = 16
# A word or two can be in a script by chance, unless what they replaced is there too.
_TELLING_WORDS = 3
# Among lines that no script spells out, it takes more.
_TELLING_WORDS_ALONE = 8


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text))


def words_brought_in(old: str, new: str) -> set[str]:
    return words_in(new) - words_in(old)


class Speller:
    """The words that one script can have put into one file."""

    def __init__(self, suspect: Suspect, path: str) -> None:
        self.suspect, self.reaches = suspect, can_reach(suspect, path)
        self.words = words_in(suspect.script) | words_in(_ESCAPE.sub(" ", suspect.script))
        # A tool that keeps records prints the times and ids that it adds. Code in an output was only shown.
        is_data = role_of(path) in (Role.CONFIG, Role.OTHER)
        self._printed = words_in(suspect.action.output.text[:2000]) if is_data else set()

    def run_from(self, lines: Sequence[str], start: int, old_words: set[str]) -> int:
        """Returns how many lines in a row it spells. A repeated line begins another record, maybe another call's."""
        known = self.words | self._printed | old_words | self._swapped(old_words, lines[start])
        seen: set[str] = set()
        for line in islice(lines, start, None):
            if line in seen or not words_in(line) <= known | self._swapped(old_words, line):
                break
            seen.add(line)
        return len(seen)

    def printed_any(self, words: set[str]) -> bool:
        """Whether the words are its own record: some that it was given, and an id or a time that it printed."""
        is_given = len(words & self.words) >= _TELLING_WORDS
        return is_given and any(word[0].isdigit() for word in (words & self._printed) - self.words)

    def _swapped(self, old_words: set[str], line: str) -> set[str]:
        """Replacing Btn with Button also turns BtnProps into ButtonProps."""
        was = sorted(word for word in self.words & old_words if any(word in old for old in old_words - self.words))
        now = sorted(word for word in self.words - old_words if len(word) > 1 and word in line) if was else []
        swaps = islice(product(was, now), _MOST_SWAPS)
        return {word.replace(before, after) for before, after in swaps for word in old_words}


def can_reach(suspect: Suspect, path: str) -> bool:
    """Whether a script names the file or its folder, or goes through files that it does not name."""
    script = suspect.script
    if not script:
        return False
    if suspect.named or Purpose.FILES in suspect.purposes or suspect.walks_folders:
        return True
    folder, name = posixpath.split(path)
    pattern = f"*{posixpath.splitext(name)[1]}"
    return name in script or pattern in script or bool(folder and folder in script)


def can_delete(suspect: Suspect, path: str) -> bool:
    """Whether a script deletes files by a pattern that fits this one, or in a folder that holds it."""
    if not _DELETES.search(suspect.script):
        return False
    words = [word.removeprefix("./").rstrip("/") for word in _PATH.findall(suspect.script)]
    patterns = [word for word in words if "*" in word]
    if patterns:
        return any(fnmatchcase(path, f"*{pattern}") or fnmatchcase(path, f"*{pattern}/*") for pattern in patterns)
    return any(is_within(path, word) or word == posixpath.basename(path) for word in words if word != ".")


def remover_of(old: Sequence[str], spellers: Sequence[Speller]) -> Suspect | None:
    """For lines that went with nothing in their place. An edit in place need not quote what it takes out."""
    words = words_in("".join(old))
    for speller in reversed(spellers):
        if speller.suspect.named or (speller.reaches and words and words <= speller.words):
            return speller.suspect
    return None


def writers_of(old: Sequence[str], new: Sequence[str], spellers: Sequence[Speller]) -> dict[int, Suspect]:
    """Returns the script that spells each of the lines that took the place of `old`, where one does."""
    old_words, new_words = words_in("".join(old)), words_in("".join(new))
    lost = old_words - new_words
    runs: list[tuple[range, Speller]] = []
    start = 0
    while start < len(new):
        # Among those that spell as many lines, the one that holds more of this line is likelier to be about it.
        own_words = words_in(new[start])
        fits = [(each.run_from(new, start, old_words), len(own_words & each.words)) for each in spellers]
        (length, _), best = max((fit, at) for at, fit in enumerate(fits))
        if length:
            runs.append((range(start, start + length), spellers[best]))
        start += max(length, 1)
    covered = sum(len(run) for run, _ in runs)
    writers: dict[int, Suspect] = {}
    for run, speller in runs:
        gained = words_in("".join(new[run.start : run.stop])) - old_words
        if not speller.reaches:
            # Nothing shows which files it goes through, so it has to hold both what went and what came.
            is_evident = covered == len(new) and bool(lost and gained) and lost <= speller.words
        elif covered == len(new):
            is_telling = len((new_words - old_words) & speller.words) >= _TELLING_WORDS
            is_evident = is_telling or speller.suspect.named is not None or not lost.isdisjoint(speller.words)
        else:
            replaces = run.start < len(old) and not lost.isdisjoint(speller.words)
            is_evident = replaces or len(gained & speller.words) >= _TELLING_WORDS_ALONE or speller.printed_any(gained)
        if is_evident:
            writers |= dict.fromkeys(run, speller.suspect)
    if not writers and len(old) == len(new):
        # What it put there came from a variable or another program, but it names the file and what it replaced.
        naming = [each for each in spellers if each.suspect.named and lost and not old_words.isdisjoint(each.words)]
        return dict.fromkeys(range(len(new)), naming[-1].suspect) if naming else {}
    return writers
