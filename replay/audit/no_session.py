"""What a reviewer can do when no session is found for a diff."""

from collections.abc import Sequence

from replay.audit.finding_logs import choices
from replay.audit.from_git.remotes import fetch_pack, is_forks_pull_request
from replay.audit.target import Target
from replay.parsers.discovery import FoundSession
from replay.parsers.errors import ReplayError
from replay.session.timeline import Notice


class NoSession(ReplayError):
    def __init__(self, target: Target, recent: Sequence[FoundSession], notices: Sequence[Notice]) -> None:
        """`notices` say which logs git should have had, and how to get them."""
        super().__init__("No session wrote the files in the diff under review, on this machine or in git.")
        self.target, self.recent = target, recent
        # A sentence for each way to the logs.
        self.advice = [notice.message for notice in notices]
        if target.is_branch_work:
            self.advice.append(f"If the author ran `replay pack --ref`: {fetch_pack(target)}")
        if is_forks_pull_request(target):
            self.advice.append("A fork's logs are in the fork. If this branch is one's, fetch from its address.")
        for line in self.advice:
            self.add_note(line)
        self.add_note("To review the diff alone, add --no-log.")
        if not recent:
            self.add_note("Or name a log with `replay audit LOG`, or try `replay demo`.")
            return
        self.add_note("Or name a log, or one of these recent sessions:")
        for line in choices(recent):
            self.add_note(line)
