import json
import os
import shutil

import pytest

from replay.parsers.errors import UnusableLog
from replay.parsers.sources.database import select
from tests.support.logs import MIXED, opencode_database, outline, store_export


@pytest.mark.parametrize("kept", [None, ("", "-wal", "-shm"), ("", "-wal")], ids=["closed", "killed", "copied"])
def test_reading_leaves_every_file_as_it_was(kept, tmp_path):
    folder = tmp_path / ("a folder#%" if os.name == "nt" else "a folder?#%")
    folder.mkdir()
    with opencode_database(tmp_path / "opencode.db") as connection:
        store_export(connection, json.loads(MIXED["opencode"].read_bytes()))
        for suffix in kept or ():
            shutil.copy(tmp_path / f"opencode.db{suffix}", folder)
    if not kept:
        shutil.copy(tmp_path / "opencode.db", folder)
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
    assert outline(folder / "opencode.db") == outline(MIXED["opencode"])
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()} == before


def test_a_writer_in_mid_transaction_is_neither_waited_for_nor_seen(tmp_path):
    with opencode_database(tmp_path / "opencode.db") as connection:
        store_export(connection, json.loads(MIXED["opencode"].read_bytes()))
        connection.execute("BEGIN IMMEDIATE")
        connection.execute("DELETE FROM part")
        assert outline(tmp_path / "opencode.db") == outline(MIXED["opencode"])
        connection.execute("COMMIT")


@pytest.mark.parametrize("query", ["SELECT value FROM credential", "SELECT value FROM disguised"])
def test_only_the_named_tables_can_be_read(query, tmp_path):
    with opencode_database(tmp_path / "opencode.db") as connection:
        connection.execute("CREATE VIEW disguised AS SELECT value FROM credential")
    with pytest.raises(UnusableLog, match=r"prohibited|not authorized"):
        select(tmp_path / "opencode.db", ["session", "disguised"], query)
