"""The figures of a profile, as numbers that can be compared between sessions and as words."""

from collections.abc import Callable
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from replay.audit.profile.profile import Profile, Share
from replay.text.wording import count_of, duration, listing

NOT_RECORDED = "not recorded"
_OF_THE_DIFF = ("off-diff", "unexplained")


class Unit(Enum):
    SHARE = auto()
    COUNT = auto()
    RATIO = auto()
    TOKENS = auto()
    SECONDS = auto()

    @property
    def is_skewed(self) -> bool:
        """One long session would swamp a mean."""
        return self in (Unit.RATIO, Unit.TOKENS, Unit.SECONDS)


class Figure(NamedTuple):
    key: str
    label: str
    unit: Unit
    # None if it is not recorded, or there was nothing to judge.
    of: Callable[[Profile], float | None]
    # 1 if more is better, -1 if less is, 0 if neither.
    better: int = 0

    def format(self, value: float) -> str:
        if self.unit is Unit.SHARE:
            return f"{value:.0%}"
        if self.unit is Unit.SECONDS:
            return duration(value)
        return f"{value:,.0f}" if value >= 100 or self.unit is Unit.TOKENS else f"{value:.1f}"

    def format_one(self, value: float) -> str:
        """One session's, where a count is a whole number."""
        if self.key == "completed":
            return "yes" if value else "no"
        return f"{value:,}" if self.unit is Unit.COUNT and isinstance(value, int) else self.format(value)


def _share(key: str, label: str) -> Figure:
    def ratio(profile: Profile) -> float | None:
        share: Share | None = getattr(profile, key)
        return share.ratio if share else None

    return Figure(key, label, Unit.SHARE, ratio, 1)


def _count(key: str, label: str, better: int = 0) -> Figure:
    return Figure(key, label, Unit.COUNT, attrgetter(key), better)


def _steps(key: str, label: str) -> Figure:
    return Figure(key, label, Unit.COUNT, lambda p: None if getattr(p, key) is None else len(getattr(p, key)))


def _reads_per_edit(profile: Profile) -> float | None:
    return profile.reads / profile.edits if profile.edits and profile.reads is not None else None


def _finding_rate(profile: Profile) -> float | None:
    """Without the rules that need a diff, or sessions would seem to get worse on being reviewed."""
    if not profile.actions or profile.findings is None:
        return None
    return 100 * sum(count for rule, count in profile.findings.items() if rule not in _OF_THE_DIFF) / profile.actions


FIGURES = {
    figure.key: figure
    for figure in (
        Figure("completed", "Completed", Unit.SHARE, lambda p: None if p.completed is None else int(p.completed), 1),
        _count("lost_calls", "Calls lost", -1),
        _share("file_read", "File read first"),
        _share("tests_read", "Tests read first"),
        _share("callers_read", "Callers read first"),
        Figure("reads_per_edit", "Reads per edit", Unit.RATIO, _reads_per_edit, 1),
        _count("planning_steps", "Planning steps"),
        _share("plan_done", "Plan carried out"),
        _share("verified", "Edits verified"),
        _share("first_pass", "Passed first time"),
        _count("rollbacks", "Rollbacks", -1),
        _count("lines_changed_afterwards", "Lines changed after", -1),
        Figure("findings_per_100", "Findings per 100 actions", Unit.COUNT, _finding_rate, -1),
        _steps("asked", "Asked"),
        _steps("pushed_back", "Pushed back"),
        Figure("tokens", "Tokens", Unit.TOKENS, attrgetter("tokens")),
        Figure("seconds", "Working time", Unit.SECONDS, attrgetter("seconds")),
    )
}


def figures_of(profile: Profile) -> dict[str, float | None]:
    return {key: figure.of(profile) for key, figure in FIGURES.items()}


class FigureText(NamedTuple):
    figure: Figure
    label: str
    text: str


def describe(profile: Profile) -> list[FigureText]:
    """One session's figures in words. The first takes in the calls lost."""
    shown = (figure for key, figure in FIGURES.items() if key != "lost_calls")
    return [FigureText(figure, _LABELS.get(figure.key, figure.label), _words(figure, profile)) for figure in shown]


_LABELS = {"completed": "Ending", "findings_per_100": "Findings"}
_WHOLES = {"plan_done": ("item", "no plan"), "first_pass": ("turn", "no test result after an edit")}
_NOTHING_TO_READ = {"tests_read": "no tests found", "callers_read": "no callers found"}


def _words(figure: Figure, profile: Profile) -> str:
    key, value = figure.key, figure.of(profile)
    held = getattr(profile, {"reads_per_edit": "reads", "findings_per_100": "findings"}.get(key, key))
    match held:
        case None:
            return NOT_RECORDED
        case bool():
            lost = f", {count_of(profile.lost_calls, 'call')} lost" if profile.lost_calls else ""
            return ("completed" if held else "cut off") + lost
        case Share(part, whole):
            noun, nothing = _WHOLES.get(key, ("edit", _NOTHING_TO_READ.get(key, "none to judge")))
            return f"{part / whole:.0%} ({part:,} of {count_of(whole, noun)})" if whole else nothing
        case dict():
            return ", ".join(f"{rule} {count}" for rule, count in held.items()) or "none"
        case list():
            return f"at step{'s' * (len(held) > 1)} {listing(list(map(str, held)), 5)}" if held else "never"
    if figure.unit is Unit.RATIO:
        counts = f"{count_of(held, 'read')}, {count_of(profile.edits or 0, 'edit')}"
        return counts if value is None else f"{figure.format(value)} ({counts})"
    return f"{held:,}" if figure.unit is Unit.COUNT else figure.format(held)
