-- The store of one site, format 1. Times are UTC, as 2027-01-11T05:00:00Z.

CREATE TABLE site (
    label TEXT NOT NULL,   -- the start URL or folder of the last audit
    id_key BLOB NOT NULL   -- the secret behind the ids of findings
);

CREATE TABLE audits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    fingerprint TEXT NOT NULL,  -- our version and the options that shape results
    finished_at TEXT,           -- NULL, like the columns below, until a report is written
    status TEXT,
    counts TEXT                 -- JSON, for the trend
);

-- Each URL that the latest audit knows: its queue, and what became of each entry.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    budget TEXT NOT NULL,       -- the limit that it counts against: page, asset, data, image or sitemap
    depth INTEGER NOT NULL,
    turn INTEGER NOT NULL,      -- the lowest goes first
    suspect INTEGER NOT NULL,   -- only pages that repeat others link to it
    state TEXT NOT NULL,        -- queued, active, read, skipped, redirected, or done (a sitemap)
    charged INTEGER NOT NULL DEFAULT 0,
    reason TEXT,                -- why it was skipped, or why a page that was read is not whole
    detail TEXT,
    status INTEGER,
    content_type TEXT,
    moved_to TEXT               -- the key that a permanent redirect leads to
);
CREATE INDEX queue ON visits (budget, turn, depth, id) WHERE state = 'queued';

-- Working memory of the latest audit, kept so that it can be resumed: texts seen, hosts refused.
CREATE TABLE notes (
    topic TEXT NOT NULL,
    note NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (topic, note)
) WITHOUT ROWID;

-- The last reading of each page, document and asset, whichever audit made it.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    budget TEXT NOT NULL,
    depth INTEGER NOT NULL,
    audit INTEGER NOT NULL,
    read_at TEXT NOT NULL,
    reading BLOB NOT NULL       -- JSON: validators, links and whatever else stands in for an unchanged page
);

-- A hit stays until its page is read again without it, or is gone. It is current if `audit` is the latest.
CREATE TABLE hits (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    audit INTEGER NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    source TEXT NOT NULL,
    hit BLOB NOT NULL           -- JSON
);
CREATE INDEX hits_by_page ON hits (page);
CREATE INDEX hits_by_value ON hits (kind, value);

-- What reports have told the owner so far. A resumed audit reports twice, so the state before it is kept too.
CREATE TABLE reported (
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    is_contact INTEGER NOT NULL,  -- an address, a number or a URL with a password
    audit INTEGER NOT NULL,       -- the last audit that wrote a report
    earlier TEXT,                 -- its confidence before that audit; NULL if it was not on the site
    confidence TEXT,              -- its confidence after that audit; NULL if it is fixed
    seen_in INTEGER NOT NULL,     -- the last audit that found it
    PRIMARY KEY (kind, value)
) WITHOUT ROWID;
