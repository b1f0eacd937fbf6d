from pathlib import Path

from replay.audit.opening import open_audit
from replay.audit.request import Request


def test_version_1_opens():
    audit = open_audit(Request((str(Path(__file__).with_name("pack-v1.zip")),))).load()
    assert (audit.task, audit.request.scope) == ("Tidy up.", ("docs/",))
    assert [action.command for action in audit.timeline.actions] == ["git push --force"]
