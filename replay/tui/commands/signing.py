"""Signing off: the verdict, a message, a preview from which text can be struck, and the record."""

import re
from functools import partial

from replay.parsers.errors import ReplayError
from replay.review import signoff
from replay.review.remarks import Verdict
from replay.text.wording import listing
from replay.tui.commands import moving
from replay.tui.commands.replies import Ask, Copy, Handover, Option, Reply, Sheet, menu
from replay.tui.drawing.blocks import GAP, Block, fact, heading, paragraph, remark
from replay.tui.drawing.code import Text, TextLine
from replay.tui.drawing.spans import Span
from replay.tui.state.desk import Desk, Tab
from replay.tui.views import words

_VERDICTS = {
    Verdict.APPROVE: ("a", "Approve"),
    Verdict.REQUEST_CHANGES: ("c", "Request changes"),
    Verdict.REJECT: ("r", "Reject"),
}
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"(:?)')


def sign_off(desk: Desk) -> Reply:
    review = desk.review
    if obstacle := signoff.obstacle(review, Verdict.REJECT):
        raise ReplayError(obstacle)
    still_open = review.outstanding.summary
    options = [
        Option(
            key,
            label,
            partial(_give, desk, verdict),
            f"not yet: {still_open}" * (verdict is Verdict.APPROVE and bool(still_open)),
        )
        for verdict, (key, label) in _VERDICTS.items()
    ]
    return menu(f"Sign off as {listing(review.reviewers)}", options)


def _give(desk: Desk, verdict: Verdict) -> Reply:
    if verdict is Verdict.APPROVE and desk.review.outstanding:
        return _still_open(desk)
    title = f"{_VERDICTS[verdict][1]}: a message for the record"
    return Ask(title, partial(_preview, desk, verdict), desk.message, "Optional. A preview comes next.", long=True)


def _still_open(desk: Desk) -> Sheet:
    undecided, to_fix, gaps = outstanding = desk.review.outstanding

    def acknowledge() -> Reply:
        desk.review.acknowledge(gaps)
        desk.revise()
        return _give(desk, Verdict.APPROVE)

    options = [
        Option(
            "a",
            "Acknowledge that evidence may be missing",
            acknowledge,
            desk.veil.line(" ".join(gap.message for gap in gaps)),
        )
    ] * bool(gaps)
    for finding in undecided + to_fix:
        label = f"{finding.severity} {finding.rule}{', needs a fix' * (finding in to_fix)}"
        options.append(Option("", label, partial(moving.follow, desk, finding), desk.veil.line(finding.message, 100)))
    return menu("It cannot be approved yet", options, f"{outstanding.summary}.")


def _preview(desk: Desk, verdict: Verdict, message: str, earlier: Sheet | None = None) -> Sheet:
    desk.message = message
    previewed = signoff.preview(desk.review, verdict, message, key=desk.key)
    sheet = Sheet("Preview: nothing is written yet", _preview_blocks(desk, previewed))

    def again() -> Reply:
        return _preview(desk, verdict, message, sheet)

    def strike(text: str, struck: bool = True) -> Reply:
        if text.strip():
            desk.review.strike(text.strip(), struck=struck)
        return again()

    def ask_strike() -> Reply:
        hint = "It is left out wherever it occurs."
        return Ask("Strike text from the record", strike, _longest_value(sheet.pointed), hint, back_to=sheet)

    def restore() -> Reply:
        options = [Option("", desk.veil.line(text), partial(strike, text, False)) for text in desk.review.struck]
        return menu("Put back", [*options, Option("n", "Nothing", lambda: sheet)])

    write = partial(_write, desk, previewed)
    announcement = "Signing the audit record. ssh-keygen may ask for your passphrase."
    sheet.options = [
        Option("S", "sign off", (lambda: Handover(announcement, write)) if previewed.key else write),
        Option("x", "strike text", ask_strike),
        *[Option("u", "put back", restore)] * bool(desk.review.struck),
    ]
    if earlier:
        sheet.top, sheet.cursor = earlier.top, earlier.cursor
    return sheet


def _preview_blocks(desk: Desk, previewed: signoff.Preview) -> list[Block]:
    record, veil = previewed.record, desk.veil
    signature = f"with {previewed.key}" if previewed.key else "none: pass --key, or set git's SSH signing key"
    return [
        fact("Verdict", Span(record.verdict.label, f"{words.VERDICT_ROLES[record.verdict]} strong")),
        fact("By", Span(veil.line(listing(record.reviewers, 8)))),
        fact("Signature", Span(veil.line(signature))),
        fact("File", Span(record.path)),
        *(paragraph(Span(veil.line(warning), "medium")) for warning in previewed.warnings),
        GAP,
        heading("The record", "as it will be committed"),
        Text(record.text, veil, "record.json"),
    ]


def _longest_value(pointed: object) -> str:
    """A start for what to strike: the words on the cursor's line."""
    strings = _JSON_STRING.findall(pointed.text) if isinstance(pointed, TextLine) else []
    return max((text for text, colon in strings if not colon), key=lambda text: (" " in text, len(text)), default="")


def _write(desk: Desk, previewed: signoff.Preview) -> Reply:
    done = signoff.sign_off(desk.review, previewed)
    verdict = done.record.verdict.label.capitalize()
    desk.message = ""
    desk.parting = [f"{verdict}. Wrote {done.path}", "Commit it with:", f"  {done.command}"]
    desk.revise()
    if desk.tab is not Tab.TOUR:
        desk.open_tab(Tab.SUMMARY)
    blocks = [
        paragraph(Span(f"Wrote {done.record.path}{', and its signature' * bool(done.record.signature)}.")),
        GAP,
        remark("Commit it with this command, which is printed again when you quit:"),
        paragraph(Span(desk.veil(done.command), "run")),
    ]
    return Sheet(verdict, blocks, [Option("c", "copy the command", lambda: Copy(done.command, "the command"))])
