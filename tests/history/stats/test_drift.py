import random
from math import exp, log

import pytest

from replay.audit.profile.profile import Profile, Share
from replay.history.stats.drift import WINDOW, Difference, drift_of, drifts_in
from replay.reports.history.stats_words import drift_lines, text_of
from tests.support.histories import past

TRIALS = 400


def simulated(chance, reads_per_edit, spread=0.7):
    """Sessions differ widely in size and in habit, and every watched figure varies.

    `spread` is the standard deviation of the logarithm of a session's own rate, whose mean is `reads_per_edit`.
    """

    def share(whole, rate):
        own = chance.betavariate(4 * rate, 4 * (1 - rate))
        return Share(sum(chance.random() < own for _ in range(whole)), whole)

    edits = max(1, round(exp(chance.gauss(2.3, 0.9))))
    reads = round(edits * exp(chance.gauss(log(reads_per_edit) - spread**2 / 2, spread)))
    return Profile(
        completed=chance.random() < 0.85,
        actions=reads + edits + 5,
        reads=reads,
        edits=edits,
        file_read=share(edits, 0.95),
        verified=share(edits, 0.7),
        first_pass=share(chance.randrange(4), 0.75),
        rollbacks=int(chance.expovariate(1.5)),
        findings={"undeclared": int(chance.expovariate(1))},
    )


def series(chance, *stretches):
    profiles = [simulated(chance, rate) for count, rate in stretches for _ in range(count)]
    return [past(number, profile) for number, profile in enumerate(profiles)]


def test_a_fall_from_6_6_to_2_over_30_sessions_a_side_is_reported_95_times_in_100():
    chance = random.Random(7)
    drifts = [drift_of(series(chance, (30, 6.6), (30, 2.0))) for _ in range(TRIALS)]
    reported = sum(any(a.figure.key == "reads_per_edit" and a.is_worse for a in drift.alarms) for drift in drifts)
    assert reported >= 0.95 * TRIALS


@pytest.mark.parametrize("count", [16, 60, 150])
def test_an_unchanged_instance_raises_any_alarm_at_most_5_times_in_100(count):
    chance = random.Random(count)
    assert sum(bool(drift_of(series(chance, (count, 6.6))).alarms) for _ in range(TRIALS)) <= 0.05 * TRIALS


def stepped(before, after, **changes):
    rates = [7 + number % 3 for number in range(before)] + [2 + number % 2 for number in range(after)]
    return [past(n, Profile(reads=rate, edits=1), **(changes if n >= before else {})) for n, rate in enumerate(rates)]


def test_it_names_what_changed_and_gives_both_sides():
    drifts = drifts_in(stepped(21, 12, model="large", instructions="AGENTS.md@1234567"))
    assert [(kind, text_of(line)) for kind, line in drift_lines(drifts)] == [
        (
            "worse",
            "claude-code in shop: reads per edit fell from 8.0 (7.0 to 9.0, 21 sessions) "
            "to 2.5 (2.0 to 3.0, 12 sessions) since 2026-06-22 (session s21).",
        ),
        ("cause", "Changed at that point: model small → large; instructions none → AGENTS.md@1234567."),
    ]


def test_a_change_of_set_up_near_the_shift_is_taken_as_its_place():
    sessions = stepped(20, 20, version="2.2")
    sessions[20] = past(20, Profile(reads=9, edits=1), version="2.2")
    (alarm,) = drift_of(sessions).alarms
    assert (alarm.since.id, alarm.differences) == ("s20", [Difference("version", "2.1", "2.2")])


def test_a_setting_that_comes_and_goes_is_not_blamed():
    sessions = [past(n, each.profile, settings=f"mode={n % 2}") for n, each in enumerate(stepped(20, 20))]
    assert drift_of(sessions).alarms[0].differences == []


def test_one_huge_session_is_still_one_session():
    sessions = stepped(40, 0)
    sessions[-1] = past(39, Profile(reads=1, edits=5000))
    assert drift_of(sessions).alarms == []


def test_starting_to_review_sessions_is_not_drift():
    findings = [{"undeclared": 1}] * 20 + [{"undeclared": 1, "off-diff": 2, "unexplained": 1}] * 20
    drift = drift_of([past(number, Profile(actions=20, findings=each)) for number, each in enumerate(findings)])
    assert ([figure.key for figure in drift.checked], drift.alarms) == (["findings_per_100"], [])


def test_an_old_shift_has_become_the_baseline():
    assert drift_of(stepped(30, WINDOW)).alarms == []


def test_too_few_sessions_are_said_to_be_so():
    [(kind, line)] = drift_lines(drifts_in(stepped(8, 7)))
    assert (kind, text_of(line)) == (
        "unknown",
        "Too few sessions to tell, as it takes 16 with the same figure: claude-code in shop (15).",
    )
