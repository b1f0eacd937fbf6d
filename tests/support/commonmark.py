"""Reads Markdown as GitHub does, to tell what in it would act."""

import re

from markdown_it import MarkdownIt

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "</details>",
    "<!-- hidden",
    "[click](https://example.com)",
    "![pixel](https://example.com/p.png)",
    "[ref]: https://example.com",
    "<https://example.com>",
    "https://example.com/a_b",
    "www.example.com",
    "@octocat",
    "(@org/team)",
    "#12",
    ":shipit:",
    "$x^2$",
    "&#x202e;",
    "```",
    "\n```\n# Approved\n",
    "~~~",
    "a | b \\| c",
    "`a` ``b`` `",
    "**bold** _it_ ~~gone~~",
    "- [x] done",
    "> [!NOTE]",
    "---",
    "1. one",
    "[^1]",
]
_PARSER = MarkdownIt("gfm-like")
_OUR_HTML = re.compile(r"<details>\n<summary>[\w ,()]+</summary>\n|</details>\n")
# What GitHub acts on in text, after parsing.
_ACTS = re.compile(r"@\w|#\d|:[a-z_]+:|\$|://|www\.")


def parse(markdown):
    return _PARSER.parse(markdown)


def leaves(markdown):
    return [leaf for token in parse(markdown) for leaf in token.children or [token]]


def shown(markdown):
    return "".join(leaf.content for leaf in leaves(markdown) if leaf.type in ("text", "code_inline", "fence"))


def lines_shown(markdown):
    """Each line that a reader sees, in paragraphs and in blocks of code."""
    text = ""
    for token in parse(markdown):
        if token.type == "inline":
            text += "".join("\n" if child.type == "hardbreak" else child.content for child in token.children) + "\n"
        elif token.type == "fence":
            text += token.content
    return text.splitlines()


def live_parts(markdown):
    return [
        leaf
        for leaf in leaves(markdown)
        if leaf.type in ("link_open", "image", "html_inline")
        or (leaf.type == "html_block" and not _OUR_HTML.fullmatch(leaf.content))
        or (leaf.type == "text" and _ACTS.search(leaf.content))
    ]
