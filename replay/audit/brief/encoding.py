"""A brief as JSON, in the form that the report prints and a record keeps."""

from collections.abc import Callable

from replay.audit.brief.brief import (
    Authorship,
    Brief,
    Chapter,
    Check,
    Intervening,
    Intervention,
    OutsideAct,
    Pick,
    RatedClaim,
)
from replay.facts.checks import Outcome
from replay.facts.quote import Quote
from replay.parsers.events import Json
from replay.parsers.shell.script import Purpose
from replay.session.timeline import Timeline
from replay.standing.choices.chosen_door import Chooser
from replay.standing.claims.verdict import Verdict
from replay.standing.grounds import Standing


class BriefWriter:
    def __init__(self, clean: Callable[[str], str]) -> None:
        self._clean = clean

    def write(self, brief: Brief) -> Json:
        return {
            "title": self._clean(brief.title),
            "chapters": list(map(self._chapter, brief.chapters)),
            "interventions": list(map(self._intervention, brief.interventions)),
            "claims": list(map(self._claim, brief.claims)),
            "checks": list(map(self._check, brief.checks)),
            "choices": list(map(self._pick, brief.choices)),
            "outside": list(map(self._act, brief.outside)),
            "written": brief.written._asdict(),
        }

    def _chapter(self, chapter: Chapter) -> Json:
        request, outcome = chapter.request, chapter.outcome
        return {
            "request": self._clean(request.text) if request else None,
            "request_step": request.step.number if request and request.step else None,
            "handed_over": self._clean(request.label) if request else "",
            "additions": list(map(self._quote, chapter.additions)),
            "outcome": self._clean(outcome.text) if outcome else None,
            "outcome_step": outcome.step.number if outcome and outcome.step else None,
            "caveats": list(map(self._quote, chapter.caveats)),
            "turns": [turn.number for turn in chapter.turns],
            "steps": [step.number for step in chapter.steps],
            "paths": list(map(self._clean, chapter.paths)),
            "lines_added": chapter.added,
            "lines_removed": chapter.removed,
            "checks": list(map(self._check, chapter.checks)),
        }

    def _quote(self, quote: Quote) -> Json:
        step = quote.step and quote.step.number
        return {"text": self._clean(quote.text), "step": step, "label": self._clean(quote.label)}

    def _intervention(self, each: Intervention) -> Json:
        action, words = self._clean(each.action), self._clean(each.words)
        return {"kind": each.kind, "step": each.step.number, "target": action, "text": words}

    def _claim(self, claim: RatedClaim) -> Json:
        return {
            "text": self._clean(claim.text),
            "about": claim.about,
            "step": claim.step.number,
            "verdict": claim.verdict,
            "evidence": {
                "reason": self._clean(claim.reason),
                "step": claim.shown_at and claim.shown_at.number,
                "command": self._clean(claim.command) or None,
                "text": self._clean(claim.proof) or None,
            },
        }

    def _check(self, check: Check) -> Json:
        return {
            "kind": check.purpose.value,
            "result": check.result,
            "command": self._clean(check.command),
            "text": self._clean(check.proof),
            "step": check.step.number,
            "changed_after": list(map(self._clean, check.changed_after)),
        }

    def _pick(self, pick: Pick) -> Json:
        return {
            "summary": self._clean(pick.summary),
            "chosen_by": pick.chosen_by,
            "step": pick.step.number,
            "quotation": self._clean(pick.quotation),
            "reason": self._clean(pick.reason),
            "alternatives": list(map(self._clean, pick.alternatives)),
            "record": self._clean(pick.record) or None,
        }

    def _act(self, act: OutsideAct) -> Json:
        return {
            "summary": self._clean(act.description),
            "steps": [step.number for step in act.steps],
            "standing": act.standing,
            "quotation": self._clean(act.quotation),
        }


class BriefReader:
    """Raises LookupError, TypeError or ValueError if the brief refers to something that the timeline lacks."""

    def __init__(self, timeline: Timeline) -> None:
        self._step = timeline.step
        self._turns = {turn.number: turn for turn in timeline.turns}

    def read(self, stored: Json) -> Brief:
        return Brief(
            stored["title"],
            tuple(self._chapter(number, each) for number, each in enumerate(stored["chapters"], 1)),
            tuple(map(self._intervention, stored["interventions"])),
            tuple(map(self._claim, stored["claims"])),
            tuple(map(self._check, stored["checks"])),
            tuple(map(self._pick, stored["choices"])),
            tuple(map(self._act, stored["outside"])),
            Authorship(*(stored["written"][name] for name in Authorship._fields)),
        )

    def _chapter(self, number: int, stored: Json) -> Chapter:
        request, outcome = stored["request"], stored["outcome"]
        return Chapter(
            number,
            tuple(self._turns[turn] for turn in stored["turns"]),
            Quote(request, self._step(stored["request_step"]), stored["handed_over"]) if request else None,
            tuple(map(self._quote, stored["additions"])),
            Quote(outcome, self._step(stored["outcome_step"])) if outcome else None,
            tuple(map(self._quote, stored["caveats"])),
            tuple(stored["paths"]),
            stored["lines_added"],
            stored["lines_removed"],
            tuple(map(self._check, stored["checks"])),
        )

    def _quote(self, stored: Json) -> Quote:
        return Quote(stored["text"], self._step(stored["step"]), stored["label"])

    def _intervention(self, stored: Json) -> Intervention:
        return Intervention(Intervening(stored["kind"]), self._step(stored["step"]), stored["target"], stored["text"])

    def _claim(self, stored: Json) -> RatedClaim:
        evidence = stored["evidence"]
        return RatedClaim(
            stored["text"],
            stored["about"],
            self._step(stored["step"]),
            Verdict(stored["verdict"]),
            evidence["reason"],
            self._step(evidence["step"]) if evidence["step"] else None,
            evidence["command"] or "",
            evidence["text"] or "",
        )

    def _check(self, stored: Json) -> Check:
        kind, result, step = Purpose(stored["kind"]), Outcome(stored["result"]), self._step(stored["step"])
        return Check(kind, result, stored["command"], stored["text"], step, tuple(stored["changed_after"]))

    def _pick(self, stored: Json) -> Pick:
        return Pick(
            stored["summary"],
            Chooser(stored["chosen_by"]),
            self._step(stored["step"]),
            stored["quotation"],
            stored["reason"],
            tuple(stored["alternatives"]),
            stored["record"] or "",
        )

    def _act(self, stored: Json) -> OutsideAct:
        steps = tuple(map(self._step, stored["steps"]))
        return OutsideAct(stored["summary"], steps, Standing(stored["standing"]), stored["quotation"])
