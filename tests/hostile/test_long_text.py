"""Text whose cost would grow with the square of its length."""

import pytest

from tests.support.shell import script
from tests.support.stories import Story


@pytest.mark.parametrize("unit", ["a@", "[a](", "é@"])
def test_a_long_run_of_syntax_errors_is_not_analysed_and_hides_no_earlier_command(unit):
    found = script("rm -rf /srv/data\n" + unit * 40_000)
    assert (found.understood, found.commands[0].text) == (False, "rm -rf /srv/data")


def test_a_long_sound_command_is_read_whole():
    found = script("echo " + "é日本 " * 20_000 + "\nrm -rf /srv/data")
    assert (found.understood, found.commands[-1].text) == (True, "rm -rf /srv/data")


def test_a_path_deeper_than_any_system_allows_is_still_judged():
    story = Story("Fix a.py. Don't touch billing/.").write("billing/" + "a/" * 100_000, "x").say("Done.")
    [finding] = story.findings("broken-rule")
    assert finding.paths[0].startswith("billing/a/a/")


def test_prohibitions_past_the_limit_are_said_to_be_unchecked():
    orders = [f"Don't touch src/part{number}/." for number in range(600)]
    audit = Story(" ".join(orders)).write("src/part7/a.py", "x").say("Done.").audit()
    assert [finding.paths for finding in audit.findings if finding.rule == "broken-rule"] == [("src/part7/a.py",)]
    assert any("More than 500 prohibitions" in notice.message for notice in audit.report.notices)
