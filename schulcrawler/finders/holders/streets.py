"""Whose street address it is, by the block around it. In each function, the first rule that fits."""

import re
from itertools import chain, pairwise, takewhile

from schulcrawler.finders.birth_dates import BIRTH_HEADING
from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.blocks import Block, blocks_of_repeated
from schulcrawler.finders.holders.cues import CONTACTS, OFFICES, ORGANISATIONS, ROLES, SCHOOLS, Cue, tags_of
from schulcrawler.finders.holders.employers import has_employer
from schulcrawler.finders.holders.lexicon import LISTS, Tag, is_common_noun, is_surname, may_be_surname, tag_of
from schulcrawler.finders.holders.spheres import (
    EMPLOYED,
    PRIVATE_LIFE,
    VENUES,
    has_private_mailbox,
    is_employed,
    is_in_club,
)
from schulcrawler.model import Holder

_PLACES = Tag.ORGANISATION | Tag.WORKPLACE
_ADDRESSEE = re.compile(r"\b(?:an|bei):? \Z")
_OF_PLACES = tuple(LISTS["about_places"])
_OTHER_MENTIONS = 3
_BOARD_CUES = 4
_INNS = tuple(LISTS["inns"])


def is_public_street(street: str) -> bool:
    """Whether it is named after a school, a sports ground or the like."""
    return any(word in unaccented(street) for word in LISTS["public_streets"])


def holder_of_street(street: str, block: Block) -> Holder:
    """`block` is that of the street itself, or of a contact below it."""
    holder = _holder_of_street(street, block)
    if holder != "person":
        return holder
    # An imprint repeats the organisation's address under the name of whoever answers for it.
    others = {_holder_of_street(street, other) for other in blocks_of_repeated(street, block.layout, _OTHER_MENTIONS)}
    is_under_club = block.name in block.before and tags_of(block.before[block.before.index(block.name) :]) & Tag.CLUB
    return "office" if others & {"office", "work"} else "unknown" if is_under_club and "unknown" in others else holder


def _holder_of_street(street: str, block: Block) -> Holder:
    preceding = block.before
    if streets := [index for index, cue in enumerate(preceding) if cue.text == street]:
        preceding = preceding[: streets[-1]]
    if street[:1].isdigit() and preceding and preceding[-1].tag is Tag.WORD:
        preceding = preceding[:-1]  # Above a postcode, that is a village's street.
    tags, name = tags_of(preceding), block.name
    is_label = not (block.is_prose or tags & ORGANISATIONS) and all(
        "hause" not in cue.text.lower() for cue in preceding
    )
    is_somebodys = name or tags & (ROLES | Tag.SELF) or any(cue.text in ("wohnhaft", "wohnt") for cue in preceding)
    if (tags | block.label) & Tag.PRIVATE and (is_label or is_somebodys):  # A club too is "zu Hause" somewhere.
        return "private"
    is_public = is_public_street(street)
    if block.is_at_household and not (is_public or tags & OFFICES & ~Tag.CLUB):
        return "private"
    if (preceding and preceding[-1].text in VENUES) or _is_in_column_of_places(block) or _is_care_of_body(preceding):
        return "office"
    if name and name.tag is Tag.MAYBE_NAME and [cue.text for cue in preceding[-2:-1]] in (["wo"], ["treffpunkt"]):
        return "office"
    if name is None:
        return _holder_without_name(block, preceding, is_public=is_public)
    return _holder_with_name(block, preceding, name, is_public=is_public)


def _holder_without_name(block: Block, preceding: list[Cue], *, is_public: bool) -> Holder:
    tags = tags_of(preceding)
    if [cue.tag for cue in preceding[-2:]] == [Tag.CARE_OF, Tag.WORD] and not is_common_noun(preceding[-1].text):
        return "private"
    if preceding and preceding[-1].text == "familie":  # Its name stands in the cell before.
        return "private"
    if tags & Tag.VOLUNTEER and preceding[-1].tag is Tag.WORD and is_surname(preceding[-1].text):
        return "work"  # "Kassenwart Müller" lives there, and "Trainerin Müller" may not.
    # A club's name shows no office. Its address is often its chair's, as another page may tell.
    if tags & (OFFICES & ~Tag.CLUB | Tag.JOB) or (tags & Tag.CLUB and is_public):
        return "office"
    if tags & Tag.CLUB:
        return "unknown"
    signs = (block.line_tags & ~Tag.PUPILS if block.is_prose else block.line_tags) | block.topic
    if signs & (Tag.ADVERT | Tag.PUPILS):
        return "private"
    is_somebodys = has_private_mailbox(block) or (block.is_first_person and not block.is_prose)
    return "work" if is_somebodys else "unknown"  # "So erreichen Sie mich"


def _holder_with_name(block: Block, preceding: list[Cue], name: Cue, *, is_public: bool) -> Holder:
    tags = tags_of(preceding)
    since_name = preceding[preceding.index(name) + 1 :] if name in preceding else preceding
    between = tags_of(cue for cue in since_name if cue.text not in LISTS["makers"])
    if not block.is_in_row and sum(cue.tag is Tag.STREET for cue in since_name) > 1:
        return "unknown"  # The name has had its address.
    lists_places = any(cue.text.startswith(_OF_PLACES) for title in block.titles for cue in title.cues)
    if not (block.is_prose or lists_places) and since_name and BIRTH_HEADING.fullmatch(since_name[0].text):
        return "private"  # Only a person's own record gives their birth.
    in_club = is_in_club(block)
    follows_name = preceding[-1:] == [name] and block.is_name_on_line
    if follows_name and not (block.is_in_row or is_public) and _is_addressee(block, preceding):
        return "private" if in_club else "person"
    if not (in_club or (tags | block.topic) & (PRIVATE_LIFE | Tag.BOARD)) and _follows_mailbox_of_office(block):
        return "office"
    if between & (Tag.DESK | Tag.ORGANISATION) or (between & Tag.UNIT and not in_club):
        return "office"
    if Tag.REPRESENTS | Tag.CLUB in between and name in preceding:
        return "unknown"  # The name stands above the imprint, as in a copyright line.
    body = _kind_of_body(preceding)
    if any(cue.tag is Tag.CARE_OF and cue.text[0] == "z" for cue in preceding):  # "z. Hd." is read at work too.
        is_office = body is Tag.ORGANISATION or (tags & (Tag.UNIT | Tag.DESK) and not in_club)
        return "office" if is_office and not tags & Tag.FAMILY else "person"
    if tags & Tag.CARE_OF:  # In "Tilda Probe, c/o Schulweg 1", somebody else is at home there.
        return "unknown" if name in preceding and since_name and since_name[-1].tag is Tag.CARE_OF else "private"
    # On a club's board, "Sekretariat" is one more volunteer, and so is a "Geschäftsstelle" that never opens.
    is_on_board = in_club and any(title.tags & Tag.BOARD for title in block.titles)
    at_home = {"sekretariat"} if is_on_board else set()
    at_home |= {"geschaeftsstelle"} if in_club and not (since_name or block.has_hours) else set()
    since_role = takewhile(lambda cue: block.has_hours or cue.tag not in PRIVATE_LIFE, reversed(preceding))
    is_desk = any(cue.tag is Tag.DESK and cue.text not in at_home for cue in since_role)
    if is_desk or (block.has_building_below and not block.is_name_on_line):
        return "office"
    # In a club, the street right after a name may be a home, whichever hall or association the words above mention.
    is_open = block.topic & Tag.CLUB and preceding[-1:] == [name] and " " in name.text and not has_employer(block)
    at_work: Holder = "work" if is_open else "office"
    if lists_places and not block.tags & CONTACTS:
        return at_work
    is_inn = any(cue.text.endswith(_INNS) for cue in preceding) and not tags & (Tag.VOLUNTEER | Tag.BOARD)
    if body and (is_public or (body is Tag.ORGANISATION and (tags & Tag.REPRESENTS or is_inn))):
        return "work" if body is Tag.CLUB and tags & Tag.VOLUNTEER else "office"  # One may live beside the ground.
    surnames = {cue.text.split()[-1] for cue in preceding[-_BOARD_CUES:] if cue.tag is Tag.NAME and " " in cue.text}
    if len(surnames) > 1 and between & Tag.CLUB and not tags & (PRIVATE_LIFE | Tag.BOARD):
        return "work"  # The club's address may only happen to follow some names.
    if len(surnames) > 1 and block.is_in_imprint and not block.is_name_on_line:
        return "work"  # They do not all live there, though one of them may.
    if tags & (PRIVATE_LIFE | Tag.BOARD):
        # It may still be the club's ground, if another page says so.
        is_coach = any("trainer" in cue.text for cue in preceding)
        return "person" if is_coach or between & Tag.CLUB or (body and tags & Tag.REPRESENTS) else "private"
    is_in_staff_table = block.topic & Tag.WORKPLACE and block.is_in_row
    is_at_home = not (body or block.is_in_row or tags & EMPLOYED)  # also in "Schulstraße"
    if (is_public and not is_at_home) or is_in_staff_table or has_employer(block):
        return at_work
    if body is Tag.ORGANISATION:
        return "work" if has_private_mailbox(block) else at_work
    if has_private_mailbox(block) or block.topic & (PRIVATE_LIFE | Tag.BOARD | Tag.PUPILS):
        return "person" if between & Tag.CLUB else "private"
    # At home, the street comes right below the name. Words between the two are a job or a firm.
    is_apart = between & Tag.WORD and not (block.is_prose or block.is_in_row or in_club or between & Tag.CLUB)
    return at_work if is_employed(block, tags) else "unknown" if is_apart else "person"


def _is_in_column_of_places(block: Block) -> bool:
    """A column "Ort" may hold homes too, but not in a plan of courses."""
    return (block.column == "Ort" and block.is_in_plan) or bool(block.is_in_row and block.label & _PLACES)


def _is_care_of_body(preceding: list[Cue]) -> bool:
    """In "c/o Grundschule Eichenau, Tilda Probe", the street is the school's."""
    telling = (cue for cue in preceding if cue.tag is not Tag.WORD)
    hosts = (other for one, other in pairwise(telling) if one.text.lower() == "c/o")
    is_body = any(host.tag is Tag.ORGANISATION and not may_be_surname(host.text) for host in hosts)
    return is_body and not tags_of(preceding) & (PRIVATE_LIFE | Tag.BOARD)


def _is_addressee(block: Block, preceding: list[Cue]) -> bool:
    """Whether letters go to the name before a street, whichever hall or office the words above it mention."""
    if tags_of(preceding) & (Tag.JOB | Tag.TEACHER | Tag.DESK) or has_employer(block):
        return False
    lead_in = block.text_before(preceding[-1])
    return _ADDRESSEE.search(lead_in) is not None or (lead_in.endswith(": ") and is_in_club(block))


def _follows_mailbox_of_office(block: Block) -> bool:
    """Below "kindergarten@…", a street is no longer that of the name above."""
    above_street = takewhile(lambda cue: cue.tag is not Tag.STREET, block.before + block.after)
    mailboxes = (cue.text.lower() for cue in above_street if cue.tag is Tag.MAILBOX)
    is_street_itself = not tags_of(block.before) & Tag.MAILBOX and block.line_tags & Tag.STREET
    return not is_street_itself and any(
        tag_of(one.partition("@")[0]) & (Tag.ORGANISATION | Tag.DESK) for one in mailboxes
    )


def _kind_of_body(cues: list[Cue]) -> Tag | None:
    """Whether the cues name a club or another organisation. "Förderverein der Grundschule" is a club."""
    is_club = any(cue.tag is Tag.CLUB for cue in cues)  # whose "KG" is for carnival
    bodies = [cue for cue in cues if cue.tag in ORGANISATIONS and not (is_club and cue.text == "kg")]
    clubs = [at for at, cue in enumerate(cues) if cue.tag is Tag.CLUB]
    in_name = cues[clubs[-2] : clubs[-1]] if clubs[1:] and cues[clubs[-1]].text.startswith("e.") else []
    others = (cue for cue in bodies if cue.tag is Tag.ORGANISATION and cue not in in_name)  # "Verein Freibad e.V."
    others = (cue for cue in others if not cue.text.rstrip("s").endswith(SCHOOLS))
    return next(chain(others, bodies)).tag if bodies else None
