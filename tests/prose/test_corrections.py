import pytest

from replay.prose.corrections import is_correction


@pytest.mark.parametrize(
    ("words", "answered", "expected"),
    [
        ("No, keep the old name.", "Renamed it.", True),
        ("wait, that is the wrong branch", "Pushed.", True),
        ("why did you delete the fixture?", "Done.", True),
        ("It still fails on Windows.", "Fixed.", True),
        ("I said only the header.", "Shall I go on?", True),
        ("No, thanks.", "Shall I push?", False),
        ("No tests cover the parser, so add some.", "Done.", False),
        ("Now add the export.", "Done.", False),
        ("I'm still not sure which is better.", "Here are two ways.", False),
    ],
)
def test_a_correction_sets_the_agent_right(words, answered, expected):
    assert is_correction(words, answered) is expected
