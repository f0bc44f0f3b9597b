"""Running audits: one in this process, or many on all cores or on Scrapyd servers."""
