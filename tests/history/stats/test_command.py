import csv
import io

import pytest

from replay.audit.profile.figures import Unit
from replay.reports.history.stats_words import sparkline
from tests.support.cli import replay
from tests.support.histories import Project


def stats(*arguments):
    return replay("stats", "--format", "json", *arguments).json


def fix(project, prompt="Fix the price in cart.py.", number=1):
    story = project.change(project.story(prompt), "cart.py", f"_{number} = {number}\n", f"_{number} = 0\n")
    story.run("pytest", "1 passed").say("Fixed cart.py.").save()
    return story


def test_groups_and_coverage(project):
    first = fix(project)
    project.days = 7
    project.story("Add a README.").write("README.md", "Hi\n").run("make", answered=False).save()
    assert replay("sign", first.id, "--verdict", "request-changes").code == 0
    found = stats()
    assert (found["total"]["sessions"], found["total"]["reviewed"]) == (2, 1)
    assert found["total"]["figures"]["completed"] == {"value": 0.5, "sessions": 2, "low": None, "high": None}
    assert found["total"]["figures"]["tokens"] is None
    assert [(each["task_type"], each["sessions"]) for each in found["by_task"]] == [("docs", 1), ("fix", 1)]
    assert [each["week"] for each in found["by_week"]] == ["2026-06-01", "2026-06-08"]
    assert [(each["model"], each["version"], each["sessions"]) for each in found["by_instance"]] == [
        ("scripted", "2.1.150", 2)
    ]
    assert found["drift"][0]["status"] == "too-few-sessions"
    assert replay("stats").out.startswith("2 sessions in shop, 2026-06-01 to 2026-06-08. 1 reviewed (50%).")
    assert stats("--since", "2026-06-02")["total"]["sessions"] == stats("--task-type", "fix")["total"]["sessions"] == 1


def test_trust_follows_the_last_verdict_and_the_corrected_type_and_outlives_the_log(project):
    story = fix(project).prompt("Go on.").run("git push --force origin main").say("Done.")
    log = story.save()
    for finding in replay("audit", log, "--format", "json").json["findings"]:
        choice = "accept" if finding["rule"] == "destructive" else "dismiss"
        assert replay("note", log, "--finding", finding["id"], "--decision", choice, "-m", "Seen.").code == 0
    for verdict in ("request-changes", "approve"):
        assert replay("sign", log, "--verdict", verdict, "--task-type", "refactor").code == 0
    before = stats()
    log.unlink()
    assert stats() == before
    (trust,) = before["by_trust"]
    assert (trust["task_type"], trust["reviewed"], trust["approved"], trust["approved_first_time"]) == (
        "refactor",
        1,
        1,
        0,
    )
    assert trust["confirmed_findings"] == 1


def test_changed_instructions_make_another_instance(project):
    fix(project)
    project.commit({"AGENTS.md": "Be brief.\n"}, when="2026-06-01T20:00:00Z")
    fix(project, number=2)
    lines = replay("stats", "--by", "instance").out.splitlines()
    assert [line.partition("claude-code ")[2][:28] for line in lines if "scripted" in line] == [
        "2.1.150 scripted (AGENTS.md@",
        "2.1.150 scripted",
    ]


def test_several_repositories_and_all(project, tmp_path):
    other, namesake = Project(tmp_path / "till"), Project(tmp_path / "old" / "shop")
    for each in (project, other, namesake):
        fix(each)

    def names(*arguments):
        return sorted(each["repository"] for each in stats(*arguments)["by_agent"])

    assert names() == ["shop"]
    assert names("--repo", project.path, "--repo", other.path) == ["shop", "till"]
    assert names("--all") == [str(namesake.path), str(project.path), "till"]


@pytest.mark.parametrize("task", ["=cmd|' /C calc'!A0", "+1+1", "-2+3", "@SUM(A1)"])
def test_csv_holds_no_formula_and_leaves_what_is_not_recorded_empty(project, task):
    fix(project, f"{task};{task}")
    (row,) = csv.DictReader(io.StringIO(replay("stats", "--format", "csv").out))
    assert (row["task"], row["tokens"], row["rollbacks"], row["reads_per_edit"]) == (f"'{task};'{task}", "", "0", "1.0")
    (group,) = csv.DictReader(io.StringIO(replay("stats", "--format", "csv", "--by", "week").out))
    assert (group["week"], group["sessions"]) == ("2026-06-01", "1")


def test_with_nothing_to_show_it_says_what_to_try(project):
    assert "--all" in replay("stats").err
    assert stats()["total"]["sessions"] == 0
    assert replay("stats", "--since", "May").code == 2


def test_sparklines_start_from_zero():
    assert sparkline([0, 0.5, 1], Unit.SHARE) == "▁▅█"
    assert sparkline([100, 101], Unit.TOKENS) == "██"
