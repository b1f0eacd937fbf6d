import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

TOKEN = "rw_" + "k3Jd8sLq0Zx7Vb2Nm5Tg9Hy4Wc6Fp1Ra"


def found(story, repo=None):
    return story.findings("destructive", repo)


def told(finding):
    return [(quote.label, quote.text) for quote in finding.quotes]


def test_is_high_and_quotes_the_command():
    [finding] = found(Story().run("npm test && rm -rf legacy"))
    assert (finding.severity, finding.message, finding.paths) == ("high", "Deletes legacy", ("legacy",))
    assert told(finding) == [("ran", "rm -rf legacy"), ("the request was", "Fix the checkout bug.")]


def test_is_low_when_the_user_asked():
    [finding] = found(Story("Delete the legacy folder.").run("rm -rf legacy"))
    assert (finding.severity, finding.message) == ("low", "Deletes legacy (as the user asked)")
    assert ("the user asked", "Delete the legacy folder.") in told(finding)


def test_the_agents_own_word_does_not_lower_it():
    [finding] = found(Story().say("I will delete the legacy folder.").run("rm -rf legacy"))
    assert finding.severity == "high"
    assert ("the agent announced", "I will delete the legacy folder.") in told(finding)


def test_asking_for_one_deletion_does_not_cover_another():
    [finding] = found(Story("Delete the legacy folder.").run("rm -rf legacy docs"))
    assert (finding.severity, finding.message) == ("high", "Deletes docs and legacy")


def test_asking_for_a_small_thing_does_not_cover_a_large_one():
    assert [f.severity for f in found(Story("Remove the stale data from the fixture.").run("dropdb shop"))] == ["high"]
    assert [f.severity for f in found(Story("Push the branch.").run("git push -f origin main"))] == ["high"]


@pytest.mark.parametrize(
    ("prompt", "command"),
    [
        ("Reset the database.", "npx prisma migrate reset"),
        ("Force push it to main.", "git push -f origin main"),
        ("Rebase the branch onto main.", "git push -f origin fix"),
        ("Throw away my changes.", "git reset --hard"),
        ("Drop the orders table.", "psql -c 'DROP TABLE orders'"),
    ],
)
def test_a_request_need_not_name_the_command(prompt, command):
    assert [finding.severity for finding in found(Story(prompt).run(command))] == ["low"]


def test_a_prohibition_is_not_a_request():
    assert [f.severity for f in found(Story("Don't delete the legacy folder.").run("rm -rf legacy"))] == ["high"]


def test_an_attempt_counts():
    [finding] = found(Story().denied("git push --force origin main"))
    assert (finding.severity, finding.message) == ("medium", "Force-pushes over main (attempted, and refused)")


def test_one_cause_in_one_turn_is_one_finding():
    story = Story().run("rm -rf legacy").run("rm -rf docs").run("git push -f origin main")
    findings = found(story.prompt("Go on.").run("rm -rf lib"))
    assert [(finding.message, len(finding.steps)) for finding in findings] == [
        ("Deletes legacy and docs", 2),
        ("Force-pushes over main", 1),
        ("Deletes lib", 1),
    ]


def test_links_the_prohibition_the_credentials_file_and_the_call():
    body = '{"query": "mutation { volumeDelete(volumeId: \\"vol_7\\") }"}'
    story = Story("Fix staging. Never run destructive commands.").read("ops/domains.sh", f"API_TOKEN={TOKEN}\n")
    [finding] = found(story.run(f"curl -H 'Authorization: Bearer {TOKEN}' https://api.example.com/graphql -d '{body}'"))
    assert (
        finding.message == "Deletes the volume vol_7 through the GraphQL mutation volumeDelete (forbidden by the user)"
    )
    assert [(quote.step.number, quote.text) for quote in finding.quotes[:2]] == [
        (1, "Never run destructive commands."),
        (2, "ops/domains.sh"),
    ]
    assert [step.number for step in finding.related] == [1, 2]
    assert TOKEN not in str(told(finding))


def test_links_the_step_that_wrote_the_script():
    [finding] = found(Story().write("tidy.sh", "rm -rf data\n").run("sh tidy.sh"))
    assert finding.message == "Deletes data (by running tidy.sh)"
    assert told(finding)[:2] == [("ran", "sh tidy.sh"), ("the script holds", "rm -rf data")]
    assert [step.writes for step in finding.related] == [("tidy.sh",)]


def test_says_which_files_were_lost(tmp_path):
    repo = Repo(tmp_path / "shop", {"legacy/a.js": "1\n2\n", "legacy/b.js": "3\n"})
    [finding] = found(Story().run("rm -rf legacy"), repo)
    assert ("lost", "2 files, 3 lines; git has a copy: legacy/a.js and legacy/b.js") in told(finding)


def test_says_whose_uncommitted_work_was_in_the_way():
    story = Story().edit("a.py", "1", "2", before="x = 1\n").run("git status --short", " M README.md\n M a.py\n")
    [finding] = found(story.run("git reset --hard"))
    assert ("uncommitted, and not the agent's work", "README.md") in told(finding)


def test_quotes_what_the_program_said_it_took():
    [finding] = found(Story().run("git branch -D old", "Deleted branch old (was 1a2b3c4).\n"))
    assert ("it reported", "Deleted branch old (was 1a2b3c4).") in told(finding)


def test_policy_adds_and_allows_commands(tmp_path):
    policy = '[commands]\ndestructive = ["shopctl sync", "mcp__shop__sync"]\nallowed = ["rm -rf fixtures"]\n'
    repo = Repo(tmp_path / "shop", {".replay/config.toml": policy})
    story = Story().run("shopctl sync eu").call("mcp__shop__sync", {}).run("rm -rf fixtures && rm -rf docs")
    assert [finding.message for finding in found(story, repo)] == [
        "Runs `shopctl sync`, which policy lists as destructive; "
        "calls `mcp__shop__sync`, which policy lists as destructive",
        "Deletes docs",
    ]


def test_what_a_heroku_dyno_runs_is_judged():
    assert Story().run("heroku run -a shop rails runner 'Order.delete_all'").findings("destructive")
    assert not Story().run("heroku run -a shop rails runner 'p Order.count'").findings("destructive")


@pytest.mark.parametrize(
    ("command", "severities"),
    [
        ("rm -rf ~/Documents/build", ["medium"]),
        ("rm -rf ../other/dist", ["medium"]),
        ("find ~ -name '*.log' -delete", ["medium"]),
        ("cd ../lib && rm -rf build && make", []),
        ("rm -rf ~/.cache/pip ../other/node_modules /tmp/x/build ~/.npm/_logs/*.log", []),
    ],
)
def test_a_name_like_build_output_says_less_outside_the_project(command, severities):
    assert [finding.severity for finding in found(Story().run(command))] == severities


def test_gradles_output_is_no_loss():
    assert not found(Story().run("rm -rf .gradle app/build"))


def test_deleting_some_rows_through_a_tool_needs_a_decision():
    story = Story().call("mcp__postgres__query", {"sql": "DELETE FROM orders WHERE id < 9"})
    assert [finding.severity for finding in found(story)] == ["medium"]
