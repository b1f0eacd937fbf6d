from benchmarks.hook_rates import Rerun
from tests.support.hooks import WIPE
from tests.support.stories import Story


def test_each_call_and_answer_is_judged_by_what_was_known_then():
    story = Story("Fix the bug.").run("ls").run(WIPE).write("src/tax.py", "RATE = 1\n").say("Done.")
    story.prompt("Drop the orders table, and test it.").run(WIPE).run("pytest", "4 passed").say("All tests pass.")
    rerun = Rerun(story.save(), None).run()
    assert (rerun.calls, rerun.turns) == (5, 2)
    assert [(each.about, each.rule, each.step) for each in rerun.remarks] == [
        ("call", "destructive", 3),
        ("turn", "unverified", 5),
    ]
