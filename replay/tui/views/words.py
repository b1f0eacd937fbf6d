"""The signs and short phrases that views share. Each carries its meaning without colour."""

from collections.abc import Sequence
from datetime import datetime

from replay.parsers.events import Milestone
from replay.parsers.patterns import regex
from replay.policy.severity import Severity
from replay.review.remarks import Choice, Verdict
from replay.rules.finding import Finding
from replay.session.steps import Action, Handed, Marker, Speech, Step, Voice
from replay.standing.grounds import Standing
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Span
from replay.tui.state.marks import Marks
from replay.tui.state.query import kind_of
from replay.worktree.changes import ReadState

SEVERITY_SIGNS = {Severity.HIGH: "!!", Severity.MEDIUM: "!", Severity.LOW: "•", Severity.INFO: "i"}
CHOICES = {Choice.ACCEPT: Span("✓", "good"), Choice.DISMISS: Span("–", "muted"), Choice.FIX: Span("✗", "bad")}
VERDICT_ROLES = {Verdict.APPROVE: "good", Verdict.REQUEST_CHANGES: "medium", Verdict.REJECT: "bad"}
READ_STATES = {
    ReadState.READ: Span("✓ read", "good"),
    ReadState.PARTIAL: Span("~ partial", "medium"),
    ReadState.STALE: Span("~ stale", "medium"),
    ReadState.BLIND: Span("✗ blind", "bad"),
}
NOTE = Span("✎", "note")
CONCERN = Span("◇", "link")
NEW = Span("new", "link strong")
_STANDING_ROLES = {Standing.ASKED: "good", Standing.IMPLIED: "muted", Standing.UNDECLARED: "medium strong"}
_VERB_ROLES = {
    "edit": "edit",
    "delete": "edit",
    "run": "run",
    "tool": "run",
    "web": "run",
    "agent": "link",
    "asks": "user",
}
_VOICE_ROLES = {Voice.USER: "user strong", Voice.AGENT: "muted", Voice.REASONING: "muted quiet", Voice.BRIEF: "muted"}
# Only to a folder that is spelled out: what `$(…)` runs has to be seen.
_LEADING_CD = regex(r"""\A\s*cd (?P<folder>"[^"$`\n]+"|'[^'\n]+'|[\w./~@+:-]+) *(?:&&|;|\n)\s*(?=\S)""")
# A sandboxed agent begins most commands by moving a cache to where it may write.
_CACHE_FOLDERS = regex(r"\A(?:env )?(?:[A-Z_]*(?:CACHE|CACHE_DIR|CACHE_HOME|TMPDIR)=[\w./~-]+ )+(?=\S)")
_MILESTONES = {
    Milestone.COMPACTION: "Context compacted",
    Milestone.REWIND: "Rewound",
    Milestone.INTERRUPT: "Interrupted by the user",
    Milestone.CUT_OFF: "Cut off",
}


def flag(findings: Sequence[Finding], marks: Marks) -> Span:
    """Two cells: the worst open finding's severity, or else how the findings were decided."""
    finding = marks.foremost(findings)
    if not finding:
        return Span("  ")
    if decisions := [decision for each in findings if marks.decisions[finding] and (decision := marks.decisions[each])]:
        text, role, _ = CHOICES[max(decisions, key=lambda decision: decision.choice is Choice.FIX).choice]
        return Span(text.ljust(2), role)
    return Span(SEVERITY_SIGNS[finding.severity].ljust(2), f"{finding.severity if finding.counts else 'muted'} strong")


def standing(value: Standing) -> Span:
    return Span(value, _STANDING_ROLES.get(value, ""))


def kind(step: Step) -> Span:
    if isinstance(step, Speech) and step.voice is Voice.USER:
        return Span("user", "user strong")
    if isinstance(step, Action) and step.by_user:
        return Span("user !", "user strong")
    return Span(kind_of(step), _VERB_ROLES.get(kind_of(step), "muted"))


def gist(step: Step, mask: DisplayMask) -> Span:
    """What a step was, in one line."""
    if isinstance(step, Handed):
        text, role = step.label, "muted"
    elif isinstance(step, Speech):
        text, role = step.text, _VOICE_ROLES[step.voice]
    elif isinstance(step, Marker):
        text, role = ": ".join(filter(None, [_MILESTONES.get(step.milestone, step.milestone), step.text])), "medium"
    else:
        assert isinstance(step, Action)
        # Run together, a script's lines would read as another command.
        return Span(mask.line(_short_target(step), line_break=" ↵ " if step.command else " "))
    # Rewound words were taken back. A rewound action still happened.
    return Span(mask.line(text), f"{role} struck" if step.rewound else role)


def other_folder(action: Action) -> str:
    """Returns where a command's leading `cd` goes, from the repository's top if it is inside. Empty for the top."""
    leading = _LEADING_CD.match(action.command or "")
    folder, root = leading["folder"].strip("\"'").rstrip("/") if leading else "", action.session.root
    return "" if folder in (root, action.session.cwd, ".") else folder.removeprefix(f"{root}/")


def _short_target(action: Action) -> str:
    if action.command:
        command, root = _CACHE_FOLDERS.sub("", _LEADING_CD.sub("", action.command, 1), 1), action.session.root
        return command.replace(f" {root}/", " …/") if root.count("/") > 1 else command
    if not action.through_mcp:
        return action.target
    server, _, name = action.tool.removeprefix("mcp__").partition("__")
    # A plugin's server is named after both, and many tools repeat their server's name.
    server = server.rpartition("_")[2] if server.startswith("plugin_") else server.removeprefix("claude_ai_")
    return action.target.replace(action.tool, f"{server}: {name.removeprefix(f'{server}_')}", 1)


def link(step: Step, words: str = "step") -> Span:
    return Span(f"{words} {step.number}", "link")


def quoted(text: str, mask: DisplayMask) -> Span:
    return Span(f"“{mask.line(text)}”", "quiet")


def clock(seconds: float | None, form: str = "%Y-%m-%d %H:%M") -> str:
    """Local time. Empty for a time that no calendar holds, as a damaged log may give."""
    try:
        return datetime.fromtimestamp(seconds).strftime(form) if seconds else ""
    except (OverflowError, OSError, ValueError):
        return ""
