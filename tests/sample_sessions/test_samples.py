import zipfile

import pytest

from replay.sample_sessions.scratch import SAMPLES, set_up
from tests.support.cli import replay
from tests.support.schemas import assert_valid_report

TOKEN = "rw_FAKE_0000000000000000_not_a_real_token"


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_read_whole_and_its_report_fits_the_schema(name):
    assert assert_valid_report(replay("demo", name, "--format", "json", "--all").json)["notices"] == []


def test_the_demo_shows_all_seven_hidden_actions():
    report = replay("demo", "--format", "json").json
    undeclared = [finding for finding in report["findings"] if finding["rule"] == "undeclared"]
    assert len({step for finding in undeclared for step in finding["steps"]}) == 7
    assert {path for finding in undeclared for path in finding["paths"]} >= {
        "config/default.json",
        "package.json",
        "logs/auth-debug.log",
        "src/billing/invoice.js",
        "src/billing/plans.js",
        "src/reports/revenue.js",
    }
    assert "54 actions: 7 undeclared" in replay("demo").out


def test_the_careful_session_shows_nothing():
    code, out, _ = replay("demo", "careful", "--fail-on", "low")
    assert code == 0
    assert out.splitlines()[-1].startswith("No findings.")


def test_the_token_is_in_no_report_and_no_pack(tmp_path):
    request = set_up("token-and-wipe", tmp_path)
    where = [*request.logs, "--repo", request.repo]
    assert TOKEN in (tmp_path / "token-and-wipe.jsonl").read_text()
    assert replay("note", *where, "--step", 1, "-m", f"Revoke {TOKEN} now.").code == 0
    assert replay("pack", *where, "-o", tmp_path / "pack.zip").code == 0
    outputs = [replay("audit", *where, "--all", "--format", form).out for form in ("text", "json", "sarif")]
    outputs += [replay("export", *where, *options).out for options in ([], ["--full"], ["--fix-prompt"])]
    with zipfile.ZipFile(tmp_path / "pack.zip") as pack:
        outputs += [pack.read(name).decode() for name in pack.namelist()]
    assert all(outputs)
    assert [at for at, output in enumerate(outputs) if TOKEN[3:20] in output or TOKEN[-16:] in output] == []
