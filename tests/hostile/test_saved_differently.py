"""A log gives the same audit however an editor or a shell saved it, and however it arrives."""

import codecs
import io
import json
import shutil

import pytest
import zstandard

from replay.parsers.logs import open_stream
from tests.support.cli import replay, report
from tests.support.logs import FILES, MIXED, outline


def resaved(name, folder, change):
    sample = FILES[name]
    log = shutil.copytree(sample.parent, folder / "copy") / sample.name
    clean = report(log)
    log.write_bytes(change(sample.read_bytes()))
    return clean, log


@pytest.mark.parametrize("name", FILES)
def test_a_byte_order_mark_crlf_and_blank_lines(name, tmp_path):
    def as_on_windows(content):
        # In Aider's Markdown, a blank line would be part of the text.
        spaced = content if name == "aider" else content.replace(b"\n", b"\n\n")
        return codecs.BOM_UTF8 + (b"\n" + spaced).replace(b"\n", b"\r\n")

    clean, log = resaved(name, tmp_path, as_on_windows)
    assert report(log) == clean


@pytest.mark.parametrize("name", FILES)
def test_compressed_and_without_a_final_newline(name, tmp_path):
    clean, log = resaved(name, tmp_path, lambda content: zstandard.compress(content.removesuffix(b"\n")))
    assert report(log) == clean


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["claude-code", "atif", "aider"])
def test_utf16_is_named_as_the_cause(name, encoding, tmp_path):
    (tmp_path / "log").write_bytes(FILES[name].read_text().encode(encoding))
    outcome = replay("audit", tmp_path / "log")
    assert (outcome.code, "UTF-16" in outcome.err) == (2, True)


@pytest.mark.parametrize("name", ["pi", "aider", "opencode"])
def test_through_a_pipe(name):
    assert outline(open_stream(io.BytesIO(MIXED[name].read_bytes())).poll()) == outline(MIXED[name])


def test_a_large_document_through_a_slow_pipe():
    class Slow(io.BytesIO):
        def read(self, size):
            return super().read(64)

    content = json.dumps(json.loads(MIXED["atif"].read_bytes()) | {"notes": "x" * 3_000_000}).encode()
    assert outline(open_stream(Slow(content)).poll()) == outline(MIXED["atif"])
