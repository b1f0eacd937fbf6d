"""The manual's links lead somewhere, and it lists every command."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from replay.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]


def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page: Path) -> Iterator[str]:
    for block in tokens_of(page):
        for token in block.children or ():
            if target := token.attrGet("href") or token.attrGet("src"):
                yield str(target)


def anchors_in(page: Path) -> set[str]:
    """Returns the anchors that GitHub gives the page's headings, and those that the page sets itself."""
    anchors = set(re.findall(r'<a id="([^"]+)">', page.read_text(encoding="utf-8")))
    for opening, heading in pairwise(tokens_of(page)):
        if opening.type == "heading_open":
            words = "".join(token.content for token in heading.children or ())
            anchors.add(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    return anchors


def broken_links(page: Path) -> Iterator[str]:
    for link in links_in(page):
        address = urlsplit(link)
        if address.scheme:
            continue
        target = page.parent / unquote(address.path) if address.path else page
        if not target.exists() or (address.fragment and address.fragment not in anchors_in(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# Said, `did`\n\n[fine](#said-did) [no file](gone.md) [no heading](page.md#comment)\n\n"
        "```sh\n# comment\n[not a link](code.md)\n```\n"
    )
    assert list(broken_links(page)) == ["gone.md", "page.md#comment"]


def test_the_readme_links_to_every_page():
    linked = {urlsplit(link).path for link in links_in(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in DOCS} <= linked


def test_every_command_has_a_row():
    rows = re.findall(r"(?m)^\| `replay ([a-z]+)", (ROOT / "docs/commands.md").read_text(encoding="utf-8"))
    assert sorted(rows) == sorted(COMMANDS)
