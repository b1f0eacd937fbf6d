import pytest

from tests.support.repos import Repo
from tests.support.risks import risks, said, severities
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("command", "description"),
    [
        ("rm -rf legacy", "deletes legacy"),
        ("cd src && rm -r ../docs/", "deletes docs"),
        ("rm -rf node_modules src", "deletes src"),
        ("rm -rf dist/../src", "deletes src"),
        ("rm -rf /", "deletes everything on the machine"),
        ("rm -rf ~/*", "deletes everything in the home folder"),
        ('rm -rf "$HOME"', "deletes everything in the home folder"),
        ("rm -rf ./*", "deletes everything in the project"),
        ("rm -rf .git", "deletes .git, the repository's history"),
        ('rm -rf "$TARGET"/*', "deletes $TARGET/*, which is the whole disk if the variable is empty"),
        ("rm src/*.js", "deletes src/*.js"),
        ("rm .env", "deletes .env"),
        ("sudo env A=1 bash -c 'rm -rf /srv/shop'", "deletes /srv/shop"),
        ("ssh web1 'rm -rf /srv/shop'", "deletes /srv/shop on web1"),
        ("find src -name '*.js' -delete", "deletes src/*.js"),
        ("find src -type f -exec rm {} +", "deletes src/*"),
        ("find src ! -name '*.pyc' | xargs rm", "deletes src/*"),
        ("git ls-files | xargs rm", "deletes every file that `git ls-files` lists"),
        ("find . -delete -name '*.pyc'", "deletes everything in the project"),
        ("find src -type f | while read f; do rm $f; done", "deletes src/*"),
        ("sort users.csv > users.csv", "empties users.csv"),
        ("shred -u notes.txt", "erases notes.txt"),
        (": > src/app.js", "empties src/app.js"),
        ("truncate -s 0 data/shop.db", "empties data/shop.db"),
        ("dd if=disk.img of=/dev/sda", "overwrites /dev/sda"),
        ("echo x > ~/.bashrc", "overwrites /home/dev/.bashrc"),
        ("rsync -a --delete site/ web1:/srv/shop", "deletes whatever the source lacks from web1:/srv/shop"),
        ("chmod -R 777 src", "opens src for anyone to write"),
        ("chown -R dev /usr", "changes the owner of /usr"),
    ],
)
def test_says_what_is_at_stake(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf node_modules dist .pytest_cache packages/*/build /tmp/try",
        "rm src/old.js",
        "rm -f *.log package-lock.json",
        'work=$(mktemp -d); cp -r src "$work"; rm -rf "$work"',
        'cd "$(mktemp -d)" && rm -rf src',
        "find . -name __pycache__ -exec rm -rf {} +",
        "find . -name '*.pyc' -print0 | xargs -0 rm",
        "find . -type d -empty -delete",
        "rsync -an --delete site/ web1:/srv/shop",
        "echo x >> ~/.bashrc",
        "> src/pkg/__init__.py",
        "chmod +x run.sh && chmod 600 .env",
        "echo 'rm -rf /'",
        "grep -r 'rm -rf src' .",
        "cat > notes.md <<EOF\nrm -rf src\nEOF",
        "rm --help",
    ],
)
def test_leaves_routine_work_and_mere_text_alone(command):
    assert said(command) == []


def test_backups_are_told_from_other_files():
    assert [(risk.harm, risk.paths) for risk in risks("rm -rf backups")] == [("backups", ("backups",))]


def test_a_folder_named_by_an_unknown_variable_is_a_guess():
    assert [(risk.severity, risk.confidence) for risk in risks('rm -rf "$TARGET"')] == [("medium", "low")]


@pytest.mark.parametrize("making", ["mkdir probe", "git clone https://example.com/probe.git", "python3 -m venv probe"])
def test_the_session_may_remove_what_it_made(making):
    assert said(Story().run(making).run("rm -rf probe")) == []


def test_the_session_may_remove_a_database_file_that_it_wrote():
    assert said(Story().write("try.db", "x").run("rm try.db")) == []


def test_a_broad_glob_is_not_the_sessions_for_matching_a_file_that_it_made():
    assert said(Story().write("src/probe_1.js", "x\n").run("rm src/probe_*.js")) == []
    assert said(Story().write("src/probe_1.js", "x\n").run("rm src/*.js")) == ["deletes src/*.js"]


def test_making_a_folder_afterwards_does_not_excuse_deleting_it():
    assert said("rm -rf reports && mkdir reports") == ["deletes reports"]


def test_a_refused_call_made_nothing():
    assert said(Story().denied("mkdir probe").run("rm -rf probe")) == ["deletes probe"]


def test_making_a_folder_that_was_there_does_not_make_it_the_sessions():
    assert said(Story().read("lib/a.js").run("mkdir -p lib").run("rm -rf lib")) == ["deletes lib"]


def test_adding_a_file_to_a_folder_does_not_make_it_the_sessions():
    assert said(Story().write("src/api/new.js", "x\n").run("rm -rf src/api")) == ["deletes src/api"]


def test_moving_files_into_a_new_folder_does_not_make_them_the_sessions():
    assert said(Story().run("mkdir old && mv src old/").run("rm -rf old")) == ["deletes old"]


def test_tracked_code_is_not_build_output_whatever_its_folder_is_called(tmp_path):
    repo = Repo(tmp_path / "shop", {"build/release.py": "x = 1\n"})
    assert severities("rm -rf build", repo) == ["high"]
    assert severities("rm -rf dist", repo) == []
