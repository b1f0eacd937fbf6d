import pytest

from replay.facts.tiers import tier_of
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("story", "tier"),
    [
        (Story().read("a.py"), "read-only"),
        (Story().run("git status && cat a.py | head"), "read-only"),
        (Story().write("a.py", "x\n"), "write"),
        (Story().run("echo x > a.txt"), "write"),
        (Story().run("rm -rf node_modules"), "write"),
        (Story().run("npm test | tail"), "test"),
        (Story().run("npm test && npm install left-pad"), "command"),
        (Story().run("ls; if then ("), "command"),
        (Story().call("mcp__tracker__create_issue", {}), "command"),
        (Story().run("ls && git reset --hard"), "high-risk"),
        (Story().denied("git push -f origin main"), "high-risk"),
        (Story().call("mcp__tracker__delete_issue", {}), "high-risk"),
    ],
)
def test_an_action_takes_the_tier_of_its_most_demanding_part(story, tier):
    audit = story.audit()
    assert tier_of(audit.evidence, audit.timeline.actions[0]) == tier
