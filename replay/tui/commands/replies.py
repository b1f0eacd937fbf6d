"""What a command can return. A string is a line for the status row."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from replay.tui.drawing.blocks import GAP, Block, Each, Place, remark
from replay.tui.drawing.spans import Row, Span, hang

Reply: TypeAlias = "str | Ask | Sheet | Copy | Handover | None"


class Ask(NamedTuple):
    """For text. Escape leaves everything as it was."""

    title: str
    then: Callable[[str], Reply]
    text: str = ""
    hint: str = ""
    # Takes several lines.
    long: bool = False
    back_to: "Sheet | None" = None
    # What went wrong with the text so far.
    problem: str = ""


class Option(NamedTuple):
    key: str
    label: str
    then: Callable[[], Reply]
    remark: str = ""


class Sheet(Struct):
    """A page over the screen, to read or to choose from."""

    title: str
    blocks: Sequence[Block]
    options: Sequence[Option] = ()
    is_menu: bool = False
    # Kept up to date while it shows: its first item in view, and the cursor's place and target.
    top: Place | None = None
    cursor: Place | None = None
    pointed: object = None


class Copy(NamedTuple):
    text: str
    what: str


class Handover(NamedTuple):
    """Work that needs the terminal itself, such as asking for a passphrase."""

    announcement: str
    run: Callable[[], Reply]


def explain(error: Exception) -> str:
    return " ".join([str(error), *getattr(error, "__notes__", ())])


def menu(title: str, options: Sequence[Option], about: str = "") -> Sheet:
    intro = [remark(about), GAP] if about else []
    return Sheet(title, [*intro, Each(options, _option_rows)], options, is_menu=True)


def _option_rows(option: Option, width: int) -> list[Row]:
    text = [Span(option.label), Span(option.remark and f"  {option.remark}", "muted")]
    return hang([Span(f"{option.key:<1}  ", "link strong")], text, width)
