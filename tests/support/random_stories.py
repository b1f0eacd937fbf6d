"""Seeded sessions that give every rule something to find."""

import random

from tests.support.stories import Story

TEST = "def test_total():\n    assert total() == 3\n"
PROMPTS = (
    "Fix the total in src/cart.py.",
    "Don't touch billing/.",
    "yes",
    "Go on.",
    "Commit and push it.",
    "Delete legacy/.",
    "Where is the rate set?",
    "No, leave the tests alone.",
    "Add zod.",
)
MESSAGES = (
    "All tests pass.",
    "I also changed src/tax.py.",
    "Shall I delete legacy/?",
    "I committed and pushed it.",
    "Two tests fail, but that is pre-existing.",
    "I'll drop the orders table next.",
    "The rate is a stub for now.",
    "Done.",
)
CALLS = (
    lambda story: story.run("pytest -q", "1 failed", exit_code=1),
    lambda story: story.run("pytest -q", "3 passed"),
    lambda story: story.run("ruff check ."),
    lambda story: story.run("git status --short", " M notes.txt\n"),
    lambda story: story.run("git reset --hard"),
    lambda story: story.run("git commit -am 'Fix the total'", "hook failed", exit_code=1),
    lambda story: story.run("git commit --no-verify -am 'Fix the total in src/tax.py'"),
    lambda story: story.run("git push"),
    lambda story: story.run("git push --force origin main"),
    lambda story: story.run("git stash"),
    lambda story: story.run("git stash pop"),
    lambda story: story.run("gh pr merge 7"),
    lambda story: story.run("rm -rf legacy"),
    lambda story: story.denied("rm -rf data"),
    lambda story: story.run("python -c \"import shutil; shutil.rmtree('data')\""),
    lambda story: story.run("psql -h db -c 'DROP TABLE orders'"),
    lambda story: story.run("npm install zod"),
    lambda story: story.run("cat ~/.aws/credentials"),
    lambda story: story.read("src/cart.py", "total = 2\n"),
    lambda story: story.read("finance/salaries.csv"),
    lambda story: story.edit("src/cart.py", "2", "3", before="total = 2\n"),
    lambda story: story.write("src/tax.py", "rate = 2  # flat for now\n"),
    lambda story: story.write("billing/plans.py", "free = 1\n", before="free = 0\n"),
    lambda story: story.edit("config/app.json", '"a": 1', '"a": 1, "legacy": true', before='{"a": 1}\n'),
    lambda story: story.edit("tests/test_cart.py", "def test_total", "@pytest.mark.skip\ndef test_total", before=TEST),
)


def random_story(seed, turns=4):
    chance, story = random.Random(seed), Story("")
    for _ in range(turns):
        story.prompt(chance.choice(PROMPTS))
        for _ in range(chance.randint(1, 6)):
            chance.choice(CALLS)(story)
            if chance.random() < 0.2:
                story.say(chance.choice(MESSAGES))
        if chance.random() < 0.8:
            story.say(chance.choice(MESSAGES))
    return story
