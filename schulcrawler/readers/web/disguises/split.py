"""An address split over inline tags or comments.

Pieces of text that touch are one word on the screen, unless a style parts them, and styles are mostly out of sight.
So this module decides at each joint near a contact whether the pieces belong together.
"""

import re

from schulcrawler.finders.words import any_of
from schulcrawler.model import Disguise
from schulcrawler.readers.mailboxes import is_role, stands_alone
from schulcrawler.readers.web.disguises.decoder import Spelling
from schulcrawler.readers.web.marks import AT_PICTURE, BLOCK, GAP, JOINT
from schulcrawler.readers.web.shapes import ADDRESS, COMMON_SUFFIXES, SPELLED_ADDRESS, grow

DISGUISE = "split"
EXAMPLES = {
    "<p><b>t.probe</b>@example.org</p>": "t.probe@example.org",
    "<p>t.<span>probe@example.org</span></p>": "t.probe@example.org",
    "<p>info<!-- nicht hier -->@<!-- -->example<!-- -->.org</p>": "info@example.org",
    "<p>E-Mail: <span>sekre</span><span>tariat@example.or</span>g</p>": "sekretariat@example.org",
    "<p><span>Raum 12</span><span>info</span>@<span>example.org</span><span>Telefon</span></p>": "info@example.org",
    "<p><span>12.03.2026</span><span>t.probe</span>@example.org</p>": "t.probe@example.org",
    "<p>info@mail.exam<wbr>ple.org</p>": "info@mail.example.org",
}

# A pattern with one first character is sought many times faster than `_ANCHOR`.
_SPELLED_SIGNS = (re.compile(rf"\((?i:{any_of('at')})\)"), re.compile(rf"\[(?i:{any_of('at')})\]"))
_ANCHOR = re.compile("|".join(("@", AT_PICTURE, *(sign.pattern for sign in _SPELLED_SIGNS))))
_WORD_PART = re.compile(rf"[\w.+'%\u00ad\u200b{JOINT}{GAP}-]{{0,200}}")
_JOINTS = re.compile(f"([{JOINT}{GAP}]+)")
_SPACED_PICTURE = re.compile(rf"(?<=\w)[ {JOINT}]{{0,6}}{AT_PICTURE}[ {JOINT}]{{0,6}}(?=[\w-]+{JOINT}*\.{JOINT}*\w)")
# What often stands beside an address: labels, titles, subjects, classes, and the names of icon fonts' glyphs.
_NEIGHBOUR = re.compile(
    r"(?:(?:e-?)?mail(?:to|_outline)?|alternate_email|kontakt|contact|envelope|send|an|to|unter|tel|fax|raum)\.?"
    r"|(?-i:Dr|Prof|Hr|Fr)\.|\d\d?[a-f]|mathe(?:matik)?|deutsch|englisch|französisch|latein|spanisch|physik|chemie"
    r"|biologie|geschichte|erdkunde|politik|religion|ethik|kunst|musik|sport|informatik",
    re.IGNORECASE,
)
_TWO_WORDS = re.compile(rf"([^\W\d_]{{4,}}){JOINT}+([^\W\d_]{{4}}[\w.-]*)")
_REST_OF_HOST = re.compile(r"(?!www\.)[a-z0-9-]*(?:\.[a-z0-9-]+)*\.[a-z]{2,}\.?")
_WHOLE_CONTACT = re.compile(rf"{SPELLED_ADDRESS.pattern}|(?:https?://|www\.)[\w-]+\.\S+|\(?[+0][\d ()/.–\xa0-]{{6,24}}")
# A new word with a capital, a URL or a phone number starts here.
_NEW_START = re.compile(
    rf"{JOINT}(?<=[a-zäöüß0-9/]{JOINT}){JOINT}*+"
    r"(?=[A-ZÄÖÜ][a-zäöü]|E-?[Mm]ail|https?://|www\.|(?:\+|\(?00?)[1-9][\d ()/.–\xa0-]{6})"
)
# A postcode, a time, a date or a count starts after a date, or after a phone number that is long enough.
_AFTER_NUMBER = re.compile(rf"{JOINT}(?<=\d{JOINT}){JOINT}*+(?=\d{{5}} [A-ZÄÖÜ]|\d\d?[:.]\d\d|(\d{{1,3}} [^\W\d]))")
_DATE_END = re.compile(r"(?<![\d./-])\d\d?([./-])\d\d?\1(?:19|20)\d\d$")
_NUMBER_END = re.compile(r"(?<![\d.,])(?:\+\d\d|0)[\d ()/–\xa0-]{8,24}$")
_USUAL_DIGITS = 11
_PICTURE_TO_SIGN = bytes.maketrans(AT_PICTURE.encode(), b"@")
_CONTEXT = 40


def is_whole_contact(link_text: str, target: str) -> bool:
    """Whether a link's text is a contact from its first character to its last. Editors also link halves of one."""
    if not _WHOLE_CONTACT.fullmatch(link_text[:300]):
        return False
    recipient = ADDRESS.search(target[:300])
    return recipient is None or link_text == recipient[0] or link_text not in recipient[0]


def join_pieces(marked: str) -> tuple[str, list[Spelling], list[str]]:
    """Replace each joint by nothing or by a space. Also give the addresses across one, and their other readings."""
    if AT_PICTURE in marked:
        marked = _SPACED_PICTURE.sub(AT_PICTURE, marked)
    texts: list[str] = []
    spellings: list[Spelling] = []
    other_readings: list[str] = []
    done = 0
    has_anchor = "@" in marked or AT_PICTURE in marked or any(sign.search(marked) for sign in _SPELLED_SIGNS)
    while has_anchor and (anchor := _ANCHOR.search(marked, done)):
        start = grow(marked, anchor.start(), done, _WORD_PART)[0]
        end = grow(marked, anchor.end() - 1, anchor.end() - 1, _WORD_PART)[1]
        local, host = marked[start : anchor.start()], marked[anchor.end() : end]
        lead, local = _cut_local_part(local, marked[max(0, start - _CONTEXT) : start])
        host = _cut_host(host)
        written = local + anchor[0] + host
        plain = _without_joints(written)
        if plain != written:
            spellings.append((plain, _disguise_of(written), _JOINTS.sub("<…>", written).replace(AT_PICTURE, "<@>")))
        if shorter := _shorter_reading(local):
            other_readings.append(_without_joints(shorter + anchor[0] + host))
        texts += [marked[done:start], lead, plain]
        done = anchor.end() + len(host)
        if host and _JOINTS.match(marked, done, end):
            texts.append(" " if marked[done:end].strip(f"{JOINT}{GAP}.") else "")
    texts.append(marked[done:])
    parted = _NEW_START.sub(" ", _AFTER_NUMBER.sub(_part_from_number, "".join(texts)).replace(GAP, JOINT))
    return _without_joints(parted), spellings, other_readings


def _part_from_number(joint: re.Match[str]) -> str:
    before = joint.string[max(0, joint.start() - _CONTEXT) : joint.start()]
    if _DATE_END.search(before.replace(JOINT, "")):
        return BLOCK
    number = _NUMBER_END.search(before.replace(JOINT, ""))
    # A few digits and then a word may also be the end of the number.
    is_whole = number and (not joint[1] or sum(map(str.isdigit, number[0])) - number[0].count("+") >= _USUAL_DIGITS)
    return BLOCK if is_whole else joint[0]


def _cut_local_part(written: str, context: str) -> tuple[str, str]:
    """Part what stands before an "@" into a neighbour's text, with a space after it, and the local part."""
    pieces = _JOINTS.split(written)
    first = len(pieces) - 1
    while first > 0 and pieces[first - 2]:
        starts_piece = first > 2 or not context.strip(" \n\t\xa0")[-1:].isalnum()
        if not _continues_local_part(pieces[first - 2], pieces[first - 1], "".join(pieces[first:]), starts_piece):
            return "".join(pieces[: first - 1]) + " ", "".join(pieces[first:])
        first -= 2
    return "".join(pieces[:first]), "".join(pieces[first:])


def _continues_local_part(left: str, joint: str, written_right: str, starts_piece: bool) -> bool:
    right = _JOINTS.sub("", written_right)
    if not right or right[0] in "._-+" or is_role(left + right):
        return True
    if _NEIGHBOUR.fullmatch(left) or (left[-4:].isdigit() and right[0].isalpha()):
        return False
    if left[-1] in "._-+":
        # After a full stop, a capital starts a new sentence. After an initial, it starts a surname.
        return starts_piece or len(left) <= 2 or left[-1] != "."
    if right.isdigit() or (len(left) == 1 and left.isalpha()) or "." in left:
        return not right[0].isupper() or left[-1].isupper()
    if right[0].isupper() or left.isdigit():
        return False
    if GAP in joint:
        return True
    if len(left) > 2 and stands_alone(right):
        return False
    # An address that tags cut once more is likely to be cut here too.
    return (left.islower() and (starts_piece or right != written_right)) or (starts_piece and len(right) == 1)


def _shorter_reading(local: str) -> str | None:
    """The second half of a local part, if both halves could be words of their own."""
    halves = _TWO_WORDS.fullmatch(local)
    return halves[2] if halves and not is_role(halves[1] + halves[2]) else None


def _cut_host(written: str) -> str:
    """What stands after an "@", up to the first joint at which the host is complete and something else begins."""
    pieces = _JOINTS.split(written)
    for index in range(2, len(pieces), 2):
        host, rest = "".join(pieces[:index:2]), "".join(pieces[index::2])
        if not rest or not _continues_host(host, rest):
            return "".join(pieces[: index - 1])
    return written


def _continues_host(host: str, rest: str) -> bool:
    name, _, suffix = host.removesuffix(".").rpartition(".")
    if not name or len(suffix) < 2:
        return True
    if host.endswith(".") or rest[0] in ".-":
        return rest.lstrip(".-")[:1].islower() and not rest.lstrip(".").startswith("www.")
    if suffix.lower() + rest.rstrip(".") in COMMON_SUFFIXES:
        return True
    return suffix.lower() not in COMMON_SUFFIXES and _REST_OF_HOST.fullmatch(rest) is not None


def _disguise_of(written: str) -> Disguise:
    return "spelled" if AT_PICTURE in written else "decoy" if GAP in written else "split"


def _without_joints(marked: str) -> str:
    return marked.encode().translate(_PICTURE_TO_SIGN, (JOINT + GAP).encode()).decode()
