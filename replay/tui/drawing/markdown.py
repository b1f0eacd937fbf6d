"""An agent's Markdown as styled text. Nothing in it acts, and nothing in it is hidden: a link shows its address."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from replay.text.sanitising import visible
from replay.tui.drawing.blocks import GAP, Block, Framed, One, paragraph
from replay.tui.drawing.code import Text, TextLine
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span, fill, hang, joined, text_of, under, width_of, wrap

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode

# A longer text is parsed too slowly for a key, and is shown as it was written.
_LONGEST = 20_000
_MOST_NESTED = 20
_ROLES = {"strong": "strong", "em": "quiet", "s": "struck", "link": "underlined"}
_EXTENSIONS = {"python": "py", "javascript": "js", "typescript": "ts", "shell": "sh", "rust": "rs", "ruby": "rb"}
_COLUMN_GAP = 2
_NARROWEST_COLUMN = 14


def markdown_blocks(text: str, mask: DisplayMask) -> list[Block]:
    from markdown_it.tree import SyntaxTreeNode

    shown = mask(text).expandtabs(4) if len(text) <= _LONGEST else ""
    tokens = _parser().parse(shown)
    # The parser drops what is nested deeper than its limit.
    if not tokens or max(token.level for token in tokens) >= _MOST_NESTED - 1:
        return [Text(text, mask, "text.md")]
    return list(_blocks(SyntaxTreeNode(tokens).children, mask))


def styled_line(line: str) -> Row:
    """For the start of a message, which is masked already."""
    [inline] = _parser().parseInline(line.lstrip("#> "))
    return [span for row in _rows(inline.children or []) for span in row]


@cache
def _parser() -> "MarkdownIt":
    """An entity could spell a control character, and a reference, an image or an escape would hide what was written."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _MOST_NESTED}).enable(["table", "strikethrough"])
    return parser.disable(["entity", "escape", "reference", "image", "autolink", "lheading"])


def _blocks(nodes: Sequence["SyntaxTreeNode"], mask: DisplayMask, *, tight: bool = False) -> Iterator[Block]:
    for at, node in enumerate(nodes):
        if at and not tight and nodes[at - 1].type != "heading":
            yield GAP
        if node.type in ("paragraph", "heading"):
            role = "link strong" if node.type == "heading" else ""
            yield from (paragraph(*under(row, role), target=TextLine(text_of(row))) for row in _inline(node))
        elif node.type in ("bullet_list", "ordered_list"):
            yield from (block for item in node.children for block in _list_item(item, mask))
        elif node.type == "blockquote":
            yield from (Framed(block, Span("│ ", "faint")) for block in _blocks(node.children, mask))
        elif node.type == "table":
            yield from _table(node)
        elif node.type == "hr":
            yield One(lambda width: [[Span("─" * width, "faint")]])
        else:
            language = node.info.strip().partition(" ")[0]
            name = f"code.{_EXTENSIONS.get(language, language)}" if language.isalnum() else ""
            yield Framed(Text(node.content, mask, name), Span("▏ ", "faint"))


def _list_item(item: "SyntaxTreeNode", mask: DisplayMask) -> Iterator[Block]:
    marker = Span(f"{item.info}{item.markup} " if item.info else "• ", "muted")
    for at, block in enumerate(_blocks(item.children, mask, tight=True)):
        yield Framed(block, Span(" " * len(marker.text)), first=None if at else marker)


def _table(table: "SyntaxTreeNode") -> Iterator[Block]:
    lines = [line for part in table.children for line in part.children]
    cells = [[[span for row in _inline(cell) for span in row] for cell in line.children] for line in lines]
    cells[0] = [under(cell, "strong") for cell in cells[0]]
    widths = [max(map(width_of, column)) + _COLUMN_GAP for column in zip(*cells, strict=True)]
    return (One(partial(_table_rows, line, widths), TextLine(text_of(joined(line)))) for line in cells)


def _table_rows(cells: Sequence[Row], widths: Sequence[int], width: int) -> list[Row]:
    """The widest columns give way, and their cells wrap. With too many columns for that, the cells run on."""
    if sum(min(size, _NARROWEST_COLUMN) for size in widths) > width:
        return hang([Span("• ", "muted")], joined(cells, " │ "), width)
    limit = next(most for most in range(width, 0, -1) if sum(min(size, most) for size in widths) <= width)
    sizes = [min(size, limit) for size in widths]
    columns = [wrap(cell, size - _COLUMN_GAP) for cell, size in zip(cells, sizes, strict=True)]
    parts: zip_longest[tuple[Row, ...]] = zip_longest(*columns, fillvalue=[])
    return [[span for part, size in zip(row, sizes, strict=True) for span in fill(part, size)] for row in parts]


def _inline(node: "SyntaxTreeNode") -> list[Row]:
    token = node.children[0].token
    return _rows(token.children or [] if token else [])


def _rows(tokens: Sequence["Token"]) -> list[Row]:
    """Line breaks are kept, as agents mean them."""
    rows: list[Row] = [[]]
    opened: list[Token] = []
    for at, token in enumerate(tokens):
        # In `__init__.py`, they are no emphasis.
        if token.markup.startswith("_"):
            rows[-1].append(Span(token.markup))
        elif token.nesting > 0:
            opened.append(token)
        elif token.nesting < 0:
            rows[-1] += _address(opened.pop(), tokens[at - 1].content)
        elif token.type in ("softbreak", "hardbreak"):
            rows.append([])
        else:
            roles = [_ROLES.get(each.type.removesuffix("_open"), "") for each in opened]
            rows[-1].append(Span(token.content, " ".join([*roles, "type" if token.type == "code_inline" else ""])))
    return rows


def _address(opening: "Token", text: str) -> Row:
    """A file that is linked by its own name needs none."""
    address, title = (str(opening.attrs.get(name, "")) for name in ("href", "title"))
    if not address or (
        not title and (address == text or (address.startswith(("/", "~/")) and text.partition(":")[0] in address))
    ):
        return []
    return [Span(f" ({' '.join(filter(None, [address, visible(title)]))})", "muted")]
