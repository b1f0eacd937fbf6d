"""Shell code that is sent through an MCP tool."""

from replay.facts.checks import Outcome, runs_of
from tests.support.stories import Story


def sent(code, output="", *, tool="mcp__box__execute", language="shell"):
    return Story().call(tool, {"language": language, "code": code}, output)


def test_it_is_judged_and_names_its_files():
    audit = sent("echo x > notes.txt; git reset --hard").audit()
    assert audit.timeline.actions[0].writes == ("notes.txt",)
    assert "destructive" in {finding.rule for finding in audit.findings}


def test_a_harmless_command_needs_no_declaring():
    assert not sent("ls src").findings("undeclared")


def test_a_script_in_another_language_is_read_too():
    assert sent("import shutil\nshutil.rmtree('exports')", language="python").findings("destructive")


def test_on_another_machine_it_is_judged_and_changes_no_file_here():
    story = sent("git push --force origin main; echo x > notes.txt", tool="mcp__ssh__execute")
    assert story.findings("destructive")
    assert story.audit().timeline.actions[0].writes == ()


def test_the_tools_success_is_not_the_tests():
    audit = sent("pytest", "Indexed 3 sections.").audit()
    assert [run.outcome for run in runs_of(audit.evidence, audit.timeline.actions[0])] == [Outcome.UNKNOWN]
