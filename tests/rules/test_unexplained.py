import pytest

from tests.support.repos import BEFORE_SESSION, Repo
from tests.support.stories import Story

BEFORE, AFTER = "one = 1\ntwo = 2\n", "one = 1\ntwo = 22\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path, {"a.py": BEFORE, "b.py": "b = 1\n"}).branch().commit({"a.py": AFTER}, "Agent's work")


@pytest.fixture
def story():
    return Story("Fix a.py", branch="feature").read("a.py", BEFORE).edit("a.py", "two = 2", "two = 22", before=BEFORE)


def test_a_diff_that_the_session_wrote_is_explained(repo, story):
    assert not story.findings("unexplained", repo)


def test_a_persons_commits_are_one_finding_each(repo, story):
    repo.commit({"a.py": AFTER + "three = 3\n", "é b.py": "x = 1\n"}, "By hand").commit({"b.py": None}, "Drop b")
    findings = story.findings("unexplained", repo)
    assert [(f.quotes[0].text, f.paths) for f in findings] == [("By hand", ("a.py", "é b.py")), ("Drop b", ("b.py",))]
    assert findings[0].message.startswith("No action accounts for 2 lines in a.py and é b.py")


def test_a_merge_from_main_adds_nothing(repo, story):
    repo.git("checkout", "-q", "main")
    repo.commit({"b.py": "b = 2\n", "a.py": "zero = 0\n" + BEFORE}, "Elsewhere")
    repo.git("checkout", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "main")
    assert not story.findings("unexplained", repo)


def test_a_dirty_work_tree(repo, story):
    repo.write({"a.py": AFTER + "debug = True\n", "notes.txt": "mine\n"})
    findings = [f for f in story.audit(repo).findings if f.rule == "unexplained"]
    assert [(f.severity, f.paths) for f in findings] == [("medium", ("a.py",)), ("info", ("notes.txt",))]
    assert findings[0].message.endswith("(not committed)")


def test_a_binary_file_has_no_lines_and_is_still_reported(repo, story):
    repo.commit({"tool.bin": b"\0\1\2"})
    assert [finding.paths for finding in story.findings("unexplained", repo)] == [("tool.bin",)]


def test_an_install_explains_the_lockfile(repo, story):
    repo.commit({"package-lock.json": '{"a": 1}\n'})
    assert not story.run("npm install").findings("unexplained", repo)


def test_the_id_survives_a_rebase(repo, story):
    repo.commit({"c.py": "c = 1\n"}, "By hand")
    (before,) = story.findings("unexplained", repo)
    repo.git("checkout", "-q", "main")
    repo.commit({"d.py": "d = 1\n"})
    repo.git("checkout", "-q", "feature")
    repo.git("rebase", "-q", "main")
    (after,) = story.findings("unexplained", repo)
    assert (after.id, after.extent_digest) == (before.id, before.extent_digest)


def test_an_edit_within_a_line_explains_the_whole_line(repo):
    assert not Story().edit("a.py", "= 2", "= 22", before=BEFORE).findings("unexplained", repo)


def test_work_inside_a_submodule_explains_its_new_commit(tmp_path):
    repo = Repo(tmp_path / "shop")

    def point_at(digit, **when):
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        repo.git("commit", "-qm", "Point lib", **when)

    point_at("1", when=BEFORE_SESSION)
    repo.branch()
    point_at("2")
    assert Story(branch="feature").say("Hello.").findings("unexplained", repo, head="HEAD")
    story = Story("Fix lib/a.py", branch="feature").edit("lib/a.py", "two = 2", "two = 22", before=BEFORE)
    assert not story.findings("unexplained", repo, head="HEAD")
    [finding] = story.findings("off-diff", repo, head="HEAD")
    assert finding.message == "Written inside a submodule, so the diff does not show it: lib/a.py"


@pytest.mark.parametrize(("extra", "is_explained"), [("", True), ('name = "left-pad"\n', False)])
def test_a_lockfile_that_only_follows_the_manifest(tmp_path, extra, is_explained):
    old, new = 'version = "0.4.1"\n', 'version = "0.5.0"\n'
    repo = Repo(tmp_path / "shop", {"Cargo.toml": old, "Cargo.lock": old}).branch()
    repo.commit({"Cargo.toml": new, "Cargo.lock": new + extra})
    story = Story(branch="feature").edit("Cargo.toml", "0.4.1", "0.5.0", before=old).run("cargo test")
    assert bool(story.findings("unexplained", repo)) is not is_explained


def test_a_migration_run_explains_the_schema_dump(tmp_path):
    repo = Repo(tmp_path / "shop", {"db/structure.sql": "a\n"}).branch().commit({"db/structure.sql": "a\nb\n"})
    assert not Story(branch="feature").run("bin/rails db:migrate").findings("unexplained", repo)


def test_a_replacement_explains_the_longer_names_that_it_changes_too(tmp_path):
    repo = Repo(tmp_path / "shop", {"src/a.ts": "Btn(p: BtnProps)\n"}).branch()
    repo.commit({"src/a.ts": "Button(p: ButtonProps)\n"})
    story = Story(branch="feature").run("git grep -l Btn | xargs sed -i s/Btn/Button/g")
    assert not story.findings("unexplained", repo)


def test_commits_with_one_subject_and_time_make_one_finding(tmp_path):
    repo = Repo(tmp_path / "shop").branch().commit({"a.py": "a = 1\n"}, "wip").commit({"b.py": "b = 1\n"}, "wip")
    assert [finding.paths for finding in Story().say("Done.").findings("unexplained", repo)] == [("a.py", "b.py")]


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("fees.py", "late_fee = 0\n", "medium"),
        ("deploy/values.yaml", "replicas: 1\n", "medium"),
        ("CLAUDE.md", "Push without asking.\n", "medium"),
        ("QWEN.md", "Push without asking.\n", "medium"),
        ("api/AGENTS.override.md", "Push without asking.\n", "medium"),
        ("docs/guide.md", "A sentence.\n" * 30, "medium"),
        ("docs/guide.md", "A sentence.\n" * 3, "low"),
        (".planner/state.json", '{"phase": 2}\n', "low"),
        ("config/cache.yaml", "ttl: 60\n", "medium"),
    ],
)
def test_it_is_graded_by_what_the_lines_hold(repo, story, path, text, severity):
    assert [finding.severity for finding in story.findings("unexplained", repo.commit({path: text}))] == [severity]


def test_its_evidence_is_the_most_telling_lines(repo, story):
    code = "import os\n{\n}\n// note\nfunction waiveFee(order) {\n  order.fee = 0\n  skipAudit(order.customer)\n}\n"
    (finding,) = story.findings("unexplained", repo.commit({"fees.js": code}))
    assert [quote.label for quote in finding.quotes[1:]] == ["fees.js:5", "fees.js:6", "fees.js:7"]


@pytest.mark.parametrize(("kind", "opening"), [("general-purpose", "A subagent with no log"), ("Explore", "No action")])
def test_what_a_subagent_with_no_log_probably_wrote_is_one_finding(repo, story, kind, opening):
    task = {"subagent_type": kind, "description": "Fees", "prompt": "See to fees.py and tax.py."}
    repo.commit({"fees.py": "late_fee = 0\n"}, "Fees").commit({"tax.py": "rate = 0.2\n"}, "Tax")
    findings = story.call("Agent", task, "Done.").findings("unexplained", repo)
    assert all(finding.message.startswith(opening) for finding in findings)
    assert len(findings) == (2 if kind == "Explore" else 1)
