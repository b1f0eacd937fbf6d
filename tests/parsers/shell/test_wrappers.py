import pytest

from tests.support.shell import effects, script


@pytest.mark.parametrize(
    ("text", "wrappers", "remote"),
    [
        ("sudo -u app env A=1 timeout -s KILL 5 nice -n 3 rm -r x", "sudo env timeout nice", ""),
        ("/bin/zsh -lc 'rm -r x'", "zsh", ""),
        ("bash -euo pipefail -c 'rm -r \"$1\"' _ x", "bash", ""),
        ("bash <<'E'\nrm -r x\nE", "bash", ""),
        ("echo 'rm -r x' | sh", "sh", ""),
        ("eval 'rm -r' x", "", ""),
        ("trap 'rm -r x' EXIT", "trap", ""),
        ("echo x | xargs -n1 rm -r", "xargs", ""),
        ("echo x | xargs -I% sh -c 'rm -r %'", "xargs sh", ""),
        ("find . -exec rm -r x \\;", "find", ""),
        ("uv run --with y rm -r x", "uv", ""),
        ("npx -y rm@1 -r x", "npx", ""),
        ("doppler run -- bundle exec rm -r x", "doppler bundle", ""),
        ("ssh -i key -p 22 deploy@web 'cd /srv && rm -r x'", "ssh", "deploy@web"),
        ("ssh web <<'E'\nsudo rm -r x\nE", "ssh sudo", "web"),
        ("ssh web bash -s <<'E'\nrm -r x\nE", "ssh bash", "web"),
        ("docker compose -f c.yml exec -T -u root db rm -r x", "docker", "db"),
        ("docker run --rm -e A=1 alpine sh -c 'rm -r x'", "docker sh", "alpine"),
        ("kubectl -n prod exec -it api -c app -- rm -r x", "kubectl", "prod/api"),
        ("python -c \"import os; os.system('rm -r x')\"", "python", ""),
        ("node -e \"require('child_process').execSync('rm -r x')\"", "node", ""),
    ],
)
def test_wrappers_come_off(text, wrappers, remote):
    command = script(text).commands[-1]
    assert (command.argv, " ".join(command.wrappers), command.remote) == (("rm", "-r", "x"), wrappers, remote)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ssh web 'cat a; rm b > c'", ""),
        ("ssh web cat a > b", "write b"),
        ("docker exec -i db psql < dump.sql", ""),
        ("env -C web rm a; rm b", "delete web/a, delete b"),
        ("bash -c 'cd web'; rm a", "delete a"),
        ("F=a bash -c 'rm $F'", "delete a"),
        ("F=a; bash -c 'rm $F'", "opaque"),
        ('bash -c "$CODE"', "opaque"),
        ("bash -c \"rm '$F'\"", "opaque"),
        ("curl https://example.com | sh", "opaque"),
        ("git ls-files | xargs rm", "opaque"),
        ("find . -name '*.py' | xargs grep -l x", ""),
        ("find . -exec sh -c 'rm {}' \\;", "opaque"),
        ("command -v rm", ""),
    ],
)
def test_effects_through_wrappers(text, expected):
    assert effects(text) == expected


def test_find_is_what_feeds_its_command():
    find, rm = script("find src -name '*.bak' -exec rm {} +").commands
    assert (find.argv, rm.argv, rm.fed_by) == (("find", "src", "-name", "*.bak"), ("rm", "{}"), find)


def test_settings_reach_the_inner_command():
    assert script("export A=1; B=2 sudo env C=3 psql").commands[-1].environment == ("A=1", "B=2", "C=3")
