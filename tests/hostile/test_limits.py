"""Past a stated limit comes a refusal that names it, within a memory cap."""

import subprocess
import sys

import pytest
import zstandard

from replay.parsers import limits
from replay.parsers.sources import files
from tests.support.cli import replay
from tests.support.logs import MIXED
from tests.support.stories import Story

MEMORY_CAP = 768 * limits.MIB
CAPPED = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
from replay.cli.main import main
sys.exit(main())
"""


def refusal_under_the_cap(log):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap")
    command = [sys.executable, "-c", CAPPED, "audit", log, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr[-2000:]
    return done.stderr


def bomb(path, opening, filler, mebibytes, closing=b""):
    frame = zstandard.compress(filler * (limits.MIB // len(filler)))
    path.write_bytes(zstandard.compress(opening) + frame * mebibytes + zstandard.compress(closing))
    return path


def test_an_endless_line(tmp_path):
    log = bomb(tmp_path / "log.zst", Story().lines() + b'{"x": "', b"x", 4096)
    assert "line longer than the limit of 128 MiB" in refusal_under_the_cap(log)


def test_an_endless_document(tmp_path):
    log = bomb(tmp_path / "log.zst", b'{\n "steps": [\n', b' "' + b"x" * 4091 + b'",\n', 4096)
    assert "limit of 128 MiB" in refusal_under_the_cap(log)


@pytest.mark.parametrize("opening", [b"", Story().lines()], ids=["document", "line"])
def test_a_record_of_countless_small_values(opening, tmp_path):
    log = bomb(tmp_path / "log.zst", opening + b'{"steps": [', b"{},", 60, b"{}]}\n")
    assert "values" in refusal_under_the_cap(log)


@pytest.mark.parametrize("depth", [150, 600, 100_000])
def test_deep_nesting(depth, tmp_path):
    deep = b"[" * depth + b"]" * depth
    (tmp_path / "lines").write_bytes(Story().call("Bash", {"command": "DEEP"}).lines().replace(b'"DEEP"', deep))
    (tmp_path / "document").write_bytes(MIXED["atif"].read_bytes().replace(b'"rm -rf legacy"', deep))
    for log in ("lines", "document"):
        assert "levels deep" in refusal_under_the_cap(tmp_path / log)


def test_the_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "UNPACKED_BYTES", 8 * limits.MIB)
    outcome = replay("audit", bomb(tmp_path / "log.zst", Story().lines(), b" " * 1023 + b"\n", 9))
    assert (outcome.code, "unpacks to more than the limit of 8 MiB" in outcome.err) == (2, True)


@pytest.mark.parametrize("line", [b"\n", b"{}\n"])
def test_countless_tiny_lines(line, tmp_path):
    assert "too short to be records" in refusal_under_the_cap(bomb(tmp_path / "log.zst", Story().lines(), line, 1024))
