"""A log that is followed as it grows gives what it gives when read whole."""

import json
import random
import shutil

import pytest
from msgspec.structs import fields

from replay.parsers.errors import LogRewritten, UnusableLog
from replay.parsers.events import Setting
from replay.parsers.logs import open_log
from tests.support.logs import FILES, MIXED, events, opencode_database, outline, store_export, write_json

APPENDED = [name for name, path in FILES.items() if path.suffix in (".jsonl", ".md")]
REWRITTEN = {
    "atif": "steps",
    "cline": "messages",
    "mini-swe-agent": "messages",
    "opencode": "messages",
    "swe-agent": "trajectory",
}


def essence(found):
    """The last revision of each event. Settings are news, so how they are split depends on the reading."""
    last = {(type(event), event.id): event for event in found if not isinstance(event, Setting)}
    return {
        key: {each.name: getattr(event, each.name) for each in fields(event) if each.name != "raw"}
        for key, event in last.items()
    }


def fingerprint_again(path, earlier):
    return open_log(path).sources[0].fingerprint(earlier.size)


def follow(path, changes):
    log, found = None, []
    for _ in changes:
        try:
            log = log or open_log(path)
        except UnusableLog:
            continue
        found += log.poll(final=False)
    return log, found + list(log.poll(final=True))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", APPENDED)
def test_appending_in_random_pieces(name, seed, tmp_path):
    content, path, chance = FILES[name].read_bytes(), tmp_path / FILES[name].name, random.Random(seed)

    def grow():
        with path.open("wb", buffering=0) as file:
            while piece := content[file.tell() :][: chance.choice((1, 7, 90, 700, 4000))]:
                yield file.write(piece)

    log, followed = follow(path, grow())
    assert outline(followed, words=True) == outline(path, words=True)
    assert essence(followed) == essence(events(path))
    assert log.fingerprints() == [fingerprint_again(path, log.fingerprints()[0])]


@pytest.mark.parametrize(("name", "entries"), REWRITTEN.items())
def test_rewriting_after_each_step_and_being_caught_half_way(name, entries, tmp_path):
    document, path = json.loads(FILES[name].read_bytes()), tmp_path / FILES[name].name

    def grow():
        for length in range(3, len(document[entries]) + 1):
            so_far = document | {entries: document[entries][:length]}
            if length < len(document[entries]) and "exit_status" in document.get("info", {}):
                so_far["info"] = document["info"] | {"exit_status": ""}
            yield path.write_text(json.dumps(so_far)[: length * 100])
            yield write_json(path, so_far)

    _, followed = follow(path, grow())
    assert outline(followed, words=True) == outline(path, words=True)


def test_a_folder_that_gains_a_file_for_each_event(tmp_path):
    sample = MIXED["openhands"]
    (tmp_path / "events").mkdir()
    shutil.copy(sample / "base_state.json", tmp_path)

    def grow():
        for event in sorted(sample.glob("events/*")):
            yield (tmp_path / "events" / event.name).write_bytes(event.read_bytes()[:50])
            yield (tmp_path / "events" / event.name).write_bytes(event.read_bytes())

    assert outline(follow(tmp_path, grow())[1], words=True) == outline(sample, words=True)


def test_a_database_whose_rows_are_updated_in_place(tmp_path):
    export = json.loads(MIXED["opencode"].read_bytes())

    def grow(connection):
        for message in export["messages"]:
            for state in ({"status": "pending", "input": {}}, {"status": "running"}, {}):
                parts = [
                    part | {"state": part["state"] | state} if "state" in part else part for part in message["parts"]
                ]
                yield store_export(connection, export | {"messages": [message | {"parts": parts}]})

    with opencode_database(tmp_path / "opencode.db") as connection:
        _, followed = follow(tmp_path / "opencode.db", grow(connection))
    assert outline(followed, words=True) == outline(MIXED["opencode"], words=True)


@pytest.mark.parametrize("name", ["claude-code", "atif", "openhands", "aider"])
def test_a_reader_that_stops_in_mid_poll_loses_nothing(name):
    path = (FILES | MIXED)[name]
    log, found = open_log(path), []
    while event := next(log.poll(), None):
        found.append(event)
    assert outline(found, words=True) == outline(path, words=True)


@pytest.mark.parametrize("name", ["pi", "atif"])
def test_a_log_that_loses_steps_has_to_be_opened_again(name, tmp_path):
    path = shutil.copyfile(MIXED[name], tmp_path / "log")
    log = open_log(path)
    list(log.poll(final=False))
    if name == "pi":
        path.write_bytes(path.read_bytes()[:2000])
    else:
        write_json(path, json.loads(path.read_bytes()) | {"steps": []})
    with pytest.raises(LogRewritten):
        list(log.poll(final=False))


def test_a_documents_fingerprint_survives_new_steps_but_not_changed_ones(tmp_path):
    document = json.loads(MIXED["atif"].read_bytes())
    path = write_json(tmp_path / "log.json", document | {"steps": document["steps"][:5]})
    log = open_log(path)
    list(log.poll())
    (earlier,) = log.fingerprints()
    assert (earlier.scheme, earlier.size) == ("records", 5)
    assert fingerprint_again(write_json(path, document), earlier) == earlier
    document["steps"][0]["message"] = "Delete legacy."
    assert fingerprint_again(write_json(path, document), earlier) != earlier
