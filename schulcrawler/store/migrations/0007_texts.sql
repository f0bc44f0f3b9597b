-- Keeps the text of pages, for a search by person.

-- A page's text stays until it is read again whole, or is gone. It is current if `audit` is the latest.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice, since the index may still know an old one
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    audit INTEGER NOT NULL,
    is_rendered INTEGER NOT NULL,
    passages BLOB NOT NULL                 -- JSON, packed with Zstandard
);
CREATE INDEX texts_by_page ON texts (page);

-- The folded words of each text, under its id. It holds no copy of the text, and nothing for ranking.
CREATE VIRTUAL TABLE text_index USING fts5(words, content = '', columnsize = 0, tokenize = 'ascii');

-- One row. The index is brought up to date when an audit ends, and a search reads the later texts one by one.
CREATE TABLE text_index_state (
    indexed_to INTEGER NOT NULL,     -- the id of the last text in the index
    has_gone_texts INTEGER NOT NULL  -- the index holds words of texts that were deleted
);
INSERT INTO text_index_state VALUES (0, 0);
CREATE TRIGGER text_is_gone AFTER DELETE ON texts BEGIN
    UPDATE text_index_state SET has_gone_texts = 1 WHERE old.id <= indexed_to AND NOT has_gone_texts;
END;

-- No reading without a text may stand in for a page that answers 304.
UPDATE pages SET reading = CAST(json_remove(CAST(reading AS TEXT), '$.fingerprint') AS BLOB);
