-- What the OCR worker read in each picture, so that the same picture is read once.
CREATE TABLE pictures (
    key TEXT PRIMARY KEY,   -- our version and the picture's digest
    audit INTEGER NOT NULL, -- the last audit that used it
    content BLOB NOT NULL   -- JSON
);
