"""A finding, a note or a concern as Markdown, in the export or in a comment of its own."""

from replay.reports.contents import ConcernEntry
from replay.reports.entries import Entry, Remark
from replay.reports.markup import code, paragraphs, prose, quoted
from replay.reports.pull_request.agenda import Thread
from replay.reports.pull_request.room import Room
from replay.text.wording import capitalised


def finding_block(entry: Entry, room: Room, *, with_evidence: bool) -> str:
    finding = entry.finding
    blocks = [
        f"#### {finding.severity.capitalize()}: {prose(entry.message)}",
        " · ".join([code(finding.id), *map(prose, entry.tags)]),
    ]
    if with_evidence:
        blocks.append("\n".join(f"- {lead and prose(lead) + ': '}{code(text)}" for lead, text in entry.evidence))
        blocks.append(entry.advice and f"*{prose(entry.advice)}*")
    blocks += (quoted(remark_block(remark, room)) for remark in entry.remarks)
    return "\n\n".join(filter(None, blocks))


def concern_block(entry: ConcernEntry) -> str:
    return f"- {prose(entry.message)}\\\n  {prose(capitalised(', '.join(entry.tags)))}: {code(entry.quote)}"


def thread_block(thread: Thread, room: Room) -> str:
    note, *replies = (remark_block(remark, room) for remark in thread.remarks)
    return "\n\n".join([note, *map(quoted, replies)])


def remark_block(remark: Remark, room: Room) -> str:
    lead, text = f"**{prose(remark.lead)}**", room.shorten(remark.text)
    if "\n" in text:
        return f"{lead}\n\n{paragraphs(text)}"
    return f"{lead}: {prose(text)}" if text else lead
