"""Whether an entry is that of a firm, or of somebody whom one employs."""

from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.cues import NAMES, names_businesses
from schulcrawler.finders.holders.layout import ENTRY
from schulcrawler.finders.holders.lexicon import LISTS, Tag

_EMPLOYERS, _TRADES = tuple(LISTS["employers"]), tuple(LISTS["trades"])


def has_employer(block: Block) -> bool:
    """Whether the entry is that of somebody who is paid, also on a club's page."""
    is_employed = any(cue.tag not in NAMES | Tag.VOLUNTEER and cue.text.endswith(_EMPLOYERS) for cue in block.before)
    is_employed = is_employed or any("hosting" in cue.text for cue in block.before)
    is_listed = any(names_businesses(cue.text) for title in block.titles for cue in title.cues)
    is_listed = is_listed and not block.tags & (Tag.VOLUNTEER | Tag.BOARD | Tag.FAMILY | Tag.CLUB)
    return is_employed or is_listed or is_in_business(block)


def is_in_business(block: Block) -> bool:
    """Whether the entry is a firm's, by its legal form or its trade."""
    words = (word for cue in block.before if cue.tag not in ENTRY | NAMES for word in cue.text.split("-"))
    is_in_passing = block.is_prose or block.tags & (Tag.ADVERT | Tag.FAMILY | Tag.CLUB)  # "neben der Fahrschule"
    trades = () if is_in_passing else _TRADES
    # "Webdesign Probe" is a firm, and "Webdesign: Tilda Probe" may be a parent.
    is_studio = block.before_name.endswith("design ")
    return is_studio or any(word in LISTS["firms"] or word.endswith(trades) for word in words)
