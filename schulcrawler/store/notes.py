"""The working memory of the latest audit. It is stored so that the audit can be resumed."""

import sqlite3
from collections.abc import Iterable
from enum import StrEnum


class Topic(StrEnum):
    """What a note is. The values are stored."""

    PLATFORM = "platform"  # a CMS that was recognised
    GIVEN_BY_API = "given"  # an item or a collection that an API has given
    GIVEN_POST = "given post"  # the digest of a post's URL that an API has given
    LISTS_GIVEN = "lists given"  # a family, counted for each archive in a row that listed only such posts
    FAILED_IN_API = "failed in api"  # a collection of which a page was not read
    LISTING = "listing"  # the URL of a folder that lists its files
    REFUSED_HOST = "refused host"  # one that the browser was not allowed to reach
    # For the order of the queue
    URLS_OF = "urls of"  # a narrow pattern, counted for each of its URLs
    PATTERNS_OF = "patterns of"  # a wide pattern, counted for each of its narrow ones
    PATHS_WITH = "paths with"  # the names in a query, counted for each path that has them
    # For traps
    SEEN = "seen"  # the digest of a text or a contact
    REPEATS = "repeats"  # of a level: a pattern, counted for each page in a row that repeated another
    # For sampling
    NOTHING_NEW = "barren"  # a family, counted for each URL in a row that brought nothing new
    EXCERPTS = "excerpts"  # a family with the excerpts that one of its pages showed
    PAGED_THROUGH = "paged through"  # an excerpt on a numbered page of an archive
    OWN_TEXT = "own text"  # the digest of a sentence in an archive
    IN_SITEMAP = "in sitemap"  # the key of a generated URL that a sitemap lists
    FIRST_URL = "first url"  # of an article's name: the key under which it was first linked
    UNREAD_LIST = "unread list"  # a family of archives that the page limit has cut
    SIGNED = "signed"  # of a page's key: its URL with TYPO3's hash


def _name(topic: Topic, of: str) -> str:
    return f"{topic} {of}" if of else topic


class Notes:
    """Counted notes under a topic. `of` narrows a topic down. The caller commits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, topic: Topic, note: str | int, of: str = "") -> int:
        """Count a note, and return how often it was noted before."""
        statement = "INSERT INTO notes VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count - 1"
        return int(self._db.execute(statement, (_name(topic, of), note)).fetchone()[0])

    def add_new(self, topic: Topic, notes: Iterable[int]) -> bool:
        """Add the notes that are not there yet, and return whether there was one."""
        rows = [(topic, note) for note in sorted(notes)]
        return self._db.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?, 1)", rows).rowcount > 0

    def count(self, topic: Topic, note: str | int, of: str = "") -> int:
        """Return how often a note was added."""
        statement = "SELECT coalesce(max(count), 0) FROM notes WHERE topic = ? AND note = ?"
        return int(self._db.execute(statement, (_name(topic, of), note)).fetchone()[0])

    def remove(self, topic: Topic, note: str, of: str = "") -> None:
        """Set a note's count back to 0."""
        self._db.execute("DELETE FROM notes WHERE topic = ? AND note = ?", (_name(topic, of), note))

    def all(self, topic: Topic, of: str = "") -> list[str]:
        """Return the notes of a topic, sorted."""
        rows = self._db.execute("SELECT note FROM notes WHERE topic = ? ORDER BY note", (_name(topic, of),))
        return [note for (note,) in rows]
