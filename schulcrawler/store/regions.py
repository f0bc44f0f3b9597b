"""The region in which a site's national phone numbers are read."""

import sqlite3


class Regions:
    """The region of each audit, and the one that the site keeps. The caller commits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def kept(self) -> str:
        return str(self._db.execute("SELECT coalesce(region, '') FROM site").fetchone()[0])

    def keep(self, region: str) -> None:
        """A lone page with no number, such as a parked one, settles nothing."""
        self._db.execute(
            "UPDATE site SET region = ? WHERE EXISTS (SELECT 1 FROM pages WHERE budget = 'page' LIMIT 1 OFFSET 1)"
            " OR EXISTS (SELECT 1 FROM hits WHERE kind = 'phone')",
            (region,),
        )

    def note(self, audit: int, region: str) -> None:
        self._db.execute("UPDATE audits SET region = ? WHERE id = ?", (region, audit))
