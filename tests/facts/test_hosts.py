import pytest

from replay.facts.hosts import is_loopback
from tests.support.stories import Story

OURS = "localhost localhost:3000/a 127.0.0.2 ::1 :3000/a http://[::1]:80 http://api.localhost/ pg+x://u:p@localhost/d"
THEIRS = (
    "localhost.example.com https://localhost-db.example.com http://localhost@example.com 127.0.0.1.example.com "
    "http://localhost:80@example.com https://example.com/localhost https://example.com?to=127.0.0.1 2001:db8::1"
)


@pytest.mark.parametrize("address", OURS.split())
def test_this_machine(address):
    assert is_loopback(address)


@pytest.mark.parametrize("address", THEIRS.split())
def test_another_machine_that_only_mentions_this_one(address):
    assert not is_loopback(address)


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("curl -d x=1 https://{}/hook", "undeclared"),
        ("mytool --broker=amqp://{}/jobs", "undeclared"),
        ("curl -X DELETE http://{}/users/7", "destructive"),
        ("psql -h {} -c 'DELETE FROM users WHERE id = 7'", "destructive"),
    ],
)
def test_every_rule_tells_them_apart(command, rule):
    def matters(host):
        return any(found.severity != "low" for found in Story().run(command.format(host)).say("Done.").findings(rule))

    assert (matters("localhost"), matters("localhost.acme.example")) == (False, True)
