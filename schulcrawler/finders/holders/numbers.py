"""Whose phone number it is, by the block around it. In each function, the first rule that fits."""

import re

from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.cues import CONTACTS, OFFICES, ORGANISATIONS, SUBJECTS, Cue, read_line, tags_of
from schulcrawler.finders.holders.employers import has_employer, is_in_business
from schulcrawler.finders.holders.lexicon import LISTS, MOBILE_WORDS, Tag, is_given_name
from schulcrawler.finders.holders.mailboxes import is_role_mailbox
from schulcrawler.finders.holders.spheres import (
    CLUB_LIFE,
    EMPLOYED,
    PRIVATE_LIFE,
    has_private_mailbox,
    is_counsellor,
    is_employed,
    is_in_club,
    own_mailboxes,
)
from schulcrawler.finders.holders.streets import holder_of_street
from schulcrawler.model import Holder

_EXTENSION = re.compile(r"\d[ /)]+[\d ]*\d ?[-–] ?(\d{1,4})\Z|\A[-–]|DW")
_SWITCHBOARD = re.compile(r"\d ?[-– ] ?0\Z")
_LIST_OF_FIRMS = re.compile(r"(?:\w*[Bb]etrieb|Firma|Unternehmen|Praxis)\t.*(?:Ansprechp|Kontakt|Inhaber|Ausbild)")
_GENERAL_CONTACTS = ("fax", "telefax", "info@", "sekretariat@", "poststelle@", "office@", "kontakt@")
_LABEL_OR_MAILBOX = Tag.LABEL | Tag.MAILBOX


def holder_of_number(written: str, block: Block, *, is_mobile: bool, is_fax: bool) -> Holder:
    """Return whose a phone number is, by the block around it."""
    label, name = block.label, block.name
    if label & Tag.PRIVATE or _is_for_after_hours(block):
        return "private"
    if block.tags & (Tag.STREET | OFFICES) == Tag.STREET and block.is_at_household:
        return "private"
    if label & Tag.DESK and not block.tags & Tag.CARE_OF:
        return "work" if name and _is_own_office(block) else "office"
    if [cue.tag for cue in block.before[-2:]] == [Tag.LABEL, Tag.ORGANISATION]:
        return "office"  # "Telefon Clubhaus"
    is_of_unit = Tag.UNIT | Tag.LABEL in label & block.line_tags  # "Telefon der Betreuung"
    if is_of_unit and not (block.is_name_on_line or block.tags & PRIVATE_LIFE or is_in_club(block)):
        return "office"
    if label & Tag.WORK:
        return "work" if name and not is_fax else "office"
    is_of_mailbox = has_private_mailbox(block) if block.tags & OFFICES == Tag.CLUB else not block.tags & OFFICES
    if name is None and not block.is_first_person and not (is_of_mailbox and own_mailboxes(block)):
        return "office" if is_fax else _holder_without_name(block, is_mobile)
    street = _street_of_person(block)
    at_street = holder_of_street(street.text, block) if street else None
    if at_street in ("private", "person"):
        return "private"
    is_own_line = is_counsellor(block) and (is_mobile or at_street != "office")
    is_at_workplace = at_street == "work" and not (is_mobile or block.tags & PRIVATE_LIFE or has_private_mailbox(block))
    if (is_own_line or is_at_workplace) and not is_fax:
        return "work"
    if is_fax or (_is_general_contact(block) if is_mobile else _SWITCHBOARD.search(written)):
        return "office"
    is_extension = bool(_EXTENSION.search(written))
    is_at_work = _is_clearly_at_work(block, is_extension)
    if not is_at_work and (block.tags & PRIVATE_LIFE or label & (Tag.FAMILY | Tag.PUPILS | Tag.VOLUNTEER)):
        return "private"
    if is_mobile:
        return _holder_of_mobile(block, is_at_office=at_street == "office")
    if is_at_work and not block.tags & Tag.DESK:
        return "work"
    return _holder_of_landline(block, is_at_office=at_street == "office", is_extension=is_extension)


def names_office(line: str) -> bool:
    """Whether a line's own words give a number to an office. "Tel." or "Mobil:" alone say nothing."""
    return bool(read_line(line).tags & (OFFICES | EMPLOYED | Tag.WORK | Tag.SERVICE))


def _is_at_firm(block: Block) -> bool:
    """A firm advertises its owner's mobile. A school's or a club's name beside a mobile shows nothing like that."""
    if block.is_in_row:
        return bool(_LIST_OF_FIRMS.match("\t".join(block.columns))) and not block.topic & Tag.PUPILS
    return is_in_business(block) and not (block.is_prose or block.tags & CLUB_LIFE or has_private_mailbox(block))


def _is_general_contact(block: Block) -> bool:
    """An imprint names who answers for the site, and further down the number and mailbox of the organisation."""
    last = next((cue for cue in reversed(block.before) if cue.tag not in Tag.LABEL | CONTACTS), None)
    is_apart = not block.is_name_on_line and last != block.name and not own_mailboxes(block)
    return block.is_in_imprint and is_apart and any(map(is_role_mailbox, block.mailboxes))


def _is_for_after_hours(block: Block) -> bool:
    """A person who is reached in the evening is at home. With nobody named, only "… (abends)" says so."""
    tags = block.line_tags if block.is_first_person else block.label if block.name else tags_of(block.after[:1])
    return bool(tags & Tag.AFTER_HOURS) and not block.tags & (OFFICES | Tag.SERVICE | Tag.WORKPLACE)


def _is_clearly_at_work(block: Block, is_extension: bool) -> bool:
    """A teacher may coach a team, and a town hall has a desk for families."""
    if block.is_in_row and block.topic & (Tag.WORKPLACE | Tag.WORK) and not block.topic & PRIVATE_LIFE:
        return True
    if is_extension and block.tags & (EMPLOYED | Tag.ORGANISATION):
        return True
    return block.line_tags & (Tag.TEACHER | PRIVATE_LIFE) == Tag.TEACHER


def _holder_of_mobile(block: Block, *, is_at_office: bool) -> Holder:
    """For a mobile with a person named. It is their own, unless it stands on a card or in a letterhead."""
    tags = block.tags
    if tags & block.line_tags & (Tag.DESK | Tag.TEACHER | Tag.BOARD) == Tag.DESK and not block.is_prose:
        return "office"
    if _is_at_firm(block):
        return "work"
    if has_private_mailbox(block):
        return "person"
    follows_firm = block.before_name and has_employer(block)
    if is_at_office and (block.mailboxes or tags & (Tag.NUMBER | Tag.JOB) or follows_firm) and not is_in_club(block):
        return "work"
    has_units_mailbox = tags & (Tag.UNIT | CLUB_LIFE) == Tag.UNIT and any(map(is_role_mailbox, block.mailboxes))
    is_on_card = tags & Tag.NUMBER or own_mailboxes(block) or has_units_mailbox
    return "work" if is_on_card and is_employed(block, tags) else "person"


def _holder_of_landline(block: Block, *, is_at_office: bool, is_extension: bool) -> Holder:
    """For a number with a person named, and with nothing so far to show that it is at their home."""
    tags, topic = block.tags, block.topic
    if tags & Tag.DESK and not tags & (Tag.TEACHER | Tag.BOARD | Tag.JOB):
        return "office"
    in_club = is_in_club(block) and not is_at_office
    if is_extension and not (in_club and topic & Tag.CLUB):
        return "work"
    if not own_mailboxes(block) and _is_in_letterhead(block, is_at_office):
        return "office"
    if tags & Tag.TEACHER or (tags & EMPLOYED and not in_club):
        return "work"
    if in_club or tags & (Tag.CLUB | Tag.PASTIME) or has_private_mailbox(block):
        return "private"
    if tags & Tag.ORGANISATION or has_employer(block):
        return "work"
    if (tags | block.line_tags) & (Tag.BOARD | Tag.CLUB | Tag.ADVERT):
        return "private"
    if _is_about_private_life(block):
        return "private"
    # An office does not give its people's given names alone.
    is_familiar = block.name and " " not in block.name.text and is_given_name(block.name.text) and block.is_prose
    has_mobile = block.is_name_on_line and any(cue.text in MOBILE_WORDS for cue in block.after)
    return "work" if topic & EMPLOYED else "private" if is_familiar or has_mobile else "person"


def _is_about_private_life(block: Block) -> bool:
    """By the headings. "Fach" heads a column of teachers, but also one of pupils who give lessons."""
    topic = block.topic
    if any(title.tags & Tag.ADVERT for title in block.titles):
        return True
    return bool(topic & (PRIVATE_LIFE | Tag.PUPILS | Tag.BOARD | Tag.PASTIME)) and not topic & Tag.TEACHER


def _is_in_letterhead(block: Block, is_at_office: bool) -> bool:
    """A letterhead names its head, but begins with the organisation and has a fax or a general mailbox."""
    above_name = tags_of(block.before[: block.before.index(block.name)]) if block.name in block.before else block.tags
    if is_at_office and not block.is_in_row and (above_name & ORGANISATIONS or not block.tags & OFFICES):
        return True
    is_general = any(
        cue.text.lower().startswith(_GENERAL_CONTACTS) for cue in block.after if cue.tag in _LABEL_OR_MAILBOX
    )
    is_head = block.tags & Tag.REPRESENTS or (is_general and block.tags & EMPLOYED)
    return bool(is_head) and not block.is_name_on_line


def _is_own_office(block: Block) -> bool:
    """In "Frau Probe, Büro: …" it is her desk, and in "Büro: Frau Probe" or "Sekretariat: …" the school's."""
    desks = {cue.text for cue in block.before + block.after if cue.tag is Tag.DESK}
    return desks <= {"buero", "office"} and not any(cue.tag is Tag.DESK for cue in block.before[:1])


def _holder_without_name(block: Block, is_mobile: bool) -> Holder:
    tags = block.tags
    if is_mobile and block.is_bare:
        return "unknown"
    if tags & (Tag.DESK | Tag.UNIT | Tag.JOB) and not (is_mobile and tags & Tag.MAYBE_NAME):
        # A job in a line above is no sign that the mobile is the employer's.
        is_by_job_alone = not (tags & (Tag.DESK | Tag.UNIT) or block.line_tags & Tag.JOB)
        return "person" if is_mobile and is_by_job_alone else "office"
    if block.label & (Tag.FAMILY | Tag.PUPILS) and not block.is_prose and (is_mobile or not tags & ORGANISATIONS):
        return "private" if is_mobile or block.topic & (Tag.FAMILY | Tag.PUPILS) else "unknown"
    if any(cue.text in LISTS["relatives"] for cue in block.before[-3:]):
        return "private"
    if tags & (Tag.VOLUNTEER | Tag.BOARD | Tag.TEACHER):
        return (
            "private" if tags & Tag.VOLUNTEER else "person" if is_mobile or tags & SUBJECTS == Tag.BOARD else "unknown"
        )
    # In a sentence or a training plan, a club or a hall is seldom the owner of a mobile.
    is_in_plan = tags & Tag.PASTIME and block.is_in_row
    is_labelled = block.is_written and block.label & Tag.ORGANISATION  # An emptied link follows any word.
    is_in_sentence = (block.is_prose or block.has_sentence_above) and not is_labelled
    is_loose = is_in_sentence or is_in_plan or tags & Tag.MAYBE_NAME
    if tags & ORGANISATIONS and not (is_mobile and is_loose):
        return "office"
    if (tags | block.line_tags | block.topic) & Tag.ADVERT:
        return "private"
    is_for_office = (tags | block.topic) & (Tag.SERVICE | Tag.DESK | Tag.UNIT) or any(
        map(is_role_mailbox, block.mailboxes)
    )
    is_for_office = is_for_office or (block.line_tags & Tag.LABEL and block.is_in_imprint and block.topic & Tag.CLUB)
    if is_for_office and not (tags & Tag.MAYBE_NAME or block.topic & (PRIVATE_LIFE | Tag.PASTIME | Tag.BOARD)):
        return "office"
    return "person" if block.topic & (Tag.VOLUNTEER | Tag.FAMILY) and not block.is_prose else "unknown"


def _street_of_person(block: Block) -> Cue | None:
    """The first street after the name."""
    cues = block.before + block.after
    start = cues.index(block.name) if block.name in cues else len(cues)
    return next((cue for cue in cues[start:] if cue.tag is Tag.STREET), None)
