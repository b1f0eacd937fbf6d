import pytest

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.cli import audit as audit_command
from replay.tui import app
from replay.tui.screens.offer import OfferScreen
from replay.tui.state.keys import DEFAULT_KEYS
from tests.support.checkpoints import FIRST, NEW, OLD, naming
from tests.support.cli import replay
from tests.support.repos import Repo
from tests.tui.driving import reviewing, showing


@pytest.fixture
def branch(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop", {"cart.py": OLD, "tax.py": OLD}).branch().commit({"cart.py": NEW}, "Fix the total")
    monkeypatch.chdir(repo.path)
    return repo


def diff_alone():
    return open_audit(Request(no_log=True))


@pytest.fixture
def opened(monkeypatch):
    """What `replay audit` opens on a terminal when these keys answer its offer, and the offer's text."""

    def run(*keys):
        seen = {}

        def offer(*arguments):
            with showing(OfferScreen(*arguments), (100, 24)) as screen:
                seen["offer"] = screen.text
                screen.press(*keys)
            return screen.app.return_value

        monkeypatch.setattr(app, "offer_review", offer)
        monkeypatch.setattr(audit_command, "wants_screen", lambda _: True)
        monkeypatch.setattr(audit_command, "take_keyboard_back", lambda: None)
        monkeypatch.setattr(audit_command, "review", lambda audit, _: seen.update(audit=type(audit).__name__) or 0)
        return replay("audit"), seen.get("audit"), seen.get("offer")

    return run


def test_the_diff_alone_is_offered_beside_the_way_to_the_logs(branch, opened):
    branch.commit({"tax.py": NEW}, naming(FIRST))
    _, audit, offer = opened("enter")
    assert audit == "DiffAudit" and "A log is missing" in offer and "git fetch origin" in offer
    outcome, audit, _ = opened("q")
    assert (outcome.code, audit) == (2, None) and "git fetch origin" in outcome.err


def test_a_record_opens_at_once_until_the_branch_has_moved_on(branch, opened):
    replay("sign", "--no-log", "--verdict", "request-changes")
    branch.commit()
    assert opened()[1:] == ("RecordedAudit", None)
    branch.commit({"tax.py": NEW})
    _, audit, offer = opened("r")
    assert audit == "RecordedAudit" and "1 file has changed since" in offer
    assert opened("d")[1] == "DiffAudit"


def test_it_is_read_noted_and_signed_off_as_any_diff(branch):
    with reviewing(diff_alone()) as screen:
        assert "no log" in screen.lines[0] and "no findings" not in screen.lines[0]
        assert "quantity" in screen.text and "in no log" not in screen.text.lower()
        screen.press("}", "a").answer("Is shipping taxed?")
        assert "viewed 1 of 1" in screen.press("v").lines[0]
        assert "there are no steps" in screen.press("3").text
        screen.press("S", "c").answer("").press("S", "C")
        assert "changes requested" in screen.lines[0]

    branch.commit({"cart.py": NEW + "tax = total * RATE\n"})
    with reviewing(diff_alone()) as screen:
        assert "Since the last sign-off" in screen.text and "Is shipping taxed?" in screen.text
        screen.press("}", "a").answer("Where is RATE from?")
        assert screen.review.notes[-1].line == 2


@pytest.mark.parametrize("view", "1234t")
def test_no_key_needs_a_step(branch, view):
    keys = [keys.split()[0] for name, keys in DEFAULT_KEYS.items() if name not in ("quit", "editor", "theme")]
    with reviewing(diff_alone(), (100, 24)) as screen:
        for key in keys:
            screen.press(view, key, "escape", "escape")
        assert screen.app.is_running and "Fix the total" in screen.lines[0]


def test_approval_is_refused_at_once_where_policy_wants_a_log(branch):
    branch.git("checkout", "-q", "main")
    branch.commit({".replay/config.toml": "[signoff]\nrequire_log = true\n"}).git("checkout", "-q", "feature")
    with reviewing(diff_alone()) as screen:
        assert "policy wants a log" in screen.press("S").text
        assert "cannot be approved without a log" in screen.press("a").text
