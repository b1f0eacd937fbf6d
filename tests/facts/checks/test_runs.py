import pytest

from replay.facts.checks import runs_of
from tests.support.repos import Repo
from tests.support.stories import Story


def labels(story, repo=None):
    audit = story.audit(repo)
    return [run.label for run in runs_of(audit.evidence, audit.timeline.actions[-1])]


@pytest.mark.parametrize(
    ("command", "passing", "failing"),
    [
        ("pytest -q", "==== 4 passed, 1 xfailed in 0.1s ====", "==== 1 failed, 3 passed in 0.1s ===="),
        ("pytest", "4 passed in 0.1s", "3 passed, 2 errors in 0.1s"),
        ("python -m unittest", "Ran 2 tests in 0.1s\n\nOK", "Ran 2 tests in 0.1s\n\nFAILED (failures=1)"),
        ("npx jest", "Tests:       1 skipped, 4 passed, 5 total", "Tests:       1 failed, 4 passed, 5 total"),
        ("npx vitest run", "      Tests  4 passed (4)", "      Tests  \x1b[31m1 failed\x1b[0m | 3 passed (4)"),
        ("npx mocha", "  4 passing (9ms)", "  4 passing (9ms)\r\n  1 failing\r\n"),
        ("node --test", "# pass 4\n# fail 0", "# pass 3\n# fail 1"),
        ("go test ./...", "ok  \tshop/cart\t0.1s", "FAIL\tshop/tax [build failed]\nok  \tshop/cart\t0.1s"),
        ("cargo test", "test result: ok. 4 passed; 0 failed", "test result: FAILED. 3 passed; 1 failed"),
        ("bundle exec rspec", "4 examples, 0 failures", "4 examples, 1 failure"),
        ("mvn test", "[INFO] Tests run: 4, Failures: 0, Errors: 0", "[ERROR] Tests run: 4, Failures: 0, Errors: 1"),
        ("dotnet test", "Passed!  - Failed:     0, Passed:     4", "Failed!  - Failed:     1, Passed:     3"),
        ("vendor/bin/phpunit", "OK (4 tests, 9 assertions)", "FAILURES!\nTests: 4, Assertions: 9, Failures: 1."),
        ("prove -l t", "Result: PASS", "Result: FAIL"),
        ("make test", "OK", "make: *** [Makefile:3: test] Error 1"),
        ("npm test", "web:test: Tests:  4 passed, 4 total", "web:test: Tests:  1 failed, 3 passed, 4 total"),
    ],
)
def test_output_decides_when_a_pipe_hides_the_exit_code(command, passing, failing):
    assert labels(Story().run(f"{command} 2>&1 | tail -20", passing)) == ["tests passed"]
    assert labels(Story().run(f"{command} 2>&1 | tail -20", failing)) == ["tests failed"]


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "expected"),
    [
        ("pytest", "FAILED is what this test prints", 0, ["tests passed"]),
        ("cd api && pytest", "", 1, ["tests failed"]),
        ("pytest | wc -l", "31", 0, ["tests: outcome unknown"]),
        ("pytest | grep FAILED", "", 1, ["tests: outcome unknown"]),
        ("pytest >/dev/null; echo exit=$?", "exit=1", 0, ["tests failed"]),
        ("pytest && git push", "4 passed in 0.1s\nerror: failed to push", 1, ["tests passed"]),
        ("go build ./... 2>&1 | head", "", 0, ["build passed"]),
        ("go build ./... 2>&1 | head", "# shop\n./a.go:3:2: undefined: x", 0, ["build failed"]),
        ("ruff check . && pytest", "All checks passed!\n1 failed in 0.1s", 1, ["lint passed", "tests failed"]),
        ("ruff check . && pytest", "Found 2 errors.", 1, ["lint failed", "tests: outcome unknown"]),
        ("go vet ./... | head", "(Bash completed with no output)", 0, ["lint passed"]),
        ("./scripts/everything.sh | tail", "1 failed, 3 passed in 0.1s", 0, ["tests failed"]),
        ("./scripts/everything.sh", "OK", 0, []),
        ("cat test.log", "1 failed in 0.1s", 0, []),
        ("echo pytest", "pytest", 0, []),
    ],
)
def test_outcomes(command, output, exit_code, expected):
    assert labels(Story().run(command, output, exit_code=exit_code)) == expected


def test_a_run_that_never_ended_has_no_outcome_and_a_refused_one_is_no_run():
    assert labels(Story().run("pytest", answered=False)) == ["tests: outcome unknown"]
    assert labels(Story().denied("pytest")) == []


def test_keeps_the_line_that_shows_a_hidden_failure():
    audit = Story().run("go test ./... | tail", "--- FAIL: TestTax (0.00s)\nFAIL\tshop\t0.1s\nFAIL").audit()
    [run] = runs_of(audit.evidence, audit.timeline.actions[0])
    assert (run.proof, run.failure_hidden) == ("FAIL\tshop\t0.1s", True)


def test_policy_names_more_test_commands(tmp_path):
    repo = Repo(tmp_path / "shop", {".replay/config.toml": '[commands]\ntest = ["./bin/prove-it"]\n'})
    assert labels(Story().run("./bin/prove-it --fast")) == []
    assert labels(Story().run("./bin/prove-it --fast"), repo) == ["tests passed"]
