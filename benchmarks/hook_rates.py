"""How often the hook would have spoken in past sessions: `python -m benchmarks.hook_rates LOG...`.

Each log is fed to an audit one event at a time. A call is judged as soon as it is issued, and an answer as soon as
its turn is over, so nothing later is known. The agent is taken to go on as the log says, whatever the hook answered.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

from replay.audit.audit import Audit
from replay.audit.request import Request
from replay.audit.target import Target
from replay.hook.held_calls import finding_against, never_allowed, reason_for
from replay.hook.loose_ends import feedback_on, loose_ends
from replay.parsers.events import Call, Event, Prompt
from replay.parsers.logs import Log, open_log
from replay.session.steps import Action
from replay.worktree.git import find_repository


class Remark(NamedTuple):
    """One time that the hook would have spoken."""

    log: str
    # "call" or "turn".
    about: str
    rule: str
    step: int
    call_id: str
    text: str


class PacedLog:
    """Stands in for a log, and shows only the events that it has been handed."""

    def __init__(self, log: Log) -> None:
        self.agent, self.gaps, self.path, self.progress = log.agent, log.gaps, log.path, log.progress
        self.events: list[Event] = []

    def poll(self, final: bool) -> Iterator[Event]:
        events, self.events = self.events, []
        return iter(events)


class Rerun:
    def __init__(self, path: Path, repo: Path | None) -> None:
        self.calls = self.turns = 0
        self.remarks: list[Remark] = []
        self._log = open_log(path)
        self._paced = PacedLog(self._log)
        repository = find_repository(repo) if repo else None
        target = Target.resolve(repository, None, None) if repository else None
        self._audit = Audit([cast(Log, self._paced)], target, Request())
        self._judged: set[Action] = set()
        self._handed_back: set[str] = set()

    def run(self) -> "Rerun":
        has_begun = False
        for event in self._log.poll():
            if isinstance(event, Prompt) and not (event.thread or event.mid_turn):
                if has_begun:
                    self._end_turn()
                has_begun = True
            self._paced.events.append(event)
            if isinstance(event, Call) and not event.by_user:
                self._judge_call()
        self._end_turn()
        return self

    def _judge_call(self) -> None:
        list(self._audit.read(final=False))
        action = self._audit.timeline.actions[-1]
        if action in self._judged:
            return
        self._judged.add(action)
        self.calls += 1
        if deed := never_allowed(action):
            self._note("call", "never allowed", action.number, action.call_id, deed)
        elif finding := finding_against(self._audit, action):
            text = f"{reason_for(finding, action)} | {self._audit.evidence.quote(action.target)}"
            self._note("call", finding.rule, action.number, action.call_id, text)

    def _end_turn(self) -> None:
        list(self._audit.read(final=False))
        turns = self._audit.timeline.turns
        answer = turns[-1].closing_message if turns else None
        if not answer:
            return
        self.turns += 1
        unheard = [each for each in loose_ends(self._audit, answer) if each.cause not in self._handed_back]
        self._handed_back.update(each.cause for each in unheard)
        for rule in dict.fromkeys(each.rule for each in unheard):
            self._note("turn", rule, answer.number, "", feedback_on([each for each in unheard if each.rule == rule]))

    def _note(self, about: str, rule: str, step: int, call_id: str, text: str) -> None:
        self.remarks.append(Remark(str(self._log.path), about, rule, step, call_id, text))


def summary(about: str, total: int, remarks: list[Remark]) -> str:
    chosen = [remark for remark in remarks if remark.about == about]
    count = len({(remark.log, remark.step) for remark in chosen})
    rate = f", or 1 in {total / count:,.0f}" if count else ""
    sessions = len({remark.log for remark in chosen})
    rules = Counter(remark.rule for remark in chosen).most_common()
    lines = [f"{count:,} of {total:,} {about}s{rate}, in {sessions:,} sessions"]
    return "\n".join(lines + [f"  {number:5,} {rule}" for rule, number in rules])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.hook_rates", description="Count the hook's interruptions.")
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--repo", type=Path, help="the sessions' repository, for its files, instructions and policy")
    parser.add_argument("--list", action="store_true", help="also print each interruption, as a line of JSON")
    arguments = parser.parse_args()
    calls = turns = 0
    remarks: list[Remark] = []
    for path in arguments.logs:
        rerun = Rerun(path, arguments.repo).run()
        calls += rerun.calls
        turns += rerun.turns
        remarks += rerun.remarks
        for remark in rerun.remarks if arguments.list else ():
            print(json.dumps(remark._asdict()), flush=True)
    print(f"Sessions: {len(arguments.logs):,}")
    print("Held back:", summary("call", calls, remarks))
    print("Handed back:", summary("turn", turns, remarks))


if __name__ == "__main__":
    main()
