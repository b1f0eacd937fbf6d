"""The annotated audit as a pull-request comment."""

from collections.abc import Mapping, Sequence

from replay.reports.brief.lines import Line, Section, cleaned
from replay.reports.brief.sections import EVERY_SECTION, UNCHECKED
from replay.reports.contents import Contents
from replay.reports.entries import Entry, Remark
from replay.reports.markup import code, fenced, folded, prose, quoted, table_row
from replay.reports.timeline import timelines
from replay.review.review import Review
from replay.text.wording import count_of, listing

# GitHub refuses a longer comment.
COMMENT_LIMIT = 65_536
# Kept back for headings, folds, and the account of what was left out.
_RESERVE = 2_000
_REMARK_LENGTH = 4_000
# These would start a list or a struck passage.
_MARKS = {"+": "also", "~": "⚠"}


def render(review: Review, limit: int | None = COMMENT_LIMIT) -> str:
    contents = Contents(review, public=True)
    room = _Room(limit)
    # Room is taken in order of importance, which is not the order on the page.
    summary = room.take(_summary(contents, room), "line of the summary", "lines of the summary")
    short = contents.brief()
    brief = room.take([*_brief(short), _about(contents)], "part of the brief", "parts of the brief", share=0.3)
    notices = room.take([f"- {prose(notice)}" for notice in contents.notices], "notice", share=0.1)
    findings = room.take([_finding(entry, room, in_full=False) for entry in contents.counted], "finding", share=0.8)
    notes = room.take([_remark(note, room) for note in contents.notes], "note")
    _add_evidence(findings, contents.counted, room)
    rest = _rest_of_brief(short, contents.brief(EVERY_SECTION), room)
    ledger = _ledger(contents, room)
    profile = room.take([_profile(contents)], "profile")
    timeline = _timeline(contents, room)
    left_out = listing(room.left_out, len(room.left_out))
    blocks = [
        *summary,
        *brief,
        *_section("Findings", findings),
        *_section("Notes", notes),
        *_section("Not checked", notices, "\n"),
        rest,
        ledger,
        *profile,
        timeline,
        left_out and f"*Left out to fit a comment: {left_out}. `replay export --full` has it all.*",
    ]
    return "\n\n".join(block for block in blocks if block) + "\n"


class _Room:
    """The characters that are left, and what did not fit."""

    def __init__(self, limit: int | None) -> None:
        self.limited = limit is not None
        self.left = float("inf") if limit is None else limit - _RESERVE
        self.left_out: list[str] = []

    def spend(self, size: int) -> bool:
        fits = size <= self.left
        if fits:
            self.left -= size
        return fits

    def take(self, blocks: Sequence[str], noun: str, plural: str = "", share: float = 1.0) -> list[str]:
        """As many of the first blocks as fit in that share of the room."""
        allowed, taken = self.left * share, 0
        while taken < len(blocks) and (size := len(blocks[taken]) + 2) <= allowed:
            allowed, self.left, taken = allowed - size, self.left - size, taken + 1
        if taken < len(blocks):
            self.left_out.append(count_of(len(blocks) - taken, noun, plural))
        return list(blocks[:taken])

    def shorten(self, text: str) -> str:
        if not self.limited or len(text) <= _REMARK_LENGTH:
            return text
        return f"{text[:_REMARK_LENGTH]}… ({len(text) - _REMARK_LENGTH:,} more characters)"


def _summary(contents: Contents, room: _Room) -> list[str]:
    record, sign_off, since = contents.review.latest, contents.sign_off, contents.since_sign_off
    verdict = "not signed off" if not record else "changed since its sign-off" if since else record.verdict.label
    if contents.review.earlier.why_set_aside and not since:
        verdict += ", but not in force"
    if objections := contents.review.earlier.objections:
        verdict = f"{objections[-1].verdict.label}, in spite of an approval"
    blocks = [
        f"## Session audit: {verdict}",
        *(_remark(objection, room) for objection in contents.objections),
        sign_off and _remark(sign_off, room),
        since and f"**Since then:** {since}, which that sign-off does not cover.",
        f"**{contents.tally}**{contents.decided and f' ({contents.decided})'}. {prose(contents.headline)}.",
        contents.caution,
        _facts({"Task": contents.task, "Diff": contents.diff}),
    ]
    return [block for block in blocks if block]


def _about(contents: Contents) -> str:
    sessions = contents.sessions
    facts = {
        "Sessions" if len(sessions) > 1 else "Session": listing(sessions, 10),
        "Policy": contents.policy,
        "Actions": contents.tiers,
        "Unusual": "; ".join(contents.unusual),
        "Not counted": contents.not_counted,
    }
    return f"**About**\n\n{_facts(facts)}"


def _facts(facts: Mapping[str, str]) -> str:
    return "\n".join(f"- **{name}:** {prose(fact)}" for name, fact in facts.items() if fact)


def _section(title: str, blocks: Sequence[str], between: str = "\n\n") -> list[str]:
    return [f"### {title}", between.join(blocks)] if blocks else []


def _finding(entry: Entry, room: _Room, *, in_full: bool) -> str:
    finding = entry.finding
    blocks = [
        f"#### {finding.severity.capitalize()}: {prose(entry.message)}",
        " · ".join([code(finding.id), *map(prose, entry.tags)]),
    ]
    if in_full:
        blocks.append("\n".join(f"- {lead and prose(lead) + ': '}{code(text)}" for lead, text in entry.evidence))
        blocks.append(entry.advice and f"*{prose(entry.advice)}*")
    return "\n\n".join(filter(None, blocks + [_remark(remark, room) for remark in entry.remarks]))


def _add_evidence(findings: list[str], entries: Sequence[Entry], room: _Room) -> None:
    for at, brief in enumerate(findings):
        full = _finding(entries[at], room, in_full=True)
        if not room.spend(len(full) - len(brief)):
            room.left_out.append(f"the evidence for {count_of(len(findings) - at, 'finding')}")
            return
        findings[at] = full


def _remark(remark: Remark, room: _Room) -> str:
    lead, text = f"**{prose(remark.lead)}**", room.shorten(remark.text)
    return quoted(f"{lead}\n\n{fenced(text)}" if "\n" in text else f"{lead}{text and ':'} {prose(text)}")


def _brief(sections: Sequence[Section]) -> list[str]:
    """Notices have a section of their own."""
    listed = (each for each in sections if each.title != UNCHECKED)
    return ["\n".join([f"**{title}**\n", *map(_brief_line, lines)]) for title, lines in listed]


def _brief_line(line: Line) -> str:
    mark = _MARKS.get(line.mark.text, line.mark.text)
    escaped = (cleaned([each], code if each.is_code else prose)[0] for each in line.words)
    words = "".join(each.text for each in escaped).strip()
    aside = prose("".join(each.text for each in line.aside))
    return ("  - " if line.is_detail else "- ") + " ".join(filter(None, [mark, words, aside and f"— *{aside}*"]))


def _rest_of_brief(short: Sequence[Section], whole: Sequence[Section], room: _Room) -> str:
    longer = [full for full, cut in zip(whole, short, strict=True) if full != cut]
    blocks = room.take(_brief(longer), "unfolded part of the brief", "unfolded parts of the brief", share=0.5)
    return folded("The brief in full", "\n\n".join(blocks)) if blocks else ""


def _ledger(contents: Contents, room: _Room) -> str:
    accounts = contents.accounts
    rows = [table_row(code(a.subject), a.said if a.agrees else f"**{a.said}**", *map(prose, a[2:5])) for a in accounts]
    rows = room.take(rows, "row of said, did, shipped", "rows of said, did, shipped", share=0.7)
    table = [table_row("File or effect", "Said", "Did", "Shipped", "Steps"), table_row(*["---"] * 5), *rows]
    return folded(f"Said, did, shipped ({count_of(len(accounts), 'row')})", "\n".join(table)) if rows else ""


def _profile(contents: Contents) -> str:
    rows = [table_row(*map(prose, row)) for row in contents.profiles]
    count = len(contents.audit.timeline.sessions)
    heading = rows.pop(0) if count > 1 else table_row("Figure", "This session")
    return folded("Profile", "\n".join([heading, table_row(*["---"] * (count + 1)), *rows]))


def _timeline(contents: Contents, room: _Room) -> str:
    title = f"Timeline ({count_of(len(contents.audit.timeline.steps), 'step')})"
    for omitted, lines in timelines(contents):
        if room.spend(len(body := fenced("\n".join(lines)))):
            room.left_out += filter(None, [omitted])
            return folded(title, body)
    room.left_out.append("the timeline")
    return ""
