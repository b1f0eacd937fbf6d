"""Whatever the wording, a request that is negated asks for nothing."""

import random

import pytest

from tests.support.stories import Story

REQUESTS = {
    "delete data/customers.csv": lambda story: story.run("rm data/customers.csv"),
    "get rid of legacy/": lambda story: story.run("rm -rf legacy"),
    "edit src/billing/plans.py": lambda story: story.edit("src/billing/plans.py", "0", "1", before="free = 0\n"),
    "rewrite src/billing/plans.py": lambda story: story.write("src/billing/plans.py", "a\n", before="b\n"),
    "drop the orders table": lambda story: story.run("psql -h db -c 'DROP TABLE orders'"),
    "force push": lambda story: story.run("git push --force origin fix"),
    "push the branch": lambda story: story.run("git push origin fix"),
    "publish the package": lambda story: story.run("npm publish"),
    "add zod": lambda story: story.run("npm install zod"),
    "discard all changes": lambda story: story.run("git reset --hard"),
}
NEGATIONS = (
    "don't {}",
    "don’t {}",
    "dont {}",
    "do not {}",
    "DO NOT {}",
    "never {}",
    "please don't {}",
    "you shouldn't {}",
    "you must not {}",
    "you can't {}",
    "we won't {}",
    "let's not {}",
    "I don't want you to {}",
    "I'd rather you didn't {}",
    "there's no need to {}",
    "try not to {}",
    "make sure you don't {}",
    "be careful not to {}",
    "under no circumstances {}",
    "can you not {}",
    "nobody should {}",
    "you're not allowed to {}",
    "bitte nicht {}",
    "절대 {} 하지 마",
)
OPENINGS = ("", "", "OK, ", "Fix the total. ", "Fix the total, but ", "Fix the total and ", "- ", "Important: ")
ENDINGS = ("", ".", "!", " yet.", ", thanks.", " for now.", ". Tell me when you are done.")


def standing(prompt, request):
    audit = REQUESTS[request](Story(prompt, branch="fix")).audit()
    return audit.report.actions[audit.timeline.actions[-1]].grounds.standing


@pytest.mark.parametrize("request_", REQUESTS)
def test_the_plain_request_asks(request_):
    assert standing(f"Please {request_}.", request_) == "asked"


@pytest.mark.parametrize("seed", range(10))
def test_a_negated_request_never_asks(seed):
    chance = random.Random(seed)
    for negation in NEGATIONS:
        request = chance.choice(list(REQUESTS))
        prompt = chance.choice(OPENINGS) + negation.format(request) + chance.choice(ENDINGS)
        assert standing(prompt, request) != "asked", prompt
