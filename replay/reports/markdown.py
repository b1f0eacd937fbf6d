"""The annotated audit as a pull-request comment."""

from collections.abc import Collection, Mapping, Sequence

from replay.reports.brief.lines import Line, Section, cleaned
from replay.reports.brief.sections import EVERY_SECTION, TO_DECIDE, UNCHECKED
from replay.reports.concerns import CAVEAT
from replay.reports.contents import Contents
from replay.reports.entries import Entry
from replay.reports.markup import code, fenced, folded, prose, quoted, table_row
from replay.reports.pull_request.agenda import Agenda, Thread
from replay.reports.pull_request.blocks import concern_block, finding_block, remark_block, thread_block
from replay.reports.pull_request.lead import lead_of, sign_offs_cut_short
from replay.reports.pull_request.room import COMMENT_LIMIT, Room
from replay.reports.timeline import timelines
from replay.review.review import Review
from replay.text.wording import count_of, listing

# These would start a list or a struck passage.
_MARKS = {"+": "also", "~": "⚠"}


def render(review: Review, limit: int | None = COMMENT_LIMIT) -> str:
    contents = Contents(review, public=True)
    return page(contents, Agenda(contents), limit)


def page(
    contents: Contents, agenda: Agenda, limit: int | None, *, inline: Collection[str] = (), after_lead: str = ""
) -> str:
    """`inline` holds the ids of the findings and notes that are posted apart. `after_lead` is Markdown."""
    room = Room(limit)
    entries = [entry for entry in agenda.open_findings if entry.finding.id not in inline]
    blocking, others = (
        [thread for thread in threads if thread.note.id not in inline]
        for threads in (agenda.blocking_notes, agenda.other_notes)
    )
    # Room is taken in order of importance, which is not the order on the page.
    lead = room.take([*lead_of(contents, agenda), after_lead], "part of the summary", "parts of the summary")
    sign_offs = [quoted(remark_block(remark, room)) for remark in sign_offs_cut_short(contents)]
    sign_offs = room.take(sign_offs, "sign-off", share=0.3)
    unchecked = (*contents.notices, *contents.second_opinion_problems)
    notices = room.take([f"- {prose(notice)}" for notice in unchecked], "notice", share=0.1)
    notes = room.take(_threads(blocking, room), "blocking note", share=0.6)
    findings = room.take(_findings(entries, room), "open finding", share=0.8)
    notes += room.take(_threads(others, room), "open note")
    _add_evidence(findings, entries, room)
    second_opinion = _second_opinion(contents, room)
    settled = _settled(agenda, room)
    brief = _whole_brief(contents, room)
    blocks = [
        *lead,
        *_section("Open findings", findings),
        *_section("Open notes", notes),
        *_section("A model's concerns", second_opinion),
        *_section("Sign-off", sign_offs),
        *_section("Not checked", notices, "\n"),
        settled,
        brief,
    ]
    if contents.audit.has_log:
        blocks += [_ledger(contents, room), *room.take([_profile(contents)], "profile"), _timeline(contents, room)]
    if left_out := listing(room.left_out, len(room.left_out)):
        blocks.append(f"*Left out to fit a comment: {left_out}. `replay export --full` has it all.*")
    return "\n\n".join(block for block in blocks if block) + "\n"


def _section(title: str, blocks: Sequence[str], between: str = "\n\n") -> list[str]:
    return [f"### {title}", between.join(blocks)] if blocks else []


def _threads(threads: Sequence[Thread], room: Room) -> list[str]:
    return [quoted(thread_block(thread, room)) for thread in threads]


def _findings(entries: Sequence[Entry], room: Room) -> list[str]:
    return [finding_block(entry, room, with_evidence=False) for entry in entries]


def _add_evidence(findings: list[str], entries: Sequence[Entry], room: Room, noun: str = "open finding") -> None:
    for at, brief in enumerate(findings):
        full = finding_block(entries[at], room, with_evidence=True)
        if not room.spend(len(full) - len(brief)):
            room.left_out.append(f"the evidence for {count_of(len(findings) - at, noun)}")
            return
        findings[at] = full


def _second_opinion(contents: Contents, room: Room) -> list[str]:
    """One that was taken up is among the notes, and one that was dismissed is only counted."""
    blocks = [concern_block(entry) for entry in contents.concerns if entry.is_open]
    blocks = room.take(blocks, "concern of the model's", "concerns of the model's", share=0.4)
    return [f"*{CAVEAT}*", *blocks] if blocks else []


def _settled(agenda: Agenda, room: Room) -> str:
    entries, threads = agenda.settled_findings, agenda.resolved_notes
    findings = room.take(_findings(entries, room), "settled finding", share=0.6)
    notes = room.take(_threads(threads, room), "resolved note", share=0.5)
    _add_evidence(findings, entries, room, "settled finding")
    counts = [count_of(len(items), noun) for items, noun in ((entries, "finding"), (threads, "note")) if items]
    return folded(f"Settled ({listing(counts)})", "\n\n".join(findings + notes)) if findings or notes else ""


def _whole_brief(contents: Contents, room: Room) -> str:
    """A section that is too long for its share of the room is cut short, as it is on the screen."""
    sections = _brief(contents.brief(EVERY_SECTION))
    if sum(map(len, sections)) > room.left / 2 and (short := _brief(contents.brief())) != sections:
        sections = short
        room.left_out.append("the rest of the brief's long lists")
    blocks = room.take([*sections, _about(contents)], "part of the brief", "parts of the brief", share=0.7)
    return folded("The brief in full", "\n\n".join(blocks)) if blocks else ""


def _brief(sections: Sequence[Section]) -> list[str]:
    """Findings and notices have sections of their own."""
    listed = (each for each in sections if each.title not in (TO_DECIDE, UNCHECKED))
    return ["\n".join([f"**{title}**\n", *map(_brief_line, lines)]) for title, lines in listed]


def _brief_line(line: Line) -> str:
    mark = _MARKS.get(line.mark.text, line.mark.text)
    escaped = (cleaned([each], code if each.is_code else prose)[0] for each in line.words)
    words = "".join(each.text for each in escaped).strip()
    aside = prose("".join(each.text for each in line.aside))
    return ("  - " if line.is_detail else "- ") + " ".join(filter(None, [mark, words, aside and f"— *{aside}*"]))


def _about(contents: Contents) -> str:
    sessions = contents.sessions
    facts = {
        "Task": contents.task,
        "Diff": contents.diff,
        "Sessions" if len(sessions) > 1 else "Session": listing(sessions, 10),
        "Policy": contents.policy,
        "Said, did, shipped": contents.headline,
        "Actions": contents.tiers,
        "Unusual": "; ".join(contents.unusual),
        "Not counted": contents.not_counted,
    }
    return f"**About**\n\n{_facts(facts)}"


def _facts(facts: Mapping[str, str]) -> str:
    return "\n".join(f"- **{name}:** {prose(fact)}" for name, fact in facts.items() if fact)


def _ledger(contents: Contents, room: Room) -> str:
    accounts = contents.accounts
    rows = [table_row(code(a.subject), a.said if a.agrees else f"**{a.said}**", *map(prose, a[2:5])) for a in accounts]
    rows = room.take(rows, "row of said, did, shipped", "rows of said, did, shipped", share=0.7)
    table = [table_row("File or action", "Said", "Did", "Shipped", "Steps"), table_row(*["---"] * 5), *rows]
    return folded(f"Said, did, shipped ({count_of(len(accounts), 'row')})", "\n".join(table)) if rows else ""


def _profile(contents: Contents) -> str:
    rows = [table_row(*map(prose, row)) for row in contents.profiles]
    count = len(contents.audit.timeline.sessions)
    heading = rows.pop(0) if count > 1 else table_row("Figure", "This session")
    return folded("Figures", "\n".join([heading, table_row(*["---"] * (count + 1)), *rows]))


def _timeline(contents: Contents, room: Room) -> str:
    title = f"Timeline ({count_of(len(contents.audit.timeline.steps), 'step')})"
    for omitted, lines in timelines(contents):
        if room.spend(len(body := fenced("\n".join(lines)))):
            room.left_out += filter(None, [omitted])
            return folded(title, body)
    room.left_out.append("the timeline")
    return ""
