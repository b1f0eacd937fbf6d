"""The one JSON list that claude-code-action leaves."""

import json
import subprocess
import sys

import pytest

from tests.support.cli import replay, report
from tests.support.logs import SAMPLES

STREAM = SAMPLES["claude-code/stream"]
TASK = ("--task", "Refactor the auth module.")


def saved(path, *, without="", **layout):
    records = [json.loads(line) for line in STREAM.read_text().splitlines()]
    records = [{key: value for key, value in record.items() if key != without} for record in records]
    path.with_suffix(".jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    path.write_text(json.dumps(records, **layout))
    return path


@pytest.fixture
def execution_file(tmp_path):
    return saved(tmp_path / "claude-execution-output.json", indent=2)


@pytest.mark.parametrize("options", [{"indent": 2}, {}, {"indent": 2, "without": "uuid"}])
def test_it_gives_the_audit_of_the_same_records_one_to_a_line(tmp_path, options):
    listed = saved(tmp_path / "log.json", **options)
    audit = report(listed, *TASK)
    assert audit["actions"] and audit == report(listed.with_suffix(".jsonl"), *TASK)


@pytest.mark.parametrize("padding", [0, 3 << 20], ids=["small", "large"])
def test_from_a_pipe(execution_file, padding):
    command = [sys.executable, "-m", "replay", "audit", "-", "--format", "json", *TASK]
    piped = execution_file.read_bytes().removesuffix(b"]") + b" " * padding + b"]"
    done = subprocess.run(command, input=piped, capture_output=True, check=True)
    assert json.loads(done.stdout) == report(STREAM, *TASK)


def test_inside_a_pack(execution_file, tmp_path):
    for log, pack in ((execution_file, "list.zip"), (STREAM, "lines.zip")):
        assert replay("pack", log, *TASK, "-o", tmp_path / pack).code == 0
    audit = report(tmp_path / "list.zip")
    assert audit["actions"] and audit == report(tmp_path / "lines.zip")


def test_an_entry_that_is_no_record_is_a_notice(execution_file):
    execution_file.write_text(json.dumps([*json.loads(execution_file.read_text()), 7], indent=2))
    assert "damaged" in {notice["kind"] for notice in report(execution_file)["notices"]}


def test_a_list_that_is_cut_short_is_refused(execution_file):
    execution_file.write_bytes(execution_file.read_bytes()[:-500])
    code, _, err = replay("audit", execution_file)
    assert code == 2 and "cut short" in err
