"""Searches of what came before must not go over the same steps again."""

import pytest

from replay.facts.cache import actions_back, latest_action
from tests.support.stories import Story


def test_each_action_is_tested_once_however_many_searches_pass_it():
    story = Story().run("make")
    for _ in range(50):
        story.run("ls")
    audit, tested = story.audit(), []

    def builds(evidence, action):
        tested.append(action)
        return action.command == "make"

    first, *others = audit.timeline.actions
    assert {latest_action(audit.evidence, action, builds) for action in others} == {first}
    assert [action for action in tested if action is not first] == others


def test_a_search_that_stopped_short_hides_nothing_from_a_longer_one():
    audit = Story().run("make").run("ls").run("make").run("ls").run("ls").audit()
    last = audit.timeline.steps[-1]

    def builds(evidence, action):
        return action.command == "make"

    assert list(actions_back(audit.evidence, last, builds, after=4)) == []
    assert [action.number for action in actions_back(audit.evidence, last, builds)] == [4, 2]


def test_a_command_is_not_taken_to_have_run_because_its_words_are_inside_a_file_name():
    story = Story().run("go test ./cart", "ok").run("gofmt -w cart_test.go").say("I ran `go test ./cart`.")
    [claim] = story.audit().report.brief.claims
    assert claim.shown_at.command == "go test ./cart"


@pytest.mark.parametrize(("ran", "said"), [("python3 go.py", "python go.py"), ("make migrate_db", "make migrate")])
def test_a_command_that_is_quoted_a_little_shorter_did_run(ran, said):
    assert Story().run(ran, "ok").say(f"I ran `{said}`.").findings("false-claim") == []


@pytest.mark.parametrize("choice", ["Use lodash for the helpers.", "DECIDED: lodash"])
def test_what_the_user_chose_stays_chosen_however_many_turns_follow(choice):
    story = Story(choice)
    for number in range(250):
        story.say("Done.").prompt(f"Explain what part {number} of the shop does, and how it is used by the others.")
    assert story.run("npm install lodash").findings("one-way-door") == []
