"""Whose street address or phone number it is, by the block around it."""

import re
from itertools import pairwise

from schulcrawler.finders.holders.blocks import OFFICES, Block
from schulcrawler.finders.holders.cues import CONTACTS, ORGANISATIONS, Cue, signs_of
from schulcrawler.finders.holders.lexicon import LISTS, Sign, plain
from schulcrawler.finders.holders.mailboxes import is_private_provider, shows_name
from schulcrawler.model import Holder

_PRIVATE_LIFE = Sign.VOLUNTEER | Sign.FAMILY | Sign.ADVERT
_EMPLOYED = Sign.JOB | Sign.TEACHER | Sign.UNIT | Sign.DESK
_EXTENSION = re.compile(r"\d[ /)]+[\d ]*\d ?[-–] ?(\d{1,4})\Z|\A[-–]|DW")
_SWITCHBOARD = re.compile(r"\d ?[-– ] ?0\Z")
_OTHER_MENTIONS = 3


def holder_of_street(street: str, block: Block) -> Holder:
    """`block` is that of the street itself, or of a contact below it."""
    holder = _holder_of_street(street, block)
    return "office" if holder == "person" and _is_offices_elsewhere(street, block) else holder


def _holder_of_street(street: str, block: Block) -> Holder:
    lead = block.before
    if streets := [index for index, cue in enumerate(lead) if cue.text == street]:
        lead = lead[: streets[-1]]
    signs, name = signs_of(lead), block.name
    if (signs | block.label) & Sign.PRIVATE:
        return "private"
    if name is None:
        if signs & (OFFICES | Sign.JOB):
            return "office"
        return "private" if (block.line_signs | block.topic) & (Sign.ADVERT | Sign.PUPILS) else "unknown"
    between = signs_of(lead[lead.index(name) + 1 :]) if name in lead else signs
    is_private_role = signs & (_PRIVATE_LIFE | Sign.BOARD)
    # "Kassenwart des TSV" says what somebody is, and "Sporthalle" where to go.
    if between & (OFFICES & ~Sign.CLUB if is_private_role else OFFICES):
        return "office"
    if signs & Sign.CARE_OF:
        return "private"
    is_public = any(word in plain(street) for word in LISTS["public_streets"])
    if signs & ORGANISATIONS and (signs & Sign.REPRESENTS or is_public):
        return "office"
    if is_private_role and not signs & Sign.DESK:
        return "private"
    if is_public or signs & (OFFICES | Sign.JOB):
        return "office"
    return "private" if block.topic & (_PRIVATE_LIFE | Sign.BOARD | Sign.PUPILS) else "person"


def _is_offices_elsewhere(street: str, block: Block) -> bool:
    """An imprint repeats the organisation's address under the name of whoever answers for it."""
    return any(_holder_of_street(street, other) == "office" for other in block.layout.mentions(street, _OTHER_MENTIONS))


def holder_of_number(written: str, block: Block, *, is_mobile: bool, is_fax: bool) -> Holder:
    label, name = block.label, block.name
    mailboxes = [cue.text.lower() for cue in block.before + block.after if cue.sign is Sign.MAILBOX]
    own_mailboxes = [address for address in mailboxes if shows_name(address, name.text if name else "")]
    if label & Sign.PRIVATE:
        return "private"
    if label & Sign.DESK and not block.signs & Sign.CARE_OF:
        return "work" if name and _is_own_office(block, name) else "office"
    if label & Sign.WORK:
        return "work" if name and not is_fax else "office"
    if name is None and not (own_mailboxes and not block.signs & OFFICES):
        return "office" if is_fax else _holder_without_name(block, is_mobile)
    street = _street_of_person(block)
    at_street = street and holder_of_street(street.text, block)
    if at_street in ("private", "person"):
        return "private"
    if is_fax or _SWITCHBOARD.search(written):
        return "office"
    if block.signs & _PRIVATE_LIFE or label & (Sign.FAMILY | Sign.PUPILS | Sign.VOLUNTEER):
        return "private"
    has_private_mailbox = any(map(is_private_provider, own_mailboxes))
    if is_mobile:
        is_on_card = block.signs & (Sign.JOB | Sign.UNIT) and block.signs & CONTACTS and not has_private_mailbox
        return "work" if is_on_card else "person"
    is_extension = _EXTENSION.search(written) is not None
    if block.signs & Sign.DESK and not block.signs & (Sign.TEACHER | Sign.BOARD):
        return "office"
    # A letterhead begins with the organisation, and a person's card with the name.
    above_name = signs_of(block.before[: block.before.index(name)]) if name in block.before else block.signs
    is_letterhead = at_street == "office" and (above_name & ORGANISATIONS or not block.signs & OFFICES)
    is_in_imprint = is_letterhead or (block.signs & Sign.REPRESENTS and not block.is_name_on_line)
    if is_in_imprint and not (is_extension or own_mailboxes):
        return "office"
    if is_extension or block.signs & (_EMPLOYED | Sign.ORGANISATION):
        return "work"
    if has_private_mailbox or (block.signs | block.line_signs) & (Sign.BOARD | Sign.CLUB | Sign.ADVERT):
        return "private"
    if block.topic & (_PRIVATE_LIFE | Sign.PUPILS | Sign.BOARD) and not block.topic & Sign.TEACHER:
        return "private"
    return "work" if block.topic & _EMPLOYED else "private" if block.topic & Sign.CLUB else "person"


def _is_own_office(block: Block, name: Cue) -> bool:
    """In "Frau Probe, Büro: …" it is her desk, and in "Frau Probe, Sekretariat: …" the school's."""
    desks = {cue.text for cue in block.before + block.after if cue.sign is Sign.DESK}
    return desks <= {"buero", "office"} and not (
        block.before and block.before[0].sign is Sign.DESK and name in block.before
    )


def _holder_without_name(block: Block, is_mobile: bool) -> Holder:
    signs = block.signs
    if signs & (Sign.DESK | Sign.UNIT | Sign.JOB) and not (is_mobile and signs & Sign.MAYBE_NAME):
        return "office"
    if block.label & (Sign.FAMILY | Sign.PUPILS) and not block.is_prose and (is_mobile or not signs & ORGANISATIONS):
        return "private" if is_mobile or block.topic & (Sign.FAMILY | Sign.PUPILS) else "unknown"
    if signs & (Sign.VOLUNTEER | Sign.BOARD | Sign.TEACHER):
        return "private" if signs & Sign.VOLUNTEER else "person" if is_mobile else "unknown"
    # In a sentence, a club or a hall is more often the subject than the owner of a mobile.
    if signs & ORGANISATIONS and not (is_mobile and (block.is_prose or signs & Sign.MAYBE_NAME)):
        return "office"
    if (signs | block.line_signs | block.topic) & Sign.ADVERT:
        return "private"
    return "private" if signs & Sign.MAYBE_NAME and _follows_street(block) else "unknown"


def _follows_street(block: Block) -> bool:
    return (Sign.MAYBE_NAME, Sign.STREET) in pairwise(cue.sign for cue in block.before)


def _street_of_person(block: Block) -> Cue | None:
    """The first street after the name."""
    cues = block.before + block.after
    start = cues.index(block.name) if block.name in cues else len(cues)
    return next((cue for cue in cues[start:] if cue.sign is Sign.STREET), None)
