-- The known pages that audits have failed to read, since each was last read.
CREATE TABLE misses (
    key TEXT NOT NULL,
    audit INTEGER NOT NULL,
    started_at TEXT NOT NULL,  -- of that audit, which may be purged first
    hindrance TEXT NOT NULL,   -- closed, withheld or outage
    PRIMARY KEY (key, audit)
) WITHOUT ROWID;

ALTER TABLE pages ADD COLUMN since INTEGER NOT NULL DEFAULT 0;  -- the audit that made this row

-- A good audit ran to its end, met no wall, and missed no contact.
ALTER TABLE audits ADD COLUMN is_good INTEGER NOT NULL DEFAULT 0;
UPDATE audits SET is_good = 1 WHERE status = 'complete';

-- The region in which an audit read phone numbers, and the one that the site keeps.
ALTER TABLE audits ADD COLUMN region TEXT;
ALTER TABLE site ADD COLUMN region TEXT;
UPDATE audits SET region = (SELECT json_extract(CAST(reading AS TEXT), '$.region') FROM pages WHERE audit = audits.id);
UPDATE site SET region = (SELECT region FROM audits WHERE region != '' ORDER BY id DESC)
WHERE (SELECT count(*) FROM pages) > 1 OR EXISTS (SELECT 1 FROM hits WHERE kind = 'phone');

-- How far accept rules cover a contact (accepted, spread or expired) and on how many pages it stands, with both as
-- they were before the last audit.
ALTER TABLE reported ADD COLUMN cover TEXT;
ALTER TABLE reported ADD COLUMN earlier_cover TEXT;
ALTER TABLE reported ADD COLUMN page_count INTEGER;
ALTER TABLE reported ADD COLUMN earlier_page_count INTEGER;
UPDATE reported SET page_count = (
    SELECT count(DISTINCT page) FROM hits WHERE hits.kind = reported.kind AND hits.value = reported.value
);
