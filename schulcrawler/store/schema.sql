-- The store of one site, as the migrations leave it. This file is for reading: a test compares it with their result.
-- Times are UTC, as 2027-01-11T05:00:00Z.

-- One row.
CREATE TABLE site (
    label TEXT NOT NULL,   -- the start URL or folder of the last audit
    id_key BLOB NOT NULL,  -- the secret behind the ids of findings
    region TEXT            -- in which its national phone numbers are read
);

CREATE TABLE audits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    fingerprint TEXT NOT NULL,           -- our version and the options that shape results
    finished_at TEXT,                    -- NULL, like the next two, until a report is written
    status TEXT,
    counts TEXT,                         -- JSON, for the trend
    is_good INTEGER NOT NULL DEFAULT 0,  -- it ran to its end, and met no wall
    region TEXT,                         -- NULL, like the next three, until the start page is read
    home TEXT,                           -- the URL at which the start page answered
    forwards_to TEXT,                    -- where a start page without content sends its visitors
    platform TEXT,                       -- the first CMS that was recognised
    checked_at TEXT,                     -- when "Check again" last amended it
    is_outage INTEGER NOT NULL DEFAULT 0 -- an outage or a wall kept it from reading the site, or a part of it
);

-- One row at most: what the last report needs besides the audit's results.
CREATE TABLE last_report (
    audit INTEGER NOT NULL,
    site TEXT NOT NULL,
    compared_with TEXT,     -- when the audit before it began, which may have been purged since
    crawl TEXT NOT NULL,    -- JSON: the verdict
    options TEXT NOT NULL,  -- JSON: those that shaped the report
    rules TEXT NOT NULL,    -- JSON: the accept rules
    detail TEXT             -- the verdict's message
);

-- Each URL that the latest audit knows: its place in the queue, and what became of it.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    budget TEXT NOT NULL,                  -- the limit that it counts against
    depth INTEGER NOT NULL,
    priority INTEGER NOT NULL,             -- the lowest goes first
    suspect INTEGER NOT NULL,              -- only pages that repeat others link to it
    state TEXT NOT NULL,                   -- queued, active, read, skipped, redirected, or done (a sitemap or a probe)
    charged INTEGER NOT NULL DEFAULT 0,    -- it was counted against its limit
    reason TEXT,                           -- why it was skipped, or why a page that was read is not whole
    detail TEXT,
    status INTEGER,
    content_type TEXT,
    moved_to TEXT,                         -- the key that a permanent redirect leads to
    role TEXT NOT NULL DEFAULT 'content',  -- or machinery (a generated URL), or probe
    unlinked INTEGER NOT NULL DEFAULT 0,   -- no page has linked to it so far
    leads_to TEXT                          -- the key at the end of its redirects
);
CREATE INDEX queue ON visits (budget, priority, depth, id) WHERE state = 'queued';

-- The working memory of the latest audit, stored so that it can be resumed. `Topic` in notes.py lists the topics.
CREATE TABLE notes (
    topic TEXT NOT NULL,
    note NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (topic, note)
) WITHOUT ROWID;

-- The last reading of each page, document and asset, whichever audit made it.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    budget TEXT NOT NULL,
    depth INTEGER NOT NULL,
    audit INTEGER NOT NULL,                    -- the last audit that read or confirmed it
    read_at TEXT NOT NULL,
    reading BLOB NOT NULL,                     -- JSON: validators, links, and all else that a 304 reuses
    since INTEGER NOT NULL DEFAULT 0,          -- the audit that made this row
    is_superseded INTEGER NOT NULL DEFAULT 0,  -- the page has changed or gone; kept until walls are ruled out
    is_reopened INTEGER NOT NULL DEFAULT 0     -- "Check again" is about to read it
);
CREATE UNIQUE INDEX current_by_key ON pages (key) WHERE NOT is_superseded;
CREATE UNIQUE INDEX superseded_by_key ON pages (key) WHERE is_superseded;
CREATE VIEW current_pages AS SELECT * FROM pages WHERE NOT is_superseded;

-- A hit stays until its page is read again without it, is gone, or has been unpublished.
CREATE TABLE hits (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    audit INTEGER NOT NULL,                   -- the last audit that saw it
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    source TEXT NOT NULL,
    hit BLOB NOT NULL,                        -- JSON
    copy_of TEXT,                             -- the page that it belongs to, if its own URL is a copy
    only_in TEXT,                             -- set if that page lacks the value
    is_doubtful INTEGER NOT NULL DEFAULT 0,   -- this and the next three repeat fields of `hit`, for queries
    has_password INTEGER NOT NULL DEFAULT 0,
    is_ocr INTEGER NOT NULL DEFAULT 0,
    copy_kind TEXT
);
CREATE INDEX hits_by_page ON hits (page);
CREATE INDEX hits_by_value ON hits (kind, value);
CREATE INDEX hits_by_original ON hits (copy_of) WHERE copy_of IS NOT NULL;

-- What reports have told the owner. A resumed audit reports twice, so the state before the last audit is kept too.
CREATE TABLE reported (
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    is_contact INTEGER NOT NULL,  -- personal data, or a URL with a password
    audit INTEGER NOT NULL,       -- the last audit that wrote a report
    earlier TEXT,                 -- its confidence before that audit; NULL if it was not on the site
    confidence TEXT,              -- its confidence after that audit; NULL if it is fixed
    seen_in INTEGER NOT NULL,     -- the last audit that found it
    cover TEXT,                   -- its acceptance: accepted, spread or expired
    earlier_cover TEXT,
    page_count INTEGER,
    earlier_page_count INTEGER,
    first_seen TEXT,
    last_seen TEXT,
    urls TEXT,                    -- JSON: some of the pages on which it was last seen
    fixed_at TEXT,
    PRIMARY KEY (kind, value)
) WITHOUT ROWID;

-- The known pages that audits have failed to read, since each was last read.
CREATE TABLE misses (
    key TEXT NOT NULL,
    audit INTEGER NOT NULL,
    started_at TEXT NOT NULL,  -- of that audit, which may be purged first
    hindrance TEXT NOT NULL,   -- the cause: closed, or outage for any other
    PRIMARY KEY (key, audit)
) WITHOUT ROWID;

-- A page's text, for searching. It stays until the page is read again whole, or is gone.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice, since the index may still know an old one
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    audit INTEGER NOT NULL,
    is_rendered INTEGER NOT NULL,
    passages BLOB NOT NULL                 -- JSON, packed with Zstandard
);
CREATE INDEX texts_by_page ON texts (page);

-- The folded words of each text, under its id. It holds no copy of the text.
CREATE VIRTUAL TABLE text_index USING fts5(words, content = '', columnsize = 0, tokenize = 'ascii');

-- One row. The index is updated when an audit ends, and a search reads later texts one by one.
CREATE TABLE text_index_state (
    indexed_to INTEGER NOT NULL,     -- the id of the last text in the index
    has_gone_texts INTEGER NOT NULL  -- the index holds words of texts that were deleted
);
CREATE TRIGGER text_is_gone AFTER DELETE ON texts BEGIN
    UPDATE text_index_state SET has_gone_texts = 1 WHERE old.id <= indexed_to AND NOT has_gone_texts;
END;

-- What the OCR worker read in each picture, so that the same picture is read once.
CREATE TABLE pictures (
    key TEXT PRIMARY KEY,    -- our version and the picture's digest
    audit INTEGER NOT NULL,  -- the last audit that used it
    content BLOB NOT NULL    -- JSON
);

-- The watch list of the latest audit.
CREATE TABLE watched (
    given TEXT NOT NULL,
    surname TEXT NOT NULL
);

-- The pages of a site that is larger than the page limit. It is empty for any other site.
CREATE TABLE turns (
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    is_probe INTEGER NOT NULL,
    asked_in INTEGER  -- the last audit that requested it; NULL if none has
);

-- What may hold personal data, and cannot be read by an audit.
CREATE TABLE unchecked (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT,
    linked_from TEXT,       -- a page that links to it
    since INTEGER NOT NULL  -- the first audit that listed it
);

-- Each list of people as it was when a rule first accepted it.
CREATE TABLE accepted_lists (
    value TEXT NOT NULL,
    rule TEXT NOT NULL,                      -- its key; empty for the list as the last report had it
    listed BLOB NOT NULL,                    -- JSON, with no name
    is_outgrown INTEGER NOT NULL DEFAULT 0,  -- it has since gained somebody or a column
    PRIMARY KEY (value, rule)
);

-- When each finding stood on each page. `keep_days` leaves it alone, since a row that has ended holds no personal data.
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    finding TEXT,           -- its id; NULL once the row has ended, and empty if an upgrade has not yet masked such a row
    sighting BLOB NOT NULL  -- JSON
);
CREATE INDEX sightings_by_finding ON sightings (finding);
