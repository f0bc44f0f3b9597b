-- Columns replace the state that was kept in key prefixes, in JSON and in notes.

CREATE TABLE new_pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    budget TEXT NOT NULL,
    depth INTEGER NOT NULL,
    audit INTEGER NOT NULL,
    read_at TEXT NOT NULL,
    reading BLOB NOT NULL,
    since INTEGER NOT NULL DEFAULT 0,
    is_superseded INTEGER NOT NULL DEFAULT 0,
    is_reopened INTEGER NOT NULL DEFAULT 0
);
INSERT INTO new_pages
SELECT id, iif(key GLOB 'earlier *', substr(key, 9), key), url, budget, depth, audit, read_at, reading, since,
    key GLOB 'earlier *', 0
FROM pages;
DROP TABLE pages;
ALTER TABLE new_pages RENAME TO pages;
CREATE UNIQUE INDEX current_by_key ON pages (key) WHERE NOT is_superseded;
CREATE UNIQUE INDEX superseded_by_key ON pages (key) WHERE is_superseded;
CREATE VIEW current_pages AS SELECT * FROM pages WHERE NOT is_superseded;

-- A new row used to take what its reading could not have seen away from the superseded one. Now both hold it.
INSERT INTO hits (page, audit, kind, value, source, hit, copy_of, only_in)
SELECT old.id, hits.audit, kind, value, source, hit, copy_of, only_in
FROM pages AS old JOIN current_pages AS new USING (key) JOIN hits ON page = new.id
WHERE old.is_superseded AND hits.audit < new.audit;
INSERT INTO texts (page, audit, is_rendered, passages)
SELECT old.id, texts.audit, is_rendered, passages
FROM pages AS old JOIN current_pages AS new USING (key) JOIN texts ON page = new.id
WHERE old.is_superseded AND texts.audit < new.audit;

ALTER TABLE hits ADD COLUMN is_doubtful INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hits ADD COLUMN has_password INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hits ADD COLUMN is_ocr INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hits ADD COLUMN copy_kind TEXT;
UPDATE hits SET
    is_doubtful = json_extract(CAST(hit AS TEXT), '$.doubt') NOTNULL,
    has_password = json_extract(CAST(hit AS TEXT), '$.has_password') IS 1,
    is_ocr = json_extract(CAST(hit AS TEXT), '$.ocr') IS 1,
    copy_kind = json_extract(CAST(hit AS TEXT), '$.copy.kind');

ALTER TABLE audits ADD COLUMN home TEXT;
ALTER TABLE audits ADD COLUMN forwards_to TEXT;
ALTER TABLE audits ADD COLUMN platform TEXT;
UPDATE audits SET
    home = (SELECT min(note) FROM notes WHERE topic = 'home'),
    region = coalesce((SELECT min(note) FROM notes WHERE topic = 'region'), region),
    forwards_to = (SELECT min(note) FROM notes WHERE topic = 'forward'),
    platform = (SELECT min(note) FROM notes WHERE topic = 'first platform')
WHERE id = (SELECT max(id) FROM audits);
DELETE FROM notes WHERE topic IN ('home', 'region', 'forward', 'first platform');
