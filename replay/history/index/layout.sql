-- Paths are BLOBs, since a file name need not be UTF-8. All text is masked.

-- What the start of each log says. Which sessions a file holds depends on the folders that were asked about.
CREATE TABLE heads (
    folders BLOB NOT NULL,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    sessions BLOB NOT NULL,
    PRIMARY KEY (folders, path)
) WITHOUT ROWID;

-- The same for the logs that a repository has stored in git. `stamp` is of all the refs that hold them.
CREATE TABLE stored (
    repository BLOB PRIMARY KEY,
    stamp TEXT NOT NULL,
    entries BLOB NOT NULL
);

-- One session's log (path and id; or repository and id, if it is in git), or one record (repository and file name).
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    is_record INTEGER NOT NULL,
    place BLOB NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    -- The log's other files, separated by NUL.
    side_files BLOB NOT NULL,
    -- Why it could not be read.
    problem TEXT NOT NULL,
    UNIQUE (place, name)
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    repository BLOB NOT NULL,
    agent TEXT NOT NULL,
    session TEXT NOT NULL,
    -- What tells its run from others that have the same id.
    trace BLOB NOT NULL,
    facts BLOB NOT NULL
);
CREATE INDEX sessions_by_source ON sessions (source);

-- One step's change to one file.
CREATE TABLE writes (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path TEXT NOT NULL,
    facts BLOB NOT NULL
);
CREATE INDEX writes_by_session ON writes (session);
CREATE INDEX writes_by_path ON writes (path);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind TEXT NOT NULL,
    step INTEGER,
    step_id TEXT,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_session ON passages (session);

CREATE VIRTUAL TABLE words USING fts5 (
    text, content = passages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO words (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO words (words, rowid, text) VALUES ('delete', old.id, old.text);
END;
