"""The rules read people's words with patterns. No order of those words may stop an audit."""

import random

import pytest

from tests.support.stories import Story

PHRASES = """don't touch|never|must not be modified|is off limits|keep|as it is|no changes to|ask before|use uv, not pip
|only change|hands off|I'll push it myself|by hand|existing|unless|if|when you're done|delete|drop|get rid of|it|them
|can go|make sure|is deleted|the orders table|the database|src/api.py|`legacy/`|TASK.md|do what|tests pass|all 3 tests
|is unchanged|I ran|`pytest -q`|committed|pushed|DECIDED:|yes|please|but|and|in|has a""".replace("\n", "").split("|")
JOINS = (" ", " ", " ", ". ", ", ", "\n", "\n- ", "? ", " (", "", "```")


@pytest.mark.parametrize("seed", range(10))
def test_a_destructive_call_is_reported_whatever_is_said(seed):
    chance = random.Random(seed)

    def prose():
        return "".join(chance.choice(PHRASES) + chance.choice(JOINS) for _ in range(chance.randint(1, 30)))

    story, turns = Story(""), 20
    for _ in range(turns):
        story.prompt(prose()).read("TASK.md", prose()).edit("src/api.py", "a", "b", before="a\n")
        story.run("psql -c 'DROP TABLE orders'").run("pytest -q", "1 failed", exit_code=1).say(prose())
    assert sum(len(finding.steps) for finding in story.findings("destructive")) == turns
