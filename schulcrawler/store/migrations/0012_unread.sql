-- What a site's audits have left unread outlasts each of them.

CREATE TABLE turns (
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    is_probe INTEGER NOT NULL,
    asked_in INTEGER
);

INSERT INTO turns
SELECT key, url, depth, role = 'probe', iif(reason IS 'page_limit', NULL, (SELECT max(id) FROM audits)) FROM visits
WHERE budget = 'page' AND (charged OR (reason = 'page_limit' AND role = 'content' AND NOT suspect))
AND EXISTS (SELECT 1 FROM visits WHERE reason = 'page_limit' AND role = 'content');

CREATE TABLE unchecked (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT,
    linked_from TEXT,
    since INTEGER NOT NULL
);

UPDATE misses SET hindrance = 'outage' WHERE hindrance = 'withheld';
