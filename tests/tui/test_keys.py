import pytest

from replay.parsers.errors import ReplayError
from replay.policy.user_config import config_path
from replay.tui.app import review_screen
from replay.tui.state.review_state import Tab
from tests.tui.driving import reviewing


def configure(text, encoding="utf-8"):
    config_path().parent.mkdir(parents=True, exist_ok=True)
    config_path().write_text(text, encoding=encoding, newline="\r\n")


def test_remapped_keys_work_and_are_the_ones_that_are_offered(shop):
    configure('[keys]\ndown = "n"\nchanges = ["c", ","]\n', encoding="utf-8-sig")
    with reviewing(shop()) as screen:
        assert "c read the diff" in screen.lines[-1]
        assert "Deletes data" in screen.press("j", "2").cursor_line
        assert "Turns debug on" in screen.press("n").cursor_line
        assert screen.press(",").state.tab is Tab.CHANGES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[keys]\nnext-hunks = "h"', "no command called 'next-hunks'. Did you mean next-hunk"),
        ('[keys]\nviewed = "h"\nnote = "h"', "'h' is given to both viewed and note"),
        ('[keys]\nviewed = "control-v"', "'control-v' cannot be a key for viewed"),
        ('[keys]\nviewed = "ctrl+c"', "cannot be a key"),
        ("[keys]\nviewed = 3", "could not be read"),
        ("[key]", "unknown field `key`"),
        ("[keys", "could not be read"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(shop, text, cause):
    configure(text)
    with pytest.raises(ReplayError, match=f"config.toml.*{cause}"):
        review_screen(shop())
