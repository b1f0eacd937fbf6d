"""Whatever is done to a sample, the answer is a report or a clean refusal. REPLAY_FUZZ_ROUNDS tries harder."""

import json
import os
import random
import shutil

import pytest

from tests.support.cli import replay
from tests.support.logs import FILES, MIXED, opencode_database, store_export

ROUNDS = int(os.environ.get("REPLAY_FUZZ_ROUNDS", "8"))
WRONG_VALUES = (
    None, True, 0, -1, 2**63, 1e308, "", "x", "../..", "/", "\0", "\n", "9" * 5000, "²", [], {}, [None], [[]], [{}],
    ["x"], {"type": []}, {"text": 1},
)  # fmt: skip


def assert_report_or_refusal(log):
    outcome = replay("audit", log, "--format", "json")
    assert outcome.code in (0, 2)
    if outcome.code:
        assert (outcome.out, outcome.err.startswith("replay: ")) == ("", True)
    else:
        assert outcome.json["sessions"]
    return outcome


def fields_of(value):
    for key in list(value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
        yield value, key
        yield from fields_of(value[key])


def spoil(value, chance):
    """Either a few fields anywhere, or many of those with one name, since most names are rare."""
    fields = list(fields_of(value))
    name, wrong = chance.choice(sorted({str(key) for _, key in fields})), chance.choice(WRONG_VALUES)
    for holder, key in fields:
        if str(key) == name and chance.random() < 0.6:
            holder[key] = json.loads(json.dumps(wrong))
    for holder, key in chance.sample(fields, min(len(fields), chance.choice((1, 10, 60)))):
        holder[key] = json.loads(json.dumps(chance.choice(WRONG_VALUES)))
    return value


@pytest.mark.parametrize("name", FILES)
def test_cuts_and_splices(name, tmp_path):
    content, chance, log = FILES[name].read_bytes(), random.Random(name), tmp_path / FILES[name].name
    for _ in range(ROUNDS):
        start, end = sorted(chance.randrange(len(content)) for _ in range(2))
        lines, other = content.splitlines(keepends=True), chance.choice(list(FILES.values())).read_bytes()
        damages = (
            content[:end],
            content[start:],
            content[:start] + content[end:],
            content[:end] + content[start:],
            content[:start] + chance.randbytes(40) + content[start:],
            content[:start] + other[end:],
            b"".join(lines[:2] + chance.choices(lines, k=len(lines))),
        )
        log.write_bytes(chance.choice(damages))
        assert_report_or_refusal(log)


@pytest.mark.parametrize("name", [name for name, path in FILES.items() if path.suffix == ".jsonl"])
def test_a_record_that_is_cut_never_goes_unmentioned(name, tmp_path):
    lines, chance, log = FILES[name].read_bytes().splitlines(), random.Random(name), tmp_path / "log.jsonl"
    at = chance.randrange(len(lines) // 2, len(lines) - 1)
    lines[at] = lines[at][: chance.randrange(1, len(lines[at]) - 1)]
    log.write_bytes(b"\n".join(lines) + b"\n")
    assert "damaged" in {notice["kind"] for notice in assert_report_or_refusal(log).json["notices"]}


@pytest.mark.parametrize("name", [name for name in FILES if name != "aider"])
def test_fields_of_the_wrong_type(name, tmp_path):
    content, chance, log = FILES[name].read_bytes(), random.Random(name), tmp_path / FILES[name].name
    for _ in range(ROUNDS):
        if log.suffix == ".jsonl":
            records = spoil([json.loads(line) for line in content.splitlines()], chance)
            log.write_text("".join(json.dumps(record) + "\n" for record in records))
        else:
            log.write_text(json.dumps(spoil(json.loads(content), chance)))
        assert_report_or_refusal(log)


def test_a_folder_of_spoilt_events(tmp_path):
    chance, log = random.Random(0), shutil.copytree(MIXED["openhands"], tmp_path / "conversation")
    originals = {path: path.read_bytes() for path in sorted(log.rglob("*.json"))}
    for _ in range(ROUNDS):
        for path, value in zip(originals, spoil(list(map(json.loads, originals.values())), chance), strict=True):
            path.write_text(json.dumps(value)[: 40 if chance.random() < 0.03 else None])
        assert_report_or_refusal(log)


def test_a_spoilt_database(tmp_path):
    chance, log = random.Random(0), tmp_path / "opencode.db"
    with opencode_database(log) as connection:
        store_export(connection, json.loads(MIXED["opencode"].read_bytes()))
    content = log.read_bytes()
    for _ in range(ROUNDS):
        damaged = bytearray(content[: chance.choice((len(content), chance.randrange(len(content))))])
        for _ in range(30):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        log.write_bytes(damaged)
        assert_report_or_refusal(log)
