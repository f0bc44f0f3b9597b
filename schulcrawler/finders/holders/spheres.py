"""Whether an entry is about somebody's work, or about their club and private life."""

from itertools import chain

from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.cues import ORGANISATIONS
from schulcrawler.finders.holders.employers import has_employer
from schulcrawler.finders.holders.lexicon import LISTS, Tag
from schulcrawler.finders.holders.mailboxes import is_persons_mailbox, is_private_provider

PRIVATE_LIFE = Tag.VOLUNTEER | Tag.FAMILY | Tag.ADVERT
CLUB_LIFE = Tag.BOARD | Tag.CLUB | Tag.PASTIME
EMPLOYED = Tag.JOB | Tag.TEACHER | Tag.UNIT | Tag.DESK | Tag.WORKPLACE
_COUNSELLING = tuple(LISTS["counselling"])
VENUES = tuple(LISTS["venues"])


def is_employed(block: Block, tags: Tag) -> bool:
    """Whether the tags show a job, outside a club."""
    return bool(tags & (Tag.JOB | Tag.UNIT | Tag.WORKPLACE)) and not is_in_club(block)


def is_in_club(block: Block) -> bool:
    """A club's "Geschäftsführerin" or "Mitgliederverwaltung" is one more volunteer, who works from home."""
    if not block.topic & (CLUB_LIFE | Tag.VOLUNTEER) or has_employer(block):
        return False
    if block.topic & (CLUB_LIFE | Tag.UNIT) == Tag.PASTIME | Tag.UNIT:
        return False  # "Verwaltung für Jugend und Sport"
    bodies = [cue for cue in block.before if cue.tag in ORGANISATIONS]
    return all(cue.tag is Tag.CLUB or cue.text.endswith(VENUES) or cue.text.startswith("verein") for cue in bodies)


def own_mailboxes(block: Block) -> list[str]:
    """Return those of its mailboxes that are built from a name."""
    return [address for address in block.mailboxes if is_persons_mailbox(address, block)]


def has_private_mailbox(block: Block) -> bool:
    """Whether one of those is at a free provider."""
    return any(map(is_private_provider, own_mailboxes(block)))


def is_counsellor(block: Block) -> bool:
    """Whether it stands under or after "Schulsozialarbeit" or the like, whose staff have phones for their work."""
    cues = chain(block.before[:1], *(title.cues for title in block.titles))
    is_service = any(cue.text.endswith(_COUNSELLING) for cue in cues)
    return is_service and not (block.tags & PRIVATE_LIFE or block.topic & Tag.CLUB or has_private_mailbox(block))
