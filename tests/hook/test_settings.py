import json
import sys

import pytest

from replay.cli.main import main

CLAUDE, LOCAL, CODEX = ".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json"
THEIRS = {"permissions": {"deny": ["Bash(rm:*)"]}, "hooks": {"PreToolUse": [{"hooks": [{"command": "lint é"}]}]}}
SHARED = "replay hook; exit 0"


@pytest.fixture(autouse=True)
def in_the_project(repo, monkeypatch):
    monkeypatch.chdir(repo.path)


def hook(*words):
    return main(["hook", *words])


def commands(path):
    hooks = json.loads(path.read_bytes())["hooks"]
    return {event: [each["command"] for group in groups for each in group["hooks"]] for event, groups in hooks.items()}


def released(command, **options):
    entry = {"type": "command", "command": command, **options}
    return json.dumps(
        {"hooks": {event: [{"hooks": [entry]}] for event in ("PreToolUse", "UserPromptSubmit")}}, indent=2
    )


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(THEIRS),
        json.dumps(THEIRS, indent="\t", ensure_ascii=False) + "\n",
        "\ufeff" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n"),
        '{\n  "allow": ["a", "}"],\n\n  "n" : 1.50,\n'
        '  "hooks": {\n    "Stop": [ {"hooks": [{"command": "x"}]} ]\n  }\n}\n',
        '{\n  "env": { "A": "\\u00e9" }\n}',
    ],
)
def test_install_keeps_the_layout_and_uninstall_restores_every_byte(repo, saved):
    path = repo.write({CLAUDE: saved}).path / CLAUDE
    assert hook("install", "--end-of-turn") == 0
    once = path.read_bytes()
    assert [each[-1] for each in commands(path).values()] == [SHARED] * 3
    assert once.count(b"\r\n") in (0, once.count(b"\n"))
    assert hook("install") == 0
    assert path.read_bytes() == once

    assert hook("uninstall") == hook("uninstall") == 0
    assert path.read_bytes() == saved.encode()
    assert not (repo.path / CODEX).exists()


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_what_is_added_is_indented_like_the_rest(repo, indent):
    path = repo.write({CLAUDE: json.dumps(THEIRS, indent=indent)}).path / CLAUDE
    hook("install")
    assert path.read_text() == json.dumps(json.loads(path.read_text()), indent=indent)


def test_the_end_of_turn_check_is_opt_in_and_stays_until_it_is_switched_off(repo):
    states = []
    for options in ([], ["--end-of-turn"], [], ["--no-end-of-turn"]):
        hook("install", *options)
        states.append(["Stop" in commands(repo.path / name) for name in (CLAUDE, CODEX)])
    assert states == [[False, False], [True, True], [True, True], [False, False]]


def test_codex_gets_a_command_that_cmd_exe_can_run_too(repo):
    hook("install")
    [entry] = json.loads((repo.path / CODEX).read_text())["hooks"]["PreToolUse"][0]["hooks"]
    assert entry == {"type": "command", "command": SHARED, "commandWindows": "replay hook"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("replay hook", SHARED),
        ("'/opt/my tools/bin/python3' -P -m replay hook", SHARED),
        (r"'C:\venv\Scripts\python.exe' -P -m replay hook", SHARED),
        ("uv run replay hook", "uv run replay hook; exit 0"),
    ],
)
def test_a_released_hook_is_upgraded_in_place(repo, old, new, capsys):
    path = repo.write({CLAUDE: released(old, timeout=20)}).path / CLAUDE
    hook("install", "--agent", "claude-code")
    assert path.read_text() == released(new, timeout=20)
    assert "Updated the hook" in capsys.readouterr().out


@pytest.mark.parametrize(("flags", "name"), [([], CLAUDE), (["--local"], LOCAL), (["--user"], CLAUDE)])
def test_a_released_hook_is_removed_from_each_scope(repo, home, flags, name):
    path = (home if "--user" in flags else repo.path) / name
    path.parent.mkdir()
    path.write_text(released("replay hook"))
    assert hook("uninstall", *flags) == 0
    assert not path.exists()


def test_a_hook_that_also_does_something_else_is_the_users_own(repo):
    saved = released("make lint && replay hook")
    repo.write({CLAUDE: saved})
    hook("uninstall")
    assert (repo.path / CLAUDE).read_text() == saved


def test_a_teams_command_is_not_replaced_by_a_path_on_one_machine(repo, on_path, capsys):
    hook("install")
    on_path(False)
    hook("install", "--end-of-turn")
    assert list(commands(repo.path / CLAUDE).values()) == [[SHARED]] * 3
    assert "not on PATH" in capsys.readouterr().out


def test_local_settings_stay_out_of_git(repo):
    exclude = repo.path / ".git/info/exclude"
    exclude.parent.mkdir(exist_ok=True)
    exclude.write_text("*.tmp\n")
    assert hook("install", "--local") == hook("install", "--local") == 0
    assert all("-m replay hook" in commands(repo.path / name)["PreToolUse"][0] for name in (LOCAL, CODEX))
    assert repo.git("status", "--porcelain") == ""
    hook("uninstall")
    assert (repo.path / LOCAL).exists() and (repo.path / CODEX).exists()
    hook("uninstall", "--local")
    assert not (repo.path / LOCAL).exists() and not (repo.path / CODEX).exists()
    assert exclude.read_text() == "*.tmp\n"


def test_other_local_settings_stay_out_of_git_after_uninstall(repo):
    repo.write({LOCAL: '{"model": "x"}'})
    hook("install", "--local")
    hook("uninstall", "--local")
    assert repo.git("status", "--porcelain") == ""


def test_sharing_a_local_codex_hook_shows_it_to_git_again(repo):
    hook("install", "--local", "--agent", "codex")
    hook("install", "--agent", "codex")
    assert repo.git("status", "--porcelain") == "?? .codex/"
    assert commands(repo.path / CODEX)["PreToolUse"] == [SHARED]


def test_local_never_changes_a_file_that_git_tracks(repo, capsys):
    hook("install")
    repo.commit()
    assert hook("install", "--local") == 2
    assert "Git tracks .codex/hooks.json" in capsys.readouterr().err
    assert hook("uninstall", "--local") == 0
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_in_a_linked_worktree_a_local_codex_hook_goes_where_codex_looks(repo, tmp_path):
    linked = tmp_path / "linked"
    repo.git("worktree", "add", str(linked))
    hook("install", "--local", "--repo", str(linked))
    assert (linked / LOCAL).exists() and (repo.path / CODEX).exists() and (linked / ".codex").is_dir()
    hook("install", "--local")
    hook("uninstall", "--local")
    assert repo.git("-C", str(linked), "status", "--porcelain") == ""


def test_user_settings_are_in_each_agents_own_home(repo, home, monkeypatch, capsys):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    paths = [home / CLAUDE, home / "elsewhere/hooks.json"]
    hook("install", "--user")
    assert all(list(commands(path)) == ["PreToolUse", "UserPromptSubmit"] for path in paths)
    assert repo.git("status", "--porcelain", "--ignored") == ""
    hook("uninstall")
    assert "replay hook uninstall --user" in capsys.readouterr().out
    hook("uninstall", "--user")
    assert not any(path.exists() for path in paths)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a symbolic link and file modes")
def test_a_linked_file_stays_a_link_and_keeps_its_mode(home):
    kept = home / "dotfiles.json"
    kept.write_text("{}")
    kept.chmod(0o600)
    (home / ".claude").mkdir()
    (home / CLAUDE).symlink_to(kept)
    hook("install", "--user")
    assert "PreToolUse" in commands(kept)
    assert kept.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("change", ["install", "uninstall"])
@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"{", "not valid JSON"),
        (b'{"hooks": {}, "hooks": {}}', "given twice"),
        (b"[]", "does not hold a JSON object"),
        (b'{"hooks": []}', "not a list of hook groups"),
        (b'{"hooks": {"Stop": [1]}}', "hooks.Stop"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_one_broken_file_leaves_every_file_as_it_was(repo, change, saved, cause, capsys):
    repo.write({CODEX: saved, CLAUDE: released("replay hook")})
    assert hook(change) == 2
    assert cause in capsys.readouterr().err
    assert (repo.path / CODEX).read_bytes() == saved
    assert (repo.path / CLAUDE).read_text() == released("replay hook")


@pytest.mark.parametrize("words", [["install", "--user", "--repo", "."], ["uninstall", "--end-of-turn"], ["--local"]])
def test_options_that_do_not_go_together(words):
    assert hook(*words) == 2


@pytest.mark.parametrize("words", [["uninstall"], ["install", "--no-end-of-turn"]])
def test_an_agent_cannot_take_it_away(repo, monkeypatch, words):
    hook("install", "--end-of-turn")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert hook(*words) == 1
    assert "Stop" in commands(repo.path / CLAUDE)


def test_outside_a_repository_the_current_folder_is_the_project(home, monkeypatch):
    (folder := home / "notes").mkdir()
    monkeypatch.chdir(folder)
    assert hook("install", "--local") == 0
    assert (folder / LOCAL).exists()


def test_local_does_not_hide_a_team_hook_that_is_not_committed_yet(repo, capsys):
    hook("install")
    assert hook("install", "--local") == 2
    assert "holds the team's hook" in capsys.readouterr().err
    assert commands(repo.path / CODEX)["PreToolUse"] == [SHARED]
    assert ".codex/" in repo.git("status", "--porcelain")


def test_uninstall_keeps_an_empty_settings_file_that_was_committed(repo):
    repo.commit({CLAUDE: "{}\n"})
    hook("install", "--agent", "claude-code")
    hook("uninstall")
    assert json.loads((repo.path / CLAUDE).read_text()) == {}
