"""Masks text that is to leave the machine. Here a token that reads as random is hidden unless it is known harmless."""

from collections.abc import Collection, Iterator
from functools import cached_property

from replay.audit.audit import Audit
from replay.policy.locations import AUDITS_FOLDER
from replay.session.steps import Action, Speech
from replay.text.masking import masked, whole_words
from replay.text.opaque import Span, is_object_id, opaque_spans
from replay.text.secrets import is_credential_file

# A longer token is data, which is not searched for: it is recognised afresh wherever it stands.
LONGEST_SOUGHT = 200
# As far into a step's text as any report quotes.
_QUOTED_LENGTH = 2000
_SINGLE_LOOKUPS = 3


class Outgoing:
    """For an audit that has loaded. It keeps what git has answered."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._is_harmless: dict[str, bool] = {}
        self._lookups = 0

    def mask(self, text: str) -> str:
        return masked(text, self._spans)

    def unknown(self, tokens: Collection[str]) -> set[str]:
        """Those that are none of the sessions' ids or paths, no object in git, and not in the repository's text."""
        if new := {token for token in tokens if token not in self._is_harmless}:
            self._lookups += 1
            # Git is as quick with many as with one, so after a few it is asked about all that may come up.
            is_time_for_all = self._lookups == _SINGLE_LOOKUPS + 1 and self._audit.target
            self._look_up(new | set(self._likely_tokens()) if is_time_for_all else new)
        return {token for token in tokens if not self._is_harmless[token]}

    def _spans(self, text: str) -> list[Span]:
        masker = self._audit.masker
        spans = [*opaque_spans(text), *whole_words(masker.short_values, text)]
        doubtful = {(start, end): text[start:end] for start, end in spans}
        unknown = self.unknown(doubtful.values())
        return masker.spans(text) + [span for span, token in doubtful.items() if token in unknown]

    def _look_up(self, tokens: set[str]) -> None:
        sought = {token for token in tokens if len(token) <= LONGEST_SOUGHT}
        harmless = {token for token in sought if token in self._names}
        harmless |= self._in_repository(sought - harmless)
        self._is_harmless |= {token: token in harmless for token in tokens}

    def _in_repository(self, tokens: set[str]) -> set[str]:
        """Before this work. What the branch adds may be a secret that is still to be taken out of it."""
        if not (tokens and self._audit.target):
            return set()
        repository = self._audit.target.repository
        found = repository.objects_among(filter(is_object_id, tokens))
        for path, token in repository.search(self._base, tokens - found, "--only-matching") if self._base else ():
            if not is_credential_file(path) and not path.startswith(AUDITS_FOLDER):
                found.add(token)
        return found

    @cached_property
    def _base(self) -> str | None:
        audit = self._audit
        return audit.branch.base if audit.branch else next(iter(audit.worktree.start.commits.values()), None)

    @cached_property
    def _names(self) -> str:
        audit, timeline = self._audit, self._audit.timeline
        names = [*timeline.by_id, *audit.worktree.files, *(action.call_id for action in timeline.actions)]
        names += (action.tool for action in timeline.actions)
        names += (command.program for action in timeline.actions for command in action.commands)
        names += (str(file) for log in audit.logs for file in log.files)
        names += audit.branch.files if audit.branch else ()
        if audit.target:
            names.append(audit.target.branch_name or "")
            names += (checkpoint for commit in audit.target.messages for checkpoint in commit.checkpoints)
        for session in timeline.sessions:
            names += (session.id, session.cwd, session.start_commit or "", *session.models)
            names += audit.worktree.start.paths(session)
        return "\n".join(dict.fromkeys(names))

    def _likely_tokens(self) -> Iterator[str]:
        yield from self._audit.masker.short_values
        for step in self._audit.timeline.steps:
            if isinstance(step, Action | Speech):
                yield from tokens_in((step.target if isinstance(step, Action) else step.text)[:_QUOTED_LENGTH])


def tokens_in(text: str) -> list[str]:
    return [text[start:end] for start, end in opaque_spans(text)]
