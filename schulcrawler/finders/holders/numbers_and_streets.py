"""Whose street address or phone number it is, by the block around it. In each function, the first rule that fits."""

import re
from itertools import chain

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.blocks import Block, blocks_of_repeated
from schulcrawler.finders.holders.cues import CONTACTS, OFFICES, ORGANISATIONS, ROLES, SCHOOLS, Cue, tags_of
from schulcrawler.finders.holders.lexicon import LISTS, Tag, is_common_noun, is_given_name
from schulcrawler.finders.holders.mailboxes import has_employer, is_named_mailbox, is_private_provider, is_role_mailbox
from schulcrawler.model import Holder

_PRIVATE_LIFE = Tag.VOLUNTEER | Tag.FAMILY | Tag.ADVERT
_CLUB_LIFE = Tag.BOARD | Tag.CLUB | Tag.PASTIME
_EMPLOYED = Tag.JOB | Tag.TEACHER | Tag.UNIT | Tag.DESK | Tag.WORKPLACE
_EXTENSION = re.compile(r"\d[ /)]+[\d ]*\d ?[-–] ?(\d{1,4})\Z|\A[-–]|DW")
_SWITCHBOARD = re.compile(r"\d ?[-– ] ?0\Z")
_GENERAL_CONTACTS = ("fax", "telefax", "info@", "sekretariat@", "poststelle@", "office@", "kontakt@")
_LABEL_OR_MAILBOX = Tag.LABEL | Tag.MAILBOX
_PLACES = Tag.ORGANISATION | Tag.WORKPLACE
_ADDRESSEE = re.compile(r"\b(?:an|bei):? \Z")
_OF_PLACES = ("training", "stolperstein")  # headings, below which a street after a name is no home
_OTHER_MENTIONS = 3
_VENUES = tuple(LISTS["venues"])


def holder_of_street(street: str, block: Block) -> Holder:
    """`block` is that of the street itself, or of a contact below it."""
    holder = _holder_of_street(street, block)
    if holder != "person":
        return holder
    # An imprint repeats the organisation's address under the name of whoever answers for it.
    others = {_holder_of_street(street, other) for other in blocks_of_repeated(street, block.layout, _OTHER_MENTIONS)}
    is_under_club = block.name in block.before and tags_of(block.before[block.before.index(block.name) :]) & Tag.CLUB
    return "office" if "office" in others else "unknown" if is_under_club and "unknown" in others else holder


def _holder_of_street(street: str, block: Block) -> Holder:
    preceding = block.before
    if streets := [index for index, cue in enumerate(preceding) if cue.text == street]:
        preceding = preceding[: streets[-1]]
    if street[:1].isdigit() and preceding and preceding[-1].tag is Tag.WORD:
        preceding = preceding[:-1]  # Above a postcode, that is a village's street.
    tags, name = tags_of(preceding), block.name
    is_somebodys = name or tags & (ROLES | Tag.SELF) or not (block.is_prose or tags & ORGANISATIONS)
    is_somebodys = is_somebodys or any(cue.text in ("wohnhaft", "wohnt") for cue in preceding)
    if (tags | block.label) & Tag.PRIVATE and is_somebodys:  # A club too is "zu Hause" somewhere.
        return "private"
    is_public = any(word in unaccented(street) for word in LISTS["public_streets"])
    if block.follows_household and not (is_public or tags & OFFICES & ~Tag.CLUB):
        return "private"
    if (
        (preceding and preceding[-1].text in _VENUES)
        or (block.is_in_row and block.label & _PLACES)
        or block.column == "Ort"
    ):
        return "office"
    if name is None:
        if [cue.tag for cue in preceding[-2:]] == [Tag.CARE_OF, Tag.WORD] and not is_common_noun(preceding[-1].text):
            return "private"
        if preceding and preceding[-1].text == "familie":  # Its name stands in the cell before.
            return "private"
        # A club's name shows no office. Its address is often its chair's, as another page may tell.
        if tags & (OFFICES & ~Tag.CLUB | Tag.JOB) or (tags & Tag.CLUB and is_public):
            return "office"
        is_private = (block.line_tags | block.topic) & (Tag.ADVERT | Tag.PUPILS) and not tags & Tag.CLUB
        return "private" if is_private else "unknown"
    since_name = preceding[preceding.index(name) + 1 :] if name in preceding else preceding
    between = tags_of(cue for cue in since_name if cue.text not in LISTS["makers"])
    if not block.is_in_row and sum(cue.tag is Tag.STREET for cue in since_name) > 1:
        return "unknown"  # The name has had its address.
    is_in_club = _is_in_club(block)
    if block.is_name_on_line and not (since_name or block.is_in_row or is_public) and _is_addressee(block, preceding):
        return "private" if is_in_club else "person"
    if between & (Tag.DESK | Tag.ORGANISATION) or (between & Tag.UNIT and not is_in_club):
        return "office"
    if Tag.REPRESENTS | Tag.CLUB in between and name in preceding:
        return "unknown"  # The name stands above the imprint, as in a copyright line.
    body = _kind_of_body(preceding)
    if any(cue.tag is Tag.CARE_OF and cue.text[0] == "z" for cue in preceding):  # "z. Hd." is read at work too.
        return "office" if body is Tag.ORGANISATION or tags & (Tag.UNIT | Tag.DESK) else "person"
    if tags & Tag.CARE_OF:  # In "Tilda Probe, c/o Schulweg 1", somebody else is at home there.
        return "unknown" if name in preceding and since_name and since_name[-1].tag is Tag.CARE_OF else "private"
    # On a club's board, "Sekretariat" is one more volunteer, and so is a "Geschäftsstelle" that never opens.
    is_on_board = is_in_club and any(title.tags & Tag.BOARD for title in block.titles)
    at_home = {"sekretariat"} if is_on_board else set()
    at_home |= {"geschaeftsstelle"} if is_in_club and not (since_name or block.has_hours) else set()
    is_desk = any(cue.tag is Tag.DESK and cue.text not in at_home for cue in preceding)
    is_plan = any(cue.text.startswith(_OF_PLACES) for title in block.titles for cue in title.cues)
    if is_desk or (is_plan and not block.tags & CONTACTS) or (block.has_building_below and not block.is_name_on_line):
        return "office"
    is_inn = any(cue.text.startswith("gast") for cue in preceding) and not tags & (Tag.VOLUNTEER | Tag.BOARD)
    if body and (is_public or (body is Tag.ORGANISATION and (tags & Tag.REPRESENTS or is_inn))):
        return "office"
    if tags & (_PRIVATE_LIFE | Tag.BOARD):
        # It may still be the club's ground, if another page says so.
        is_coach = any("trainer" in cue.text for cue in preceding)
        return "person" if is_coach or between & Tag.CLUB or (body and tags & Tag.REPRESENTS) else "private"
    is_in_staff_table = block.topic & Tag.WORKPLACE and block.is_in_row
    is_at_home = not (body or block.is_in_row or tags & _EMPLOYED)  # also in "Schulstraße"
    if (is_public and not is_at_home) or body is Tag.ORGANISATION or is_in_staff_table or has_employer(block):
        return "office"
    if _has_private_mailbox(block) or block.topic & (_PRIVATE_LIFE | Tag.BOARD | Tag.PUPILS):
        return "person" if between & Tag.CLUB else "private"
    # At home, the street comes right below the name. Words between the two are a job or a firm.
    is_apart = between & Tag.WORD and not (block.is_prose or block.is_in_row or is_in_club or between & Tag.CLUB)
    return "office" if _is_employed(block, tags) else "unknown" if is_apart else "person"


def _is_addressee(block: Block, preceding: list[Cue]) -> bool:
    """Whether letters go to the name before a street, whichever hall or office the words above it mention."""
    if tags_of(preceding) & (Tag.JOB | Tag.TEACHER | Tag.DESK) or has_employer(block):
        return False
    lead_in = block.text_before(preceding[-1])
    return _ADDRESSEE.search(lead_in) is not None or (lead_in.endswith(": ") and _is_in_club(block))


def _kind_of_body(cues: list[Cue]) -> Tag | None:
    """Whether the cues name a club or another organisation. "Förderverein der Grundschule" is a club."""
    is_club = any(cue.tag is Tag.CLUB for cue in cues)  # whose "KG" is for carnival
    bodies = [cue for cue in cues if cue.tag in ORGANISATIONS and not (is_club and cue.text == "kg")]
    others = (cue for cue in bodies if cue.tag is Tag.ORGANISATION and not cue.text.rstrip("s").endswith(SCHOOLS))
    return next(chain(others, bodies)).tag if bodies else None


def holder_of_number(written: str, block: Block, *, is_mobile: bool, is_fax: bool) -> Holder:
    """Return whose a phone number is, by the block around it."""
    label, name = block.label, block.name
    if label & Tag.PRIVATE or _is_for_after_hours(block):
        return "private"
    if label & Tag.DESK and not block.tags & Tag.CARE_OF:
        return "work" if name and _is_own_office(block) else "office"
    if [cue.tag for cue in block.before[-2:]] == [Tag.LABEL, Tag.ORGANISATION]:
        return "office"  # "Telefon Clubhaus"
    if label & Tag.WORK:
        return "work" if name and not is_fax else "office"
    is_of_mailbox = _has_private_mailbox(block) if block.tags & OFFICES == Tag.CLUB else not block.tags & OFFICES
    if name is None and not block.is_first_person and not (is_of_mailbox and _own_mailboxes(block)):
        return "office" if is_fax else _holder_without_name(block, is_mobile)
    street = _street_of_person(block)
    at_street = holder_of_street(street.text, block) if street else None
    if at_street in ("private", "person"):
        return "private"
    if is_fax or (_is_general_contact(block) if is_mobile else _SWITCHBOARD.search(written)):
        return "office"
    is_extension = bool(_EXTENSION.search(written))
    is_at_work = _is_clearly_at_work(block, is_extension)
    if not is_at_work and (block.tags & _PRIVATE_LIFE or label & (Tag.FAMILY | Tag.PUPILS | Tag.VOLUNTEER)):
        return "private"
    if is_mobile:
        if block.tags & block.line_tags & (Tag.DESK | Tag.TEACHER | Tag.BOARD) == Tag.DESK and not block.is_prose:
            return "office"
        is_in_letterhead = at_street == "office" and block.mailboxes and not _has_private_mailbox(block)
        if _is_at_firm(block) or (is_in_letterhead and not _is_in_club(block)):
            return "work"
        is_on_card = (block.tags & Tag.NUMBER or _own_mailboxes(block)) and not _has_private_mailbox(block)
        return "work" if is_on_card and _is_employed(block, block.tags) else "person"
    if is_at_work and not block.tags & Tag.DESK:
        return "work"
    return _holder_of_landline(block, is_at_office=at_street == "office", is_extension=is_extension)


def _is_at_firm(block: Block) -> bool:
    """A firm advertises its owner's mobile. A school's or a club's name beside a mobile shows nothing like that."""
    is_firm = any(cue.text in LISTS["firms"] for cue in block.before)
    return is_firm and not (block.is_prose or block.is_in_row or block.tags & _CLUB_LIFE or _has_private_mailbox(block))


def _is_general_contact(block: Block) -> bool:
    """An imprint names who answers for the site, and further down the number and mailbox of the organisation."""
    last = next((cue for cue in reversed(block.before) if cue.tag not in Tag.LABEL | CONTACTS), None)
    is_apart = not block.is_name_on_line and last != block.name and not _own_mailboxes(block)
    return block.is_in_imprint and is_apart and any(map(is_role_mailbox, block.mailboxes))


def _is_for_after_hours(block: Block) -> bool:
    """A person who is reached in the evening is at home. With nobody named, only "… (abends)" says so."""
    tags = block.line_tags if block.is_first_person else block.label if block.name else tags_of(block.after[:1])
    return bool(tags & Tag.AFTER_HOURS) and not block.tags & (OFFICES | Tag.SERVICE | Tag.WORKPLACE)


def _is_clearly_at_work(block: Block, is_extension: bool) -> bool:
    """A teacher may coach a team, and a town hall has a desk for families."""
    if block.is_in_row and block.topic & (Tag.WORKPLACE | Tag.WORK) and not block.topic & _PRIVATE_LIFE:
        return True
    if is_extension and block.tags & (_EMPLOYED | Tag.ORGANISATION):
        return True
    return block.line_tags & (Tag.TEACHER | _PRIVATE_LIFE) == Tag.TEACHER


def _holder_of_landline(block: Block, *, is_at_office: bool, is_extension: bool) -> Holder:
    """For a number with a person named, and with nothing so far to show that it is at their home."""
    tags, topic = block.tags, block.topic
    if tags & Tag.DESK and not tags & (Tag.TEACHER | Tag.BOARD | Tag.JOB):
        return "office"
    is_in_club = _is_in_club(block) and not is_at_office
    if is_extension and not (is_in_club and topic & Tag.CLUB):
        return "work"
    if not _own_mailboxes(block) and _is_in_letterhead(block, is_at_office):
        return "office"
    if tags & Tag.TEACHER or (tags & _EMPLOYED and not is_in_club):
        return "work"
    if is_in_club or tags & (Tag.CLUB | Tag.PASTIME) or _has_private_mailbox(block):
        return "private"
    if tags & Tag.ORGANISATION or has_employer(block):
        return "work"
    if (tags | block.line_tags) & (Tag.BOARD | Tag.CLUB | Tag.ADVERT):
        return "private"
    if _is_about_private_life(block):
        return "private"
    # An office does not give its people's given names alone.
    is_familiar = block.name and " " not in block.name.text and is_given_name(block.name.text) and block.is_prose
    return "work" if topic & _EMPLOYED else "private" if is_familiar else "person"


def _is_about_private_life(block: Block) -> bool:
    """By the headings. "Fach" heads a column of teachers, but also one of pupils who give lessons."""
    topic = block.topic
    if any(title.tags & Tag.ADVERT for title in block.titles):
        return True
    return bool(topic & (_PRIVATE_LIFE | Tag.PUPILS | Tag.BOARD | Tag.PASTIME)) and not topic & Tag.TEACHER


def _is_in_letterhead(block: Block, is_at_office: bool) -> bool:
    """A letterhead names its head, but begins with the organisation and has a fax or a general mailbox."""
    above_name = tags_of(block.before[: block.before.index(block.name)]) if block.name in block.before else block.tags
    if is_at_office and not block.is_in_row and (above_name & ORGANISATIONS or not block.tags & OFFICES):
        return True
    is_general = any(
        cue.text.lower().startswith(_GENERAL_CONTACTS) for cue in block.after if cue.tag in _LABEL_OR_MAILBOX
    )
    is_head = block.tags & Tag.REPRESENTS or (is_general and block.tags & _EMPLOYED)
    return bool(is_head) and not block.is_name_on_line


def _is_employed(block: Block, tags: Tag) -> bool:
    return bool(tags & (Tag.JOB | Tag.UNIT | Tag.WORKPLACE)) and not _is_in_club(block)


def _is_in_club(block: Block) -> bool:
    """A club's "Geschäftsführerin" or "Mitgliederverwaltung" is one more volunteer, who works from home."""
    if not block.topic & (_CLUB_LIFE | Tag.VOLUNTEER) or has_employer(block):
        return False
    bodies = [cue for cue in block.before if cue.tag in ORGANISATIONS]
    return all(cue.tag is Tag.CLUB or cue.text.endswith(_VENUES) for cue in bodies)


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
        return "private" if tags & Tag.VOLUNTEER else "person" if is_mobile else "unknown"
    # In a sentence or a training plan, a club or a hall is seldom the owner of a mobile.
    is_in_plan = tags & Tag.PASTIME and block.is_in_row
    is_in_sentence = (block.is_prose or block.has_sentence_above) and not block.label & Tag.ORGANISATION
    is_loose = is_in_sentence or is_in_plan or tags & Tag.MAYBE_NAME
    if tags & ORGANISATIONS and not (is_mobile and is_loose):
        return "office"
    if (tags | block.line_tags | block.topic) & Tag.ADVERT:
        return "private"
    is_for_office = (tags | block.topic) & (Tag.SERVICE | Tag.DESK | Tag.UNIT) or any(
        map(is_role_mailbox, block.mailboxes)
    )
    is_for_office = is_for_office or (block.line_tags & Tag.LABEL and block.is_in_imprint and block.topic & Tag.CLUB)
    if is_for_office and not (tags & Tag.MAYBE_NAME or block.topic & (_PRIVATE_LIFE | Tag.PASTIME | Tag.BOARD)):
        return "office"
    return "unknown"


def _own_mailboxes(block: Block) -> list[str]:
    return [address for address in block.mailboxes if is_named_mailbox(address, block.name.text if block.name else "")]


def _has_private_mailbox(block: Block) -> bool:
    return any(map(is_private_provider, _own_mailboxes(block)))


def _street_of_person(block: Block) -> Cue | None:
    """The first street after the name."""
    cues = block.before + block.after
    start = cues.index(block.name) if block.name in cues else len(cues)
    return next((cue for cue in cues[start:] if cue.tag is Tag.STREET), None)
