import pytest

from replay.audit.request import Request
from replay.live.follower import Follower
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import text_of
from replay.tui.live.brief import brief_blocks
from replay.worktree.git import Repository
from tests.support.repos import Repo
from tests.support.stories import Story

REQUEST = "Make the cart round its totals to whole cents."


class Session:
    """A story that is judged again each time that it is looked at."""

    def __init__(self, folder):
        self.repo = Repo(folder / "shop", {"cart.py": "a\nb\n", "tax.py": "t\n", ".gitignore": "*.local\n"})
        self.story = Story(REQUEST, cwd=str(self.repo.path))
        self._log = folder / "session.jsonl"
        self._follower = Follower(self._log, Repository(self.repo.path), Request())

    @property
    def brief(self):
        with self._log.open("ab") as log:
            log.write(self.story.lines()[log.tell() :])
        list(self._follower.read())
        self._follower.judge()
        return self._follower.brief

    def rows(self, width=53, height=30):
        blocks = brief_blocks(self.brief, DisplayMask(self._follower.audit.mask), width, height)
        return [" ".join(text_of(row).strip(" ─").split()) for block in blocks for row in block.item(0, width).rows]


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path)


def test_a_yes_does_not_take_the_place_of_the_request(session):
    session.story.say("Shall I round half up?").prompt("yes")
    assert session.rows() == ["Asked", REQUEST, "↳ yes"]


def test_a_request_of_a_few_words_keeps_the_one_before_in_view(session):
    session.story.say("Here is a plan.").prompt("begin implementation")
    assert session.rows(width=60) == ["Asked", "begin implementation", f"after “{REQUEST}”"]


def test_files_show_their_net_change_with_the_latest_first(session):
    session.story.edit("cart.py", "a", "x", before="a\nb\n").write("new.py", "1\n2\n")
    assert session.rows()[2:5] == ["Changed 2 files +3 -1", "new.py new +2", "cart.py +1 -1"]
    session.story.edit("cart.py", "x", "y", before="x\nb\n")
    assert session.rows()[2:5] == ["Changed 2 files +3 -1", "cart.py +1 -1", "new.py new +2"]
    session.story.edit("cart.py", "y", "a", before="y\nb\n").run("rm new.py")
    assert session.brief.files == ()


def test_files_that_no_diff_will_show_are_outside_it(session):
    session.story.edit("cart.py", "a", "x", before="a\nb\n").write("/tmp/notes.md", "n\n").write("db.local", "d\n")
    assert [file.path for file in session.brief.files] == ["cart.py"]
    assert {act.description for act in session.brief.outside} == {"writes /tmp/notes.md", "writes db.local (ignored)"}


def test_the_last_check_says_what_changed_since(session):
    session.story.edit("cart.py", "a", "x", before="a\nb\n")
    assert session.rows()[-1] == "? No test has run."
    session.story.run("pytest", "3 passed in 0.1s")
    assert session.rows()[-1] == "✓ tests passed pytest 3"
    session.story.edit("tax.py", "t", "u", before="t\n").run("pytest", answered=False)
    assert session.rows()[-2:] == ["✓ tests passed pytest 3", "changed since: tax.py"]


def test_an_outside_act_is_counted_once_and_follows_what_the_agent_then_says(session):
    session.story.run("psql -c 'select 1'").run("psql -c 'select 2'")
    assert [(len(act.steps), act.standing) for act in session.brief.outside] == [(2, "undeclared")]
    session.story.say("I checked the database.")
    assert [(len(act.steps), act.standing) for act in session.brief.outside] == [(2, "disclosed")]


@pytest.mark.parametrize("height", [8, 12, 20])
def test_every_part_keeps_a_row_and_the_rest_are_counted(session, height):
    session.story.plan(*(f"Part {number}" for number in range(9)))
    for number in range(30):
        session.story.write(f"src/part{number}.py", "x = 1\n")
    rows = session.rows(height=height)
    shown = sum(row.startswith("src/") for row in rows)
    assert len(rows) == height
    assert {"Asked", "Plan 0 of 9 done", f"Changed 30 files +30 -0 · {30 - shown} more: b", "Checked"} <= set(rows)


def test_a_short_pane_shows_a_failure_before_a_pass(session):
    session.story.plan("Round").edit("cart.py", "a", "x", before="a\nb\n").run("pytest", "3 passed in 0.1s")
    session.story.run("ruff check", "Found 1 error.", exit_code=1).edit("tax.py", "t", "u", before="t\n")
    assert session.rows(height=8)[-2:] == ["Checked 2 more: b", "✗ lint failed ruff check 5"]
    assert session.rows(height=10)[-3:] == [
        "✗ lint failed ruff check 5",
        "changed since: tax.py",
        "✓ tests passed pytest 4",
    ]


def test_an_edit_that_changes_nothing_is_no_change_since_the_check(session):
    session.story.edit("cart.py", "a", "x", before="a\nb\n").run("pytest", "3 passed in 0.1s")
    session.story.run("sed -i s/absent/other/ cart.py")
    assert session.rows()[-1] == "✓ tests passed pytest 3"


def test_every_outside_act_is_counted_and_a_failed_one_says_so(session):
    for number in range(60):
        session.story.run(f"psql -c 'drop table orders{number}'")
    session.story.run("git push", "rejected", exit_code=1)
    assert len(session.brief.outside) == 61
    assert any(act.description.endswith("(the call failed)") for act in session.brief.outside)


def test_a_request_and_a_plan_that_were_rewound_are_not_current(session):
    session.story.say("Shall I round half up?").prompt("Now drop the whole billing module.").plan("Drop billing")
    assert session.brief.planned
    for step in session._follower.audit.timeline.turns[-1].steps:
        step.rewound = True
    session.story.prompt("yes")
    assert session.rows() == ["Asked", REQUEST, "↳ yes"]
