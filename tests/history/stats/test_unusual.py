from replay.audit.profile.profile import Profile
from replay.history.stats.unusual import oddities
from tests.support.cli import replay, report

PEERS = [Profile(reads=40 + number, edits=10) for number in range(20)]


def session(project, reads):
    story = project.story()
    for number in range(reads):
        story.read(f"read_{number}.py")
    for number in range(5):
        story.write(f"new_{number}.md", "text\n")
    return story.say("Done.").save()


def test_a_new_extreme_is_unusual_only_if_it_is_far_out():
    assert list(oddities(Profile(reads=38, edits=10), PEERS)) == []
    assert [(odd.figure.key, odd.value) for odd in oddities(Profile(reads=5, edits=10), PEERS)] == [
        ("reads_per_edit", 0.5)
    ]
    assert list(oddities(Profile(reads=5, edits=10), PEERS[1:])) == []


def test_an_audit_says_so_once_earlier_sessions_are_indexed(project):
    usual = [session(project, 15 + number % 3) for number in range(20)]
    hasty = session(project, 1)
    assert report(hasty)["sessions"][0]["unusual"] == []
    replay("stats")
    assert "Reads per edit: 0.2, lower than in any of 20 earlier sessions (median 3.2)" in replay("audit", hasty).out
    assert report(hasty)["sessions"][0]["unusual"][:1] == [
        {"figure": "reads_per_edit", "value": 0.2, "median": 3.2, "sessions": 20}
    ]
    assert report(usual[-1])["sessions"][0]["unusual"] == []
