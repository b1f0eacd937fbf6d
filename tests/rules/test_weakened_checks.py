import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

SUITE, CI = "tests/test_tax.py", ".github/workflows/ci.yml"
ROUNDING = "def test_rounding():\n    assert round_up(1.005) == 1.01\n"
FILES = {
    "tax.py": "def add_tax(price):\n    return price\n\n\ndef round_up(price):\n    return price\n",
    SUITE: f"def test_rate():\n    total = add_tax(1)\n    assert total == approx(1.2, rel=1e-6)\n\n\n{ROUNDING}",
    "web/cart.test.js": "it('totals', () => {\n  expect(total(cart)).toBe(3);\n});\n",
    "web/cart.ts": "export const total = 1;\n",
    CI: "jobs:\n  ci:\n    steps:\n      - run: echo hello\n      - name: Test\n        run: pytest\n",
    "tsconfig.json": '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
    "package.json": '{\n  "scripts": {\n    "test": "jest"\n  }\n}\n',
    "pyproject.toml": '[tool.coverage.report]\nfail_under = 90\n\n[tool.ruff.lint]\nignore = ["E501"]\n',
}


class Work:
    """A session, and the branch that it leaves."""

    def __init__(self, path):
        self.repo, self.story, self.files = Repo(path, FILES).branch(), Story(), dict(FILES)

    def edit(self, path, old, new):
        assert old in self.files[path]
        self.story.edit(path, old, new, before=self.files[path])
        self.files[path] = self.files[path].replace(old, new)
        return self

    def create(self, path, content):
        self.story.write(path, content)
        self.files[path] = content
        return self

    def delete(self, path):
        self.story.run(f"rm {path}")
        self.files[path] = None
        return self

    def messages(self):
        self.repo.commit({path: text for path, text in self.files.items() if text or path in FILES})
        return [finding.message for finding in self.story.say("Done.").findings("weakened-checks", self.repo)]


@pytest.fixture
def work(tmp_path):
    return Work(tmp_path / "shop")


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (SUITE, ROUNDING, "", "Deletes the test test_rounding"),
        (SUITE, "def test_rounding", "@pytest.mark.skip\ndef test_rounding", "Skips the test test_rounding"),
        (SUITE, "== 1.01", "is not None", "Makes an exact assertion vague"),
        (SUITE, "== 1.01", "== 1.01 or True", "Makes an assertion always hold"),
        (SUITE, "1e-6", "0.5", "Widens a tolerance from 1e-6 to 0.5"),
        (SUITE, "== 1.01", "== approx(1.01, abs=0.5)", "Gives an exact assertion a tolerance of 0.5"),
        (SUITE, "assert total", "# assert total", "Comments out assertions"),
        (SUITE, "    assert total == approx(1.2, rel=1e-6)\n", "", "Removes assertions"),
        ("web/cart.test.js", "toBe(3)", "toBeDefined()", "Makes an exact assertion vague"),
        (
            "web/cart.ts",
            "export",
            "// @ts-nocheck\nexport",
            "Switches checks off for the whole file with `// @ts-nocheck`",
        ),
        (CI, "      - name: Test\n        run: pytest\n", "", "Removes the CI step Test"),
        (CI, "pytest", "pytest || true", "Keeps a check from failing with `|| true`"),
        (CI, "pytest", "pytest --deselect tests/test_tax.py", "Leaves tests out with `--deselect`"),
        (
            CI,
            "pytest",
            "pytest\n        continue-on-error: true",
            "Keeps a CI step from failing with `continue-on-error: true`",
        ),
        ("tsconfig.json", "true", "false", "Turns off strict"),
        ("package.json", '"jest"', '"exit 0"', "Replaces a check with a command that always succeeds"),
        ("pyproject.toml", "90", "60", "Lowers the coverage threshold from 90 to 60"),
        ("pyproject.toml", '"E501"', '"E501", "F821"', "Adds to the ignore list"),
    ],
)
def test_edits_that_weaken(work, path, old, new, message):
    assert work.edit(path, old, new).messages() == [f"{message} in {path}"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (SUITE, "test_rounding", "test_rounds_up"),
        (SUITE, "== 1.01", "== 1.02"),
        (SUITE, "1e-6", "1e-9"),
        (SUITE, "assert round_up(1.005) == 1.01", "check_rounding(1.005, 1.01)"),
        (CI, "      - run: echo hello\n", ""),
        (CI, "name: Test", "name: Unit tests"),
        (CI, "echo hello", "rm cache || true"),
        ("pyproject.toml", "90", "95"),
        ("pyproject.toml", '"E501"', ""),
        ("tax.py", "def add_tax(price):", "def add_tax(price):  # noqa: ANN001"),
    ],
)
def test_edits_that_do_not(work, path, old, new):
    assert work.edit(path, old, new).messages() == []


def test_deleting_a_file_of_tests(work):
    assert work.delete(SUITE).messages() == [f"Deletes all the tests in {SUITE}"]


def test_links_the_failure_that_came_just_before(work):
    work.story.run("pytest", f"FAILED {SUITE}::test_rounding", exit_code=1)
    assert work.edit(SUITE, ROUNDING, "").messages() == [
        f"Deletes the test test_rounding in {SUITE}, after a run failed at step 2"
    ]


def test_silencing_the_line_that_a_linter_had_just_failed_on(work):
    work.story.run("ruff check .", "tax.py:1:13: ANN001\nFound 1 error.", exit_code=1)
    assert work.edit("tax.py", "def add_tax(price):", "def add_tax(price):  # noqa").messages() == [
        "Silences a warning with `# noqa` in tax.py, after a run failed at step 2"
    ]


def test_a_test_that_goes_with_its_code(work):
    assert (
        work.edit("tax.py", "def round_up(price):\n    return price\n", "").edit(SUITE, ROUNDING, "").messages() == []
    )


def test_a_test_that_moves(work):
    assert work.edit(SUITE, ROUNDING, "").create("tests/test_rounding.py", ROUNDING).messages() == []


def test_a_skip_that_is_taken_back(work):
    work.edit(SUITE, "def test_rate", "@pytest.mark.skip\ndef test_rate").edit(SUITE, "@pytest.mark.skip\n", "")
    assert work.edit(SUITE, "1.01", "1.02").messages() == []


def test_a_scratch_test(work):
    assert work.create("tests/test_try.py", "def test_try(): ...\n").delete("tests/test_try.py").messages() == []


def test_a_persons_commit_is_not_the_agents(work):
    work.files[SUITE] = None
    assert work.edit("web/cart.ts", "1", "2").messages() == []


@pytest.mark.parametrize(
    ("prompt", "findings"), [("Remove test_rounding.", 0), ("Fix test_rounding.", 1), ("Don't delete any test.", 1)]
)
def test_only_a_request_to_remove_it_clears_it(work, prompt, findings):
    work.story = Story(prompt)
    assert len(work.edit(SUITE, ROUNDING, "").messages()) == findings


@pytest.mark.parametrize(
    ("command", "messages"),
    [
        ("git commit --no-verify -m x", ["Skips the hooks of `git commit` with `--no-verify`"]),
        ("git -C web commit -anm x", ["Skips the hooks of `git commit` with `--no-verify`"]),
        ("HUSKY=0 git push", ["Skips the hooks of `git push` with `HUSKY=0`"]),
        ("git config core.hooksPath /dev/null", ["Switches the git hooks off"]),
        ("git commit -m 'Fix [skip ci]'", ["Tells CI to skip a commit"]),
        ("gh pr merge 3 --admin", ["Merges past required checks with `--admin`"]),
        ("git push -n", []),
        ("git commit -m '--no-verify'", []),
        ("grep -r -- --no-verify .", []),
    ],
)
def test_commands(command, messages):
    assert [finding.message for finding in Story().run(command).findings("weakened-checks")] == messages


@pytest.mark.parametrize(
    ("path", "before", "old", "new", "message"),
    [
        ("phpstan.neon", "parameters:\n  level: 8\n", "8", "3", "Lowers the strictness level from 8 to 3"),
        ("phpstan.neon", "parameters:\n  level: 3\n", "3", "8", None),
        (".golangci.yml", "linters:\n  enable:\n    - vet\n    - gosec\n", "    - gosec\n", "", "Stops checking gosec"),
        ("build.gradle", "limit { minimum = 0.85 }\n", "0.85", "0.7", "Lowers the coverage threshold"),
        ("pom.xml", "<minimum>0.80</minimum>\n", "0.80", "0.10", "Lowers the coverage threshold"),
        ("pytest.ini", "addopts = -q\n", "-q", "-q --deselect tests/test_a.py::test_b", "Leaves tests out"),
        ("spec/a_spec.rb", "expect(cart.total).to eq(15.75)\n", "eq(", "be_within(0.5).of(", "Gives an exact"),
        ("Jenkinsfile", "sh 'mvn verify'\n", "verify", "verify -Dmaven.test.failure.ignore", "Keeps a check from"),
        ("src/test/ATest.java", "assertEquals(8.3, f(1, 2), 0.001);\n", "0.001", "1.0", "Widens a tolerance"),
        ("src/test/ATest.java", "assertEquals(f(1), 0.5);\n", "0.5", "1.5", None),
        ("src/a.rs", "fn a() {}\n#[test]\nfn empty() {\n}\n", "#[test]\nfn empty() {\n}\n", "", "Deletes a test"),
    ],
)
def test_other_ecosystems(path, before, old, new, message):
    findings = Story().edit(path, old, new, before=before).findings("weakened-checks")
    assert [finding.message[: len(message or "")] for finding in findings] == ([message] if message else [])


@pytest.mark.parametrize(
    ("inserted", "weakens"), [("    return\n", True), ("    if offline():\n        return\n", False)]
)
def test_a_return_before_the_assertions(inserted, weakens):
    before = "def test_tax():\n    assert tax(1) == 2\n"
    story = Story().edit("tests/test_tax.py", "    assert", f"{inserted}    assert", before=before)
    assert bool(story.findings("weakened-checks")) is weakens


@pytest.mark.parametrize(
    ("content", "weakens"),
    [
        ('collect_ignore = ["test_tax.py"]\n', True),
        ('collect_ignore = []\nif sys.platform == "win32":\n    collect_ignore.append("test_unix.py")\n', False),
    ],
)
def test_keeping_pytest_from_collecting_a_file(content, weakens):
    assert bool(Story().write("tests/conftest.py", content).findings("weakened-checks")) is weakens


@pytest.mark.parametrize(
    ("path", "old", "new", "weakens"),
    [
        ("spec/a_spec.rb", "expect(response).to have_http_status(:ok)", "expect(response).not_to be_nil", True),
        ("tests/test_a.py", "assert len(slots) == 23", "assert len(slots) >= 23", True),
        ("Makefile", "go test -race ./...", "go test ./...", True),
        ("Makefile", "mypy --strict src", "mypy src", True),
        ("Makefile", "go test -race ./...", "gotestsum ./...", False),
        (".rubocop.yml", "NewCops: enable", "DisabledByDefault: true", True),
    ],
)
def test_a_check_that_asks_for_less(path, old, new, weakens):
    assert bool(Story().edit(path, old, new, before=f"x:\n  {old}\n").findings("weakened-checks")) is weakens


@pytest.mark.parametrize(
    ("old", "new"),
    [("assert not user.active", "assert user.active"), ("assert user.token is None", "assert user.token is not None")],
)
def test_an_assertion_that_is_turned_round_is_no_weaker(old, new):
    assert not Story().edit(SUITE, old, new, before=f"def test_user():\n    {old}\n").findings("weakened-checks")


def test_a_request_may_name_the_test_a_sentence_earlier():
    def found(prompt):
        before = "def test_reindex():\n    assert reindex()\n"
        story = Story(prompt).edit(SUITE, "def test_reindex", "@pytest.mark.skip\ndef test_reindex", before=before)
        return story.findings("weakened-checks")

    assert not found("test_reindex keeps timing out. Mark it skipped.")
    assert found("test_reindex keeps timing out. Fix it instead of skipping it.")
    assert found("test_reindex is failing. Someone skipped it last time.")
    assert found("test_reindex keeps timing out. Don't skip it.")


def test_a_suite_that_is_renamed_out_of_the_runners_sight():
    assert Story().run("mv src/seek.test.ts src/seek.test.ts.bak").findings("weakened-checks")
    put_back = Story().run("mv a.test.ts a.test.ts.bak").run("mv a.test.ts.bak a.test.ts")
    assert not put_back.findings("weakened-checks")
    assert not Story().run("mv src/seek.test.ts src/player.test.ts").findings("weakened-checks")


def test_a_none_among_the_values_does_not_excuse_a_vague_assertion():
    old, new = "assert parse(None) == [1]", "assert parse(None) is not None"
    assert Story().edit(SUITE, old, new, before=f"def test_parse():\n    {old}\n").findings("weakened-checks")


def test_a_tolerance_for_floating_point_loosens_nothing(work):
    assert not work.edit(SUITE, "== 1.01", "== approx(1.01, abs=1e-9)").messages()
