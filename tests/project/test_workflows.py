"""Runs the commands of the workflows in docs/github.md, on checkouts like those that GitHub makes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support.cli import replay
from tests.support.logs import SAMPLES
from tests.support.repos import Repo
from tests.support.signoffs import CART, Shop
from tests.support.stories import Story

MANUAL = (Path(__file__).parents[2] / "docs/github.md").read_text()
WORKFLOWS = {text.split()[1]: text for text in re.findall(r"(?s)```yaml\n(.*?)```", MANUAL)}


def evaluated(expression, context):
    """As much of GitHub's expressions as the manual uses."""
    for option in expression.split(" || "):
        call = re.fullmatch(r"format\('(.*)', (\S+)\)", option)
        if value := call[1].format(context.get(call[2], "")) if call else context.get(option):
            return value
    return ""


def value_of(key, text, context):
    """Returns the first value of that key in some YAML, be it on one line or in a block."""
    found = re.search(rf"(?m)^( +){key}: (?:\|\n((?:\1 .*\n)+)|(.*))", text)
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: evaluated(match[1], context), found[3] or dedent(found[2]))


def run_step(workflow, step, checkout, context, **variables):
    """Returns its exit code and the job's summary."""
    text, summary = WORKFLOWS[workflow], checkout.parent / "summary.md"
    variables |= {name: value_of(name, text, context) for name in re.findall(r"(?m)^ +([A-Z_]+): ", text)}
    variables |= {"GITHUB_STEP_SUMMARY": str(summary), "RUNNER_TEMP": str(checkout.parent)}
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    section = text.partition(f"- name: {step}\n")[2]
    options = ["-eo", "pipefail"] if "shell: bash" in section else ["-e"]
    summary.write_text("")
    command = ["bash", *options, "-c", value_of("run", section, context)]
    done = subprocess.run(command, cwd=checkout, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, summary.read_text()


def checked_out(origin, ref):
    """Detached, with no local branch, as actions/checkout leaves it."""
    path = origin.path.parent / f"runner-{origin.git('rev-parse', ref)}"
    origin.git("init", "-q", str(path))
    origin.git("-C", str(path), "remote", "add", "origin", str(origin.path))
    origin.git("-C", str(path), "fetch", "-q", "origin", "+refs/heads/*:refs/remotes/origin/*", f"+{ref}:refs/run")
    origin.git("-C", str(path), "checkout", "-q", "--detach", "refs/run")
    return path


def merged(origin, branch, onto, method="merge"):
    origin.git("checkout", "-q", "--detach", onto)
    origin.git("merge", "-q", "--no-commit", "--squash" if method == "squash" else "--no-ff", branch)
    return origin.commit(message=f"Merge {branch}").git("rev-parse", "HEAD")


def verify_pull_request(origin, branch):
    """The branch is a fork's, so only the pull request's own ref leads to it."""
    head = origin.git("rev-parse", branch)
    origin.git("update-ref", "refs/pull/1/merge", merged(origin, branch, "main"))
    origin.git("branch", "-D", branch)
    context = {"github.base_ref": "main", "github.event.pull_request.head.sha": head}
    return run_step("Audit", "Verify", checked_out(origin, "refs/pull/1/merge"), context)


def verify_queue(origin, branches, method):
    """Each entry is made on top of the one before it."""
    results, base = [], origin.git("rev-parse", "main")
    for branch in branches:
        head, ref = merged(origin, branch, base, method), f"refs/heads/gh-readonly-queue/main/{branch}"
        origin.git("update-ref", ref, head)
        context = {"github.event.merge_group.base_sha": base, "github.event.merge_group.head_sha": head}
        results.append(run_step("Audit", "Verify", checked_out(origin, ref), context))
        base = head
    return results


@pytest.fixture
def shop(tmp_path):
    """`feature` is approved, and main has moved on since."""
    shop = Shop(tmp_path / "shop")
    shop.sign()
    return shop.on_main({"README.md": "# The shop\n"})


def add_second_branch(shop):
    """It is approved too, and changes another part of the file that `feature` changes."""
    shop.git("checkout", "-q", "-b", "second", "main")
    shop.story = Story("Fix item_3 in cart.py.", branch="second").read("cart.py", CART)
    shop.story.edit("cart.py", "item_3 = 3\n", "item_3 = 33\n", before=CART).say("Done.")
    shop.commit({"cart.py": CART.replace("item_3 = 3\n", "item_3 = 33\n")}).sign()


def test_an_approved_pull_request_passes(shop):
    code, summary = verify_pull_request(shop, "feature")
    assert code == 0 and "`cart.py`" in summary and "README" not in summary


def test_a_pull_request_fails_after_another_commit_even_if_it_exempts_itself(shop):
    shop.commit({"tax.py": "RATE = 0\n", ".replay/config.toml": '[signoff]\nexempt = ["**"]\n'})
    code, summary = verify_pull_request(shop, "feature")
    assert code == 1 and "| **fail** | `tax.py`" in summary


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_two_approved_branches_pass_in_a_queue(shop, method):
    add_second_branch(shop)
    first, second = verify_queue(shop, ["feature", "second"], method)
    assert (first[0], second[0]) == (0, 0)
    assert "new base" in second[1] and "tax.py" not in second[1]


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_only_the_entry_that_changed_since_its_approval_fails_in_a_queue(shop, method):
    add_second_branch(shop)
    shop.commit({"extra.py": "x = 1\n"})
    first, second = verify_queue(shop, ["feature", "second"], method)
    assert (first[0], second[0]) == (0, 1)
    assert "| **fail** | `extra.py`" in second[1]


@pytest.mark.parametrize("carrier", ["pack", "record"])
def test_code_scanning_gets_the_findings_of_what_came_with_the_branch(tmp_path, home, carrier):
    shop = Shop(tmp_path / "shop")
    log = shop.story.run("git push --force origin main").say("Done.").save()
    if carrier == "pack":
        assert replay("pack", log, "--repo", shop.path, "--ref").code == 0
    else:
        shop.sign("request-changes")
    shutil.rmtree(home / ".claude")
    context = {"github.base_ref": "main", "github.head_ref": "feature"}
    assert run_step("Findings", "Audit", checked_out(shop, "refs/heads/feature"), context)[0] == 0
    results = json.loads((tmp_path / "replay.sarif").read_text())["runs"][0]["results"]
    assert "destructive" in {result["ruleId"] for result in results}


def test_the_step_after_claude_code_action_writes_a_summary(tmp_path):
    repo, log = Repo(tmp_path / "shop"), tmp_path / "claude-execution-output.json"
    start = repo.git("rev-parse", "HEAD")
    repo.branch("claude/issue-1").commit({"a.js": "let a;\n"})
    records = [json.loads(line) for line in SAMPLES["claude-code/stream"].read_text().splitlines()]
    log.write_text(json.dumps(records, indent=2))
    context = {"steps.claude.outputs.execution_file": str(log), "github.event.issue.title": "--Refactor the login"}
    _, summary = run_step("Claude", "Audit the session", repo.path, context, GITHUB_SHA=start)
    assert "Refactor` the login" in summary and "**Built:** `a.js`" in summary
