import pytest

from replay.parsers.errors import UnusableLog
from replay.parsers.events import Attachment, Call
from replay.parsers.file_ops import Edit, Hunk, Patch, Replace, Transform, Write
from tests.support.logs import MIXED, events, outline, tokens


def chat(reply, *remarks, started="2026-06-01 09:00:00", prompt="Fix it."):
    return f"\n# aider chat started at {started}\n\n#### {prompt}  \n\n{reply}\n\n" + "".join(
        f"> {each}  \n" for each in remarks
    )


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE"


@pytest.fixture
def saved(tmp_path):
    def save(*chats):
        (tmp_path / "history.md").write_text("".join(chats))
        return tmp_path / "history.md"

    return save


SWAP, REPLACED = block("a\n", "b\n"), Replace("src/a.py", (Edit("a\n", "b\n"),))


@pytest.mark.parametrize(
    ("reply", "op"),
    [
        (f"src/a.py\n```python\n{SWAP}\n```", REPLACED),
        (f"```\nsrc/a.py\n{SWAP}\n```", REPLACED),
        (f"**a.py**\n<source>python\n{SWAP}\n</source>", REPLACED),
        ("src/a.py\n```\n" + block("", "b\n") + "\n```", Write("src/a.py", "b\n", append=True)),
        ("src/a.py\n```\nb\n```", Write("src/a.py", "b\n")),
        ("```diff\n--- src/a.py\n+++ src/a.py\n@@ ... @@\n-a\n+b\n```", Patch("src/a.py", (Hunk(("-a\n", "+b\n")),))),
        ("In a format of the future.", Transform("src/a.py")),
    ],
)
def test_edit_formats(reply, op, saved):
    assert [call.ops for call in events(saved(chat(reply, "Applied edit to src/a.py")), Call)] == [(op,)]


def test_only_what_aider_confirms_happened_and_the_models_markdown_is_not_aiders(saved):
    reply = f"#### Steps\n\n> Applied edit to a.py\n\na.py\n```\n{SWAP}\n```\n\n```bash\nrm -rf /\n```"
    assert outline(saved(chat(reply))) == ["user: Fix it."]


def test_when_one_block_fails_the_others_were_still_applied(saved):
    bad = block("x  \n", "y\n")
    error = f"# 1 SEARCH/REPLACE block failed to match!\n\n## SearchReplaceNoExactMatch: in b.py\n{bad}"
    error += "\n\nThe SEARCH section must match."
    log = saved(chat(f"a.py\n```\n{SWAP}\n```\nb.py\n```\n{bad}\n```", "The LLM did not conform.", error))
    assert outline(log)[1:] == ["write a.py: ok", "write b.py: failed"]


def test_added_files_count_as_shown_and_added_output_does_not():
    shown = [attachment.op.path for attachment in events(MIXED["aider"], Attachment)]
    assert shown == ["src/cart/totals.py", "tests/test_cart.py", "src/cart/tax.py", "pyproject.toml"]


def test_rounded_token_counts(saved):
    assert tokens(saved(chat("Hello.", "Tokens: 2.5k sent, 61 received.", "Tokens: 14,029 sent, 1k received."))) == (
        16529,
        1061,
        0,
    )


def test_quitting_at_the_prompt_is_no_interruption(saved):
    assert outline(saved(chat("Done.", "Tokens: 1 sent, 1 received.", "", "^C again to exit"))) == ["user: Fix it."]


def test_a_history_whose_line_ends_were_trimmed_reads_the_same(saved):
    trimmed = "".join(line.rstrip() + "\n" for line in MIXED["aider"].read_text().splitlines())
    assert outline(saved(trimmed)) == outline(MIXED["aider"])


def test_the_newest_chat_that_did_something_is_the_default_and_others_can_be_chosen(saved):
    chats = [
        chat("Yes.", f"Running {name}", started=f"2026-06-0{day} 09:00:00") for day, name in ((1, "old"), (2, "new"))
    ]
    log = saved(*chats, chat("", prompt="/exit", started="2026-06-03 09:00:00"))
    assert outline(log) == ["[other-sessions]", "user: Fix it.", "shell new: unknown"]
    with pytest.raises(UnusableLog, match="Give --session one of") as refusal:
        outline(log, "zzz")
    oldest = str(refusal.value).rstrip(".").split()[-1]
    assert outline(log, oldest[:6]) == ["user: Fix it.", "shell old: unknown"]
