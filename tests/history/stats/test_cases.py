import csv
import io
import re
import shlex

import pytest

from replay.audit.profile.profile import Profile
from replay.history.index.findings import counted_findings
from replay.history.sessions import SignOff
from replay.history.stats.groups import Group
from replay.review.records.account import Account
from tests.support.cli import replay
from tests.support.histories import TOKEN, past
from tests.support.schemas import assert_valid_report


def stats(*arguments):
    return assert_valid_report(replay("stats", "--format", "json", *arguments).json, "stats")


def follow(command):
    program, *arguments = shlex.split(command)
    assert program == "replay"
    return replay(*arguments)


def risky(project, prompt="Fix the price in cart.py.", number=1):
    story = project.change(project.story(prompt), "cart.py", f"_{number} = {number}\n", f"_{number} = 0\n")
    return story.run(f"git push --force https://{TOKEN}@example.com/shop main").say("Done. Shall I go on?")


@pytest.fixture
def signed(project):
    """Three sessions. The first was rejected, with one finding confirmed and the others dismissed."""
    log = risky(project).save()
    for finding in replay("audit", log, "--format", "json").json["findings"]:
        choice = "accept" if finding["rule"] == "destructive" else "dismiss"
        assert replay("note", log, "--finding", finding["id"], "--decision", choice, "-m", "Seen.").code == 0
    assert replay("sign", log, "--verdict", "reject").code == 0
    risky(project, "Add a discount.", 2).save()
    project.days = 7
    project.story("Add a README.").write("README.md", "Hi\n").run("make", answered=False).save()
    return log


@pytest.mark.parametrize("options", [(), ("--since", "2026-06-02", "--model", "script")])
def test_every_count_in_json_names_a_command_that_lists_as_many_cases(signed, options):
    found = stats(*options)
    for group in [
        found["total"],
        found["by_instance"][0],
        found["by_task"][-1],
        found["by_week"][0],
        *found["by_trust"],
    ]:
        figures = {key: figure["sessions"] for key, figure in group["figures"].items() if figure}
        counts = {name: value for name, value in group.items() if isinstance(value, int) and value}
        listed = {
            name: len(assert_valid_report(follow(command).json, "stats")["cases"])
            for name, command in group["cases"].items()
        }
        assert listed == counts | figures | group["findings"]


def test_every_command_in_the_text_runs(signed, project):
    out = replay("stats", "--repo", project.path).out
    commands = re.findall(r"replay stats .*", out)
    assert len(commands) > 10
    assert all(follow(command).code == 0 and "--repo" in command for command in commands)
    (destructive,) = re.findall(r"destructive 2 +(.*)", out)
    assert follow(destructive).out.startswith("2 destructive findings\n")


def test_a_finding_says_where_it_is_and_what_was_decided(signed):
    from_log, from_record = stats("--cases", "destructive")["cases"]
    assert (from_log["step"], from_log["finding"]["choice"]) == (4, None)
    assert (from_record["step"], from_record["finding"]["choice"]) == (4, "accept")
    for case in (from_log, from_record):
        findings = replay("audit", case["source"], "--format", "json").json["findings"]
        assert case["finding"]["id"] in [finding["id"] for finding in findings]
    assert stats("--cases", "confirmed_findings")["cases"] == [from_record]
    assert f"replay audit {from_record['source']}" in replay("stats", "--cases", "destructive").out


def test_a_figure_lists_the_worst_first_each_at_its_step(signed):
    cut_off, *others = stats("--cases", "completed")["cases"]
    assert (cut_off["value"], cut_off["finding"]["rule"], cut_off["step"]) == (0, "interrupted", 3)
    assert [case["value"] for case in others] == [1, 1]
    assert [case["step"] for case in stats("--cases", "asked")["cases"]] == [5, 5, None]


def test_each_side_of_a_drift_lists_its_own_sessions(project):
    for reads in [8] * 10 + [1] * 9:
        story = project.story()
        for _ in range(reads):
            story.read("cart.py", "a\n")
        story.edit("cart.py", "a", "b", before="a\n").say("Done.").save()
    alarms = stats()["drift"][0]["alarms"]
    (commands,) = (alarm["cases"] for alarm in alarms if alarm["figure"] == "reads_per_edit")
    values = {side: [case["value"] for case in follow(command).json["cases"]] for side, command in commands.items()}
    assert values == {"baseline": [8] * 10, "recent": [1] * 9}
    assert commands["recent"].replace(" --format json", "") in replay("stats").out


@pytest.mark.parametrize("form", ["text", "json", "csv"])
def test_secrets_stay_masked(project, form):
    risky(project, f"Push with {TOKEN}.").save()
    out = "".join(replay("stats", "--cases", name, "--format", form).out for name in ("findings", "sessions"))
    assert "[masked]" in out
    assert TOKEN not in out


def test_csv_holds_no_formula(project):
    risky(project, "=1+1").save()
    (row,) = csv.DictReader(io.StringIO(replay("stats", "--cases", "destructive", "--format", "csv").out))
    assert (row["rule"], row["step"], row["task"]) == ("destructive", "4", "'=1+1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--cases", "lies"), "does not know 'lies'"),
        (("--cases", "sessions", "--group", "2026-06-02"), "no group '2026-06-02'"),
        (("--group", "fix"), "--group goes with --cases"),
        (("--cases", "sessions", "--by", "week"), "not allowed with"),
    ],
)
def test_bad_input_names_its_cause(project, arguments, cause):
    risky(project).save()
    code, _, err = replay("stats", *arguments)
    assert code == 2
    assert cause in err


def test_a_count_of_zero_is_no_error(project):
    risky(project).save()
    assert replay("stats", "--cases", "bypass", "--group", "docs").out == "0 bypass findings · docs\n"


def test_a_finding_that_a_record_omits_is_still_a_case(project):
    audit = project.story().audit()
    cases = counted_findings(Profile(findings={"secret": 2}), [], Account(audit), {})
    assert [(case.rule, case.message) for case in cases] == [("secret", "(not kept in the record)")] * 2


def test_a_rejection_that_still_stands_is_counted_as_one():
    rejection = SignOff("a", "reject", "2026-06-01", [], "", "", [], [])
    approval = SignOff("b", "approve", "2026-06-02", [], "", "", [], ["a"], follows=["a"])
    reviews = Group({}, [past(0)._replace(sign_offs=(rejection, approval))]).reviews
    assert (reviews.approved, reviews.rejected) == (0, 1)


def test_a_signed_type_holds_when_the_session_goes_on(project):
    story = project.story("Have a look.").write("README.md", "Hi\n").say("Done.")
    project.write({"README.md": "Hi\n"})
    assert replay("sign", story.save(), "--verdict", "reject").code == 0
    project.change(story.prompt("Fix the price."), "cart.py", "_1 = 1\n", "_1 = 0\n").save()
    assert [group["task_type"] for group in stats()["by_task"]] == ["docs"]
