-- The page that a hit belongs to if its own URL is only a copy, and whether that page lacks the value.
ALTER TABLE hits ADD COLUMN copy_of TEXT;
ALTER TABLE hits ADD COLUMN only_in TEXT;
CREATE INDEX hits_by_original ON hits (copy_of) WHERE copy_of IS NOT NULL;

ALTER TABLE visits ADD COLUMN role TEXT NOT NULL DEFAULT 'content';  -- or machinery, or probe
ALTER TABLE visits ADD COLUMN unlinked INTEGER NOT NULL DEFAULT 0;   -- no page has linked to it so far
ALTER TABLE visits ADD COLUMN leads_to TEXT;                         -- the key at the end of its redirects
