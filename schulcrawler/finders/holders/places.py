"""Whose street address or phone number it is, by the block around it. In each function, the first rule that fits."""

import re

from schulcrawler.finders.holders.blocks import Block, blocks_of_repeated
from schulcrawler.finders.holders.cues import OFFICES, ORGANISATIONS, Cue, signs_of
from schulcrawler.finders.holders.lexicon import LISTS, Sign, is_given_name, plain
from schulcrawler.finders.holders.mailboxes import is_private_provider, names_role, shows_name
from schulcrawler.model import Holder

_PRIVATE_LIFE = Sign.VOLUNTEER | Sign.FAMILY | Sign.ADVERT
_CLUB_LIFE = Sign.BOARD | Sign.CLUB | Sign.PASTIME
_EMPLOYED = Sign.JOB | Sign.TEACHER | Sign.UNIT | Sign.DESK | Sign.WORKPLACE
_EXTENSION = re.compile(r"\d[ /)]+[\d ]*\d ?[-–] ?(\d{1,4})\Z|\A[-–]|DW")
_SWITCHBOARD = re.compile(r"\d ?[-– ] ?0\Z")
_GENERAL = ("fax", "telefax", "info@", "sekretariat@", "poststelle@", "office@", "kontakt@")
_LABEL_OR_MAILBOX = Sign.LABEL | Sign.MAILBOX
_OTHER_MENTIONS = 3


def holder_of_street(street: str, block: Block) -> Holder:
    """`block` is that of the street itself, or of a contact below it."""
    holder = _holder_of_street(street, block)
    if holder != "person":
        return holder
    # An imprint repeats the organisation's address under the name of whoever answers for it.
    others = blocks_of_repeated(street, block.layout, _OTHER_MENTIONS)
    return "office" if any(_holder_of_street(street, other) == "office" for other in others) else holder


def _holder_of_street(street: str, block: Block) -> Holder:
    lead = block.before
    if streets := [index for index, cue in enumerate(lead) if cue.text == street]:
        lead = lead[: streets[-1]]
    if street[:1].isdigit() and lead and lead[-1].sign is Sign.WORD:
        lead = lead[:-1]  # Above a postcode, that is a village's street.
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
    if is_public or signs & (Sign.DESK | Sign.ORGANISATION):
        return "office"
    if block.topic & Sign.WORKPLACE and block.is_in_row:
        return "office"
    if _has_private_mailbox(block) or block.topic & (_PRIVATE_LIFE | Sign.BOARD | Sign.PUPILS):
        return "private"
    # At home, the street comes right below the name. Words between the two are a job or a firm.
    is_apart = between & Sign.WORD and not (block.is_prose or block.is_in_row or block.topic & _CLUB_LIFE)
    return "office" if is_apart or _is_employed(block, signs & (Sign.JOB | Sign.UNIT | Sign.WORKPLACE)) else "person"


def holder_of_number(written: str, block: Block, *, is_mobile: bool, is_fax: bool) -> Holder:
    label, name = block.label, block.name
    if label & Sign.PRIVATE or _is_for_after_hours(block):
        return "private"
    if label & Sign.DESK and not block.signs & Sign.CARE_OF:
        return "work" if name and _is_own_office(block) else "office"
    if label & Sign.WORK:
        return "work" if name and not is_fax else "office"
    if name is None and not block.is_own_word and (block.signs & OFFICES or not _own_mailboxes(block)):
        return "office" if is_fax else _holder_without_name(block, is_mobile)
    street = _street_of_person(block)
    at_street = holder_of_street(street.text, block) if street else None
    if at_street in ("private", "person"):
        return "private"
    if is_fax or _SWITCHBOARD.search(written):
        return "office"
    is_extension = bool(_EXTENSION.search(written))
    is_at_work = _is_at_work_anyway(block, is_extension)
    if not is_at_work and (block.signs & _PRIVATE_LIFE or label & (Sign.FAMILY | Sign.PUPILS | Sign.VOLUNTEER)):
        return "private"
    if is_mobile:
        if block.signs & block.line_signs & (Sign.DESK | Sign.TEACHER | Sign.BOARD) == Sign.DESK and not block.is_prose:
            return "office"
        is_on_card = (block.signs & Sign.NUMBER or _own_mailboxes(block)) and not _has_private_mailbox(block)
        jobs = block.signs & (Sign.JOB | Sign.UNIT | Sign.WORKPLACE)
        return "work" if is_on_card and _is_employed(block, jobs) else "person"
    if is_at_work and not block.signs & Sign.DESK:
        return "work"
    return _holder_of_landline(block, is_at_office=at_street == "office", is_extension=is_extension)


def _is_for_after_hours(block: Block) -> bool:
    """A person who is reached in the evening is at home. With nobody named, only "… (abends)" says so."""
    signs = block.line_signs if block.is_own_word else block.label if block.name else signs_of(block.after[:1])
    return bool(signs & Sign.AFTER_HOURS) and not block.signs & (OFFICES | Sign.SERVICE | Sign.WORKPLACE)


def _is_at_work_anyway(block: Block, is_extension: bool) -> bool:
    """A teacher may coach a team, and a town hall has a desk for families."""
    if block.is_in_row and block.topic & (Sign.WORKPLACE | Sign.WORK) and not block.topic & _PRIVATE_LIFE:
        return True
    if is_extension and block.signs & (_EMPLOYED | Sign.ORGANISATION):
        return True
    return block.line_signs & (Sign.TEACHER | _PRIVATE_LIFE) == Sign.TEACHER


def _holder_of_landline(block: Block, *, is_at_office: bool, is_extension: bool) -> Holder:
    """For a number with a person named, and with nothing so far to show that it is at their home."""
    signs, topic = block.signs, block.topic
    if signs & Sign.DESK and not signs & (Sign.TEACHER | Sign.BOARD | Sign.JOB):
        return "office"
    if is_extension:
        return "work"
    if not _own_mailboxes(block) and _is_in_letterhead(block, is_at_office):
        return "office"
    if signs & Sign.TEACHER or (signs & _EMPLOYED and not topic & (Sign.BOARD | Sign.PASTIME | Sign.VOLUNTEER)):
        return "work"
    if signs & (Sign.CLUB | Sign.PASTIME):
        return "private"
    if signs & Sign.ORGANISATION:
        return "work"
    if _has_private_mailbox(block) or (signs | block.line_signs) & (Sign.BOARD | Sign.CLUB | Sign.ADVERT):
        return "private"
    if _is_about_private_life(block):
        return "private"
    # An office does not give its people's given names alone.
    is_familiar = block.name and " " not in block.name.text and is_given_name(block.name.text) and block.is_prose
    return "work" if topic & _EMPLOYED else "private" if topic & Sign.CLUB or is_familiar else "person"


def _is_about_private_life(block: Block) -> bool:
    """By the headings. "Fach" heads a column of teachers, but also one of pupils who give lessons."""
    topic = block.topic
    if any(title.signs & Sign.ADVERT for title in block.titles):
        return True
    return bool(topic & (_PRIVATE_LIFE | Sign.PUPILS | Sign.BOARD | Sign.PASTIME)) and not topic & Sign.TEACHER


def _is_in_letterhead(block: Block, is_at_office: bool) -> bool:
    """A letterhead names its head, but begins with the organisation and has a fax or a general mailbox."""
    above_name = signs_of(block.before[: block.before.index(block.name)]) if block.name in block.before else block.signs
    if is_at_office and not block.is_in_row and (above_name & ORGANISATIONS or not block.signs & OFFICES):
        return True
    is_general = any(cue.text.lower().startswith(_GENERAL) for cue in block.after if cue.sign in _LABEL_OR_MAILBOX)
    is_head = block.signs & Sign.REPRESENTS or (is_general and block.signs & _EMPLOYED)
    return bool(is_head) and not block.is_name_on_line


def _is_employed(block: Block, jobs: Sign) -> bool:
    """A club's "Geschäftsführerin" or "Koordinator" is one more volunteer."""
    return bool(jobs) and (bool(jobs & Sign.TEACHER) or not block.topic & (_CLUB_LIFE | Sign.VOLUNTEER))


def _is_own_office(block: Block) -> bool:
    """In "Frau Probe, Büro: …" it is her desk, and in "Büro: Frau Probe" or "Sekretariat: …" the school's."""
    desks = {cue.text for cue in block.before + block.after if cue.sign is Sign.DESK}
    return desks <= {"buero", "office"} and not any(cue.sign is Sign.DESK for cue in block.before[:1])


def _holder_without_name(block: Block, is_mobile: bool) -> Holder:
    signs = block.signs
    if signs & (Sign.DESK | Sign.UNIT | Sign.JOB) and not (is_mobile and signs & Sign.MAYBE_NAME):
        return "office"
    if block.label & (Sign.FAMILY | Sign.PUPILS) and not block.is_prose and (is_mobile or not signs & ORGANISATIONS):
        return "private" if is_mobile or block.topic & (Sign.FAMILY | Sign.PUPILS) else "unknown"
    if any(cue.text in LISTS["relatives"] for cue in block.before[-3:]):
        return "private"
    if signs & (Sign.VOLUNTEER | Sign.BOARD | Sign.TEACHER):
        return "private" if signs & Sign.VOLUNTEER else "person" if is_mobile else "unknown"
    # In a sentence or a training plan, a club or a hall is seldom the owner of a mobile.
    is_in_plan = signs & Sign.PASTIME and block.is_in_row
    is_loose = (block.is_prose and not block.label & Sign.ORGANISATION) or is_in_plan or signs & Sign.MAYBE_NAME
    if signs & ORGANISATIONS and not (is_mobile and is_loose):
        return "office"
    if (signs | block.line_signs | block.topic) & Sign.ADVERT:
        return "private"
    is_for_office = (signs | block.topic) & (Sign.SERVICE | Sign.DESK | Sign.UNIT) or any(
        map(names_role, block.mailboxes)
    )
    if is_for_office and not (signs & Sign.MAYBE_NAME or block.topic & (_PRIVATE_LIFE | Sign.PASTIME | Sign.BOARD)):
        return "office"
    return "unknown"


def _own_mailboxes(block: Block) -> list[str]:
    return [address for address in block.mailboxes if shows_name(address, block.name.text if block.name else "")]


def _has_private_mailbox(block: Block) -> bool:
    return any(map(is_private_provider, _own_mailboxes(block)))


def _street_of_person(block: Block) -> Cue | None:
    """The first street after the name."""
    cues = block.before + block.after
    start = cues.index(block.name) if block.name in cues else len(cues)
    return next((cue for cue in cues[start:] if cue.sign is Sign.STREET), None)
