"""What the readable reports say, whatever their layout. All text here is masked, and safe to print."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property, partial
from typing import NamedTuple

from replay.audit.profile.figures import describe
from replay.facts.tiers import Tier
from replay.history.stats.unusual import unusual_in
from replay.policy.locations import POLICY_PATH
from replay.policy.policy import Policy
from replay.reports.brief.lines import Line, Section, cleaned
from replay.reports.brief.sections import sections_of
from replay.reports.concerns import concerns_in, summary_of
from replay.reports.entries import (
    UNCOUNTED,
    Entry,
    Remark,
    by_severity,
    entry_of,
    place_of,
    remarks_of,
    uncounted_tally,
)
from replay.reports.notices import notices_by_acknowledger
from replay.reports.quoting import Quoter
from replay.review.record import Record
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.review.viewed import viewed_by
from replay.session.steps import Session
from replay.standing.grounds import Standing
from replay.standing.ledger import Row
from replay.text.wording import count_of, duration, listing

_SHORT_ID = 8
_ROW_LENGTH = 120


class LedgerLine(NamedTuple):
    """A row of said, did, shipped."""

    subject: str
    said: str
    did: str
    shipped: str
    steps: str
    agrees: bool


class ConcernEntry(NamedTuple):
    id: str
    message: str
    quote: str
    # Its step, and what became of it.
    tags: list[str]
    is_open: bool


class Contents:
    def __init__(self, review: Review, *, public: bool = False) -> None:
        self.review, self.audit = review, review.audit
        self.quoter = Quoter(review, public=public)
        self._line = self.quoter.line

    @property
    def task(self) -> str:
        return self._line(self.audit.report.brief.title) or "(the log holds no prompt)"

    def brief(self, unfolded: Collection[str] = ()) -> list[Section]:
        def clean(line: Line) -> Line:
            words = cleaned(line.words, partial(self._whole_words, length=_ROW_LENGTH * line.rows))
            return line._replace(words=words, aside=cleaned(line.aside, self._line))

        return [Section(title, list(map(clean, lines))) for title, lines in sections_of(self.review, unfolded)]

    @property
    def sessions(self) -> list[str]:
        return [self._line(" · ".join(filter(None, _about(session)))) for session in self.audit.timeline.sessions]

    @property
    def profiles(self) -> list[list[str]]:
        """A row for each figure: its name, then what each session shows. Several sessions get a row of headings."""
        profiles = self.audit.report.profiles
        rows = [
            [row[0].label, *(each.text for each in row)] for row in zip(*map(describe, profiles.values()), strict=True)
        ]
        headings = ["Session", *(self._line(session.id[:_SHORT_ID]) for session in profiles)]
        return [headings, *rows] if len(profiles) > 1 else rows

    @property
    def unusual(self) -> list[str]:
        profiles = self.audit.report.profiles
        found = ((each, odd) for each, profile in profiles.items() for odd in unusual_in(self.audit, each, profile))
        return [
            self._line(f"{each.id[:_SHORT_ID]}: {odd.words}" if len(profiles) > 1 else odd.words) for each, odd in found
        ]

    @property
    def diff(self) -> str:
        """What the sessions were set against."""
        target, branch = self.audit.target, self.audit.branch
        if not target or not branch:
            return "no repository"
        # A record can be opened long after its branches have moved on.
        other_base = "where the session began" if self.audit.logs else None
        base_name = target.name if branch.base == target.fork_point else other_base
        head_name = target.branch_name if branch.head == target.commit else None
        base = _revision(base_name, branch.base) if branch.base else "no commits"
        head = _revision(head_name, branch.head) if branch.head else "the work tree"
        return self._line(f"{base} → {head} · {count_of(len(branch.files), 'file')}")

    @property
    def policy(self) -> str:
        """Whatever moves the audit from its defaults."""
        audit, target = self.audit, self.audit.target
        source = f"{POLICY_PATH} on {target.name}" if target and audit.logs and audit.policy != Policy() else ""
        scope = [glob for glob in audit.report.scope if glob not in audit.policy.scope]
        return self._line(" · ".join(filter(None, [source, *(f"scope {glob}" for glob in scope)])))

    @cached_property
    def counted(self) -> list[Entry]:
        return [entry_of(self.quoter, finding) for finding in self.audit.findings if finding.counts]

    @property
    def uncounted(self) -> list[Entry]:
        return [entry_of(self.quoter, finding) for finding in self.audit.findings if not finding.counts]

    @property
    def tally(self) -> str:
        if not self.audit.has_log:
            return "No log was seen"
        return (
            f"{count_of(len(self.counted), 'finding')}: {by_severity(self.counted)}" if self.counted else "No findings"
        )

    @property
    def not_counted(self) -> str:
        tally = uncounted_tally(self.audit.findings)
        return ", ".join(f"{tally[reason]} {words}" for reason, words in UNCOUNTED.items() if tally[reason])

    @property
    def decided(self) -> str:
        """Empty until the reviewer has decided something."""
        choices = Counter(entry.choice for entry in self.counted if entry.choice)
        plurals = {Choice.FIX: "need a fix"}
        parts = [count_of(choices[c], c.label, plurals.get(c, c.label)) for c in Choice if choices[c]]
        undecided = len(self.review.outstanding.undecided) if parts else 0
        return ", ".join([*parts, f"{undecided} to decide"] if undecided else parts)

    @property
    def sign_off(self) -> Remark | None:
        return self._signed(self.review.latest) if self.review.latest else None

    @property
    def objections(self) -> list[Remark]:
        return list(map(self._signed, self.review.earlier.objections))

    def _signed(self, record: Record) -> Remark:
        lead = f"{record.verdict.label.capitalize()} by {listing(record.reviewers)} on {record.time[:10]}"
        reason = self.review.earlier.set_aside.get(record.name)
        lead += f" ({', '.join(how_signed(record))})" + (f", but not in force: {reason}" if reason else "")
        if record is self.review.latest and self.review.earlier.lifted:
            lead += f". {' '.join(self.review.earlier.lifted).rstrip('.')}"
        return Remark(self._line(lead), self.quoter.paragraphs(record.message))

    @property
    def since_sign_off(self) -> str:
        """Empty unless the last sign-off is out of date."""
        if not self.review.latest:
            return ""
        is_new = self.review.is_new
        actions, files = sum(map(is_new, self.audit.timeline.actions)), sum(map(is_new, self.audit.diffs.final_paths()))
        files += len(self.review.earlier.changed_unseen)
        counts = [count_of(count, noun) for count, noun in ((actions, "new action"), (files, "changed file")) if count]
        return listing(counts)

    @property
    def notices(self) -> list[str]:
        notices = notices_by_acknowledger(self.review, self.audit.report.notices, self._line)
        return [f"{message} Acknowledged by {self._line(by)}." if by else message for message, by in notices]

    @property
    def caution(self) -> str:
        """Goes beside the tally, so that an audit never looks cleaner than its evidence."""
        count = len(self.audit.report.notices)
        return f"Not everything could be checked ({count_of(count, 'notice')})." if count else ""

    @property
    def notes(self) -> list[Remark]:
        """Those that no counted finding shows."""
        shown = {entry.finding.id for entry in self.counted}
        others = (note for note in self.review.notes if note.finding_id not in shown)
        return [each for note in others for each in remarks_of(self.quoter, note, place_of(self.review, note))]

    @property
    def second_opinion(self) -> str:
        """Empty unless one was asked for."""
        opinion = self.review.opinions.shown
        return f"{summary_of(opinion)}, from `{self._line(opinion.command, _ROW_LENGTH)}`" if opinion else ""

    @property
    def second_opinion_problems(self) -> list[str]:
        opinion = self.review.opinions.shown
        return [self.quoter.paragraphs(problem) for problem in opinion.problems] if opinion else []

    @cached_property
    def concerns(self) -> list[ConcernEntry]:
        return [
            ConcernEntry(
                each.concern.id,
                self.quoter.paragraphs(each.concern.message),
                self.quoter.paragraphs(each.concern.quote),
                [self._line(tag) for tag in (f"step {each.step.number}", each.status, each.hindsight) if tag],
                each.is_open,
            )
            for each in concerns_in(self.review)
        ]

    @property
    def headline(self) -> str:
        return self.audit.report.ledger.headline

    @property
    def accounts(self) -> list[LedgerLine]:
        """Disagreements first."""
        return sorted(map(self._account, self.audit.report.ledger.rows), key=lambda account: account.agrees)

    @property
    def tiers(self) -> str:
        actions = self.audit.timeline.actions
        tiers = Counter(self.audit.report.actions[action].tier for action in actions)
        modes = list(dict.fromkeys(filter(None, (action.permission_mode for action in actions))))
        counts = ", ".join(f"{tiers[tier]:,} {tier}" for tier in Tier if tiers[tier])
        return self._line(f"{counts} · permission mode {listing(modes)}" if modes else counts)

    def _whole_words(self, text: str, length: int) -> str:
        line = self._line(text, length)
        kept = line.rpartition(" ")[0]
        return f"{kept} …" if line.endswith("…") and len(kept) > length // 2 else line

    def _account(self, row: Row) -> LedgerLine:
        said = row.grounds.standing
        agrees = said is not Standing.UNDECLARED and not (row.is_file and row.in_diff is False)
        subject, did, shipped = (self._line(text, 120) for text in (row.subject, row.did, row.shipped))
        return LedgerLine(subject, said, did, shipped, listing([str(step.number) for step in row.steps]), agrees)


def how_signed(record: Record) -> list[str]:
    how = ["signature attached" if record.signature else "unsigned"]
    if not record.has_log:
        how.append("no log seen")
    if record.scripted:
        how.append("by a script")
    if (viewed := viewed_by(record)) and (viewed.paths or viewed.lines or not record.scripted):
        how.append(f"viewed {viewed.summary}")
    return how


def _about(session: Session) -> list[str]:
    length = "" if session.seconds is None else duration(session.seconds)
    agent = f"{session.agent} {session.version}".strip()
    return [session.id[:_SHORT_ID], agent, listing(session.models), count_of(len(session.prompts), "prompt"), length]


def _revision(name: str | None, commit: str) -> str:
    short = commit[:_SHORT_ID]
    return f"{name} ({short})" if name and not commit.startswith(name) else short
