-- An accepted list of people is open again when it grows.

CREATE TABLE accepted_lists (
    value TEXT NOT NULL,
    rule TEXT NOT NULL,
    listed BLOB NOT NULL,
    is_outgrown INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (value, rule)
);

-- A theme's `lang="en-US"` may have given it. The next audit looks again.
UPDATE site SET region = NULL WHERE region IN ('US', 'GB');
