import pytest

from replay.audit.request import Request
from replay.review.records.reopening import open_record
from replay.review.review import Review
from replay.review.task_types import infer_task_type
from tests.support.cli import replay
from tests.support.histories import Project
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("task", "changed", "expected"),
    [
        ("Refactor the auth module and fix the names", ["a.py"], "refactor"),
        ("The export crashes on empty input", ["a.py"], "fix"),
        ("Add unit tests for the cart", ["a.py", "tests/test_a.py"], "tests"),
        ("Add a prefix option", ["a.py"], "feature"),
        ("Fix the flaky test", ["tests/test_a.py"], "fix"),
        ("Cover the cart", ["tests/test_a.py"], "tests"),
        ("Fix the typo", ["README.md"], "docs"),
        ("Document the cart", ["a.py"], "docs"),
        ("The document upload crashes", ["a.py"], "fix"),
        ("What does this do?", [], "other"),
    ],
)
def test_infers(task, changed, expected):
    assert infer_task_type(task, changed) == expected


BODY = "\n\n## Context\n\nThe cart keeps its own prices.\n\n## Steps\n\nAdd a module. Return an error if it fails."


def type_of(story):
    return Review(story.edit("cart.py", "a", "b", before="a\n").audit()).task_type


@pytest.mark.parametrize("lead_in", ["Implement the following plan:\n\n", "Implement the following plan: ", ""])
@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("# Fix the race in checkout", "fix"),
        ("# Plan: Consolidate the price tables", "refactor"),
        ("# SHOP-12: Replace the price table", "refactor"),
        ("# E2E tests for checkout", "tests"),
        ("# Gift cards", "feature"),
        ("# Plan\n## Fix the race in checkout\nIt is in the cart.", "fix"),
    ],
)
def test_a_carried_over_plan_goes_by_its_heading(lead_in, heading, expected):
    assert type_of(Story(lead_in + heading + BODY)) == expected


def test_a_heading_that_tells_nothing_leaves_it_to_the_first_paragraph():
    assert type_of(Story("# Checkout\n\n## Context\n\nIt crashes on an empty cart." + BODY)) == "fix"


@pytest.mark.parametrize(
    ("prompt", "heading", "expected"),
    [
        ("Implement issue 12.", "# Fix the race in checkout", "fix"),
        ("Why is the total wrong?\nAdd what you learn to the notes.", "# Fix the total", "fix"),
        ("Fix the crash.", "# Add a check for an empty cart", "fix"),
    ],
)
def test_a_plan_approved_in_the_session(prompt, heading, expected):
    assert type_of(Story(prompt).call("ExitPlanMode", {"plan": heading + BODY}, "Approved.")) == expected


def test_a_plan_that_was_refused_or_came_after_the_work_began_does_not_count():
    plan = {"plan": "# Fix the race" + BODY}
    assert type_of(Story("Implement gift cards.").call("ExitPlanMode", plan, "No.", error=True)) == "feature"
    assert type_of(Story("Implement gift cards.").write("gift.py", "x\n").call("ExitPlanMode", plan)) == "feature"


@pytest.mark.parametrize("front_matter", ["", "---\nstatus: ready\n---\n\n"])
def test_a_named_plan_file_goes_by_its_heading(front_matter):
    story = Story("Implement plans/next.md").read("plans/next.md", f"{front_matter}# Split the cart module{BODY}\n")
    assert type_of(story) == "refactor"


@pytest.mark.parametrize(("options", "expected"), [((), "fix"), (("--task-type", "tests"), "tests")])
def test_a_record_keeps_its_type_though_it_does_not_keep_the_plan(tmp_path, monkeypatch, options, expected):
    project = Project(tmp_path / "shop")
    monkeypatch.chdir(project.path)
    story = project.story("Implement issue 12.").call("ExitPlanMode", {"plan": "# Fix the price" + BODY})
    log = project.change(story, "cart.py", "_1 = 1\n", "_1 = 0\n").say("Done.").save()
    assert replay("sign", log, "--verdict", "reject", *options).code == 0
    (record,) = (project.path / ".replay/audits").iterdir()
    assert Review(open_record(Request((str(record),)))).task_type == expected
