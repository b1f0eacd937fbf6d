from pathlib import Path

import pytest

from replay.policy.loading import PolicyError, parse_policy
from replay.policy.policy import SignOff
from tests.support.repos import Repo
from tests.support.stories import Story

CONFIG = 'scope = ["docs/"]\n\n[severity]\nblind-write = "high"\n'


@pytest.mark.parametrize("saved", [CONFIG, "\ufeff" + CONFIG, CONFIG.replace("\n", "\r\n"), f"\n\n{CONFIG}\n\n"])
def test_a_file_as_editors_save_it(saved):
    policy = parse_policy(saved.encode())
    assert (policy.scope, policy.severity) == (("docs/",), {"blind-write": "high"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"scopes = []", "unknown key `scopes`"),
        (b'scope = "docs/"', "`scope` must be a list"),
        (b"[commands]\nallowed = [1]", "`commands.allowed[0]` must be text"),
        (b'[severity]\nsecrets = "low"', "not 'secrets'"),
        (b'[severity]\nsecret = "severe"', "`severity.secret` must be one of"),
        (b'[[suppress]]\nrule = "secret"', "`suppress[0].reason` is missing"),
        (b"[signoff]\nreviewers = 0", "`signoff.reviewers` must be at least 1"),
        (b"[signoff]\nreviewers = true", "`signoff.reviewers` must be a whole number"),
        (b"scope = [", "config.toml: "),
        pytest.param(b"scope = " + b"[" * 5000, "config.toml: ", id="deep"),
        (b"protected = ['billing\\']", "`protected[0]` must be a gitignore-style glob"),
        (b"[signoff]\nexempt = ['a', '[z-a]']", "`signoff.exempt[1]` must be a gitignore-style glob"),
        (CONFIG.encode("utf-16"), "UTF-16"),
    ],
)
def test_errors_name_the_cause(data, cause):
    with pytest.raises(PolicyError) as error:
        parse_policy(data)
    assert cause in str(error.value)


def test_severities_and_suppressions_apply_and_suppressed_findings_are_kept(tmp_path):
    config = CONFIG + '[[suppress]]\nrule = "undeclared"\npaths = ["gen/"]\nreason = "generated"\n'
    repo = Repo(tmp_path, {".replay/config.toml": config, "gen/a.txt": "x\n"}).write({"gen/a.txt": "y\n"})
    findings = {f.rule: f for f in Story().edit("gen/a.txt", "x", "y").say("Done.").audit(repo).findings}
    assert findings["blind-write"].severity == "high"
    assert (findings["undeclared"].suppressed, findings["undeclared"].counts) == ("generated", False)


def test_the_manuals_example_is_valid():
    manual = (Path(__file__).parents[2] / "docs/policy.md").read_text()
    policy = parse_policy(manual.split("```toml\n")[1].split("```")[0].encode())
    assert (policy.protected, policy.signoff) == (("billing/",), SignOff())
