"""Whose email address it is, by its own words and by the block around it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from schulcrawler.finders.characters import WORD, unaccented
from schulcrawler.finders.holders import lexicon
from schulcrawler.finders.holders.blocks import Block
from schulcrawler.finders.holders.cues import NAMES, OFFICES, ORGANISATIONS, ROLES, read_line, tags_of
from schulcrawler.finders.holders.employers import has_employer
from schulcrawler.finders.holders.layout import Layout
from schulcrawler.finders.holders.lexicon import GIVEN_NAMES, LISTS, NO_TAG, SURNAMES, Tag
from schulcrawler.model import Holder

_BRAND = re.compile(r"([^.]+)\.(?:com?\.)?[a-z]{2,3}")
_TWO_NAMES = re.compile(r"[a-z]{2,}(?:-[a-z]{2,})?[._][a-z]{2,}(?:-[a-z]{2,})?\d{0,4}")
_INITIAL_AND_NAME = re.compile(r"(?:[a-z][._-]){1,2}[a-z]{3,}(?:-[a-z]{3,})?\d{0,4}|[a-z]{3,}[._-][a-z]\d{0,4}")
_NAME_AT_ORGANISATION = re.compile(r"([a-z]{4,})\.([a-z]+)-[a-z]{4,}")  # "oltrop.tv-eichenau"
_FAMILY = re.compile(r"fam(?:ilie|ily)?[._-](?!und\b|in\b)([a-z]{3,})(?:-[a-z]{3,})?\d{0,4}")
_NICKNAME = re.compile(r"[a-z]{3,}[._-]?(?:19|20)?\d\d")
_BIRTH_YEAR = re.compile(r"(?<!\d)(?:19[4-9]\d|200\d|\d\d)\Z")
_ROLE_TAGS = OFFICES | (ROLES & ~Tag.FAMILY) | Tag.PUPILS | Tag.SERVICE | Tag.CLASS
_ABBREVIATION = re.compile(r"[^aeiouy\W\d]{3,5}[._-][a-z-]{2,}\d{0,4}")  # of an organisation, before its town
_ROLE_PREFIX = re.compile(
    r"schul(?![tz])|friendsof|eltern|verein|foerder|foev|jugend|klasse|vorstand|(?:tsv|vfl|vfb|tus|djk|fc)[a-z]{4}"
    r"|tc(?!h)[a-z]{5}|[a-z]sv\Z"
)
_KINDS_OF_SCHOOL = frozenset(("kita", "kiga", "kindergarten", "hort", "grundschule", "gymnasium", "realschule"))
_MAX_CODE_LENGTH = 4  # letters
_MIN_MATTER_LENGTH = 7  # letters
_MAX_SEARCHED_LENGTH = 200_000  # characters of a page in which a mailbox's name is looked for


class _Mailbox(NamedTuple):
    """An address in plain spelling."""

    local: str
    words: tuple[str, ...]  # of the local part
    host: str  # without its ending


@lru_cache(maxsize=1024)
def _parse(address: str) -> _Mailbox:
    local, _, host = unaccented(address).rpartition("@")
    local = local.partition("+")[0]
    return _Mailbox(local, tuple(WORD.findall(local)), host.rpartition(".")[0])


def is_private_provider(address: str) -> bool:
    """Whether an address is with a provider of private mailboxes."""
    host = address.rpartition("@")[2]
    brand = _BRAND.fullmatch(host)
    return host in LISTS["provider_hosts"] or bool(brand and brand[1] in LISTS["provider_brands"])


def is_named_mailbox(address: str, name_nearby: str = "") -> bool:
    """Say whether the local part is built from a name: the one nearby, or one by its own evidence."""
    mailbox = _parse(address)
    if name_nearby and _is_built_from(mailbox, name_nearby):
        return True
    words = [word for word in mailbox.words if not _is_role(word)]
    if any(word in GIVEN_NAMES or _joins_names(word) for word in words):
        # "anne-frank-schule" is named after somebody, and "tilda.probe.schule" is somebody.
        ends = {mailbox.words[0], mailbox.words[-1]} if "-" in mailbox.local else {mailbox.words[0]} & _KINDS_OF_SCHOOL
        return not any(lexicon.tag_of(word) & ORGANISATIONS for word in ends) and not _repeats_host(mailbox)
    if _INITIAL_AND_NAME.fullmatch(mailbox.local) and (len(words) == len(mailbox.words) or "-" not in mailbox.local):
        return max(mailbox.words, key=len) not in LISTS["mailbox_roles"]
    staff = _NAME_AT_ORGANISATION.fullmatch(mailbox.local)
    if staff and not _is_role(staff[1]) and lexicon.tag_of(staff[2]) & ORGANISATIONS:
        return True
    if len(words) < len(mailbox.words):
        # In "mensa-berg" and "winter-konzert", the other word is a place or a season.
        is_joined = "-" not in mailbox.local and not any(lexicon.tag_of(word) & ORGANISATIONS for word in mailbox.words)
        return is_joined and any(word in SURNAMES for word in words)
    if _repeats_host(mailbox) or _ABBREVIATION.fullmatch(mailbox.local):
        return False
    return bool(_TWO_NAMES.fullmatch(mailbox.local)) or any(
        lexicon.is_surname(word) or word[1:] in SURNAMES for word in words
    )


def is_role_mailbox(address: str) -> bool:
    """Whether the local part names an office or a function."""
    words = _parse(address).words
    return any(map(_is_role, words)) or _is_role("".join(words))


def is_persons_mailbox(address: str, block: Block) -> bool:
    """Whether it is built from a name, and not from that of the organisation beside it."""
    name, mailbox = block.name.text if block.name else "", _parse(address)
    if not is_named_mailbox(address, name) or _names_trade(mailbox, block):
        return False
    return _is_built_from(mailbox, name) or not _repeats_organisation(mailbox, block)


def holder_of_mailbox(address: str, block: Block, page: Layout) -> Holder:
    """Return whose an email address is, by its spelling and the block around it."""
    mailbox, is_freemail = _parse(address), is_private_provider(address)
    if not mailbox.words or mailbox.host.startswith(("lists.", "listen.")):
        return "private" if is_freemail else "office"
    has_role = is_role_mailbox(address)
    names = [cue.text for cue in block.before + block.after if cue.tag in NAMES]
    name = block.name.text if block.name else ""
    # A team's name may pass for a person's, and its domain for theirs.
    sure_names = [cue.text for cue in block.before + block.after if cue.tag is Tag.NAME]
    owners = [name] if _is_built_from(mailbox, name) else sure_names or [""]
    is_own_domain = not is_freemail and any(_is_own_domain(mailbox, owner) for owner in owners)
    # A surname may stand in a cell of its own.
    nearby = names + [
        cue.text for cue in block.before if cue.tag is Tag.WORD and not (has_role or block.tags & OFFICES)
    ]
    is_named = is_named_mailbox(address, name) or (
        (name or block.is_in_row) and any(_is_built_from(mailbox, other) for other in nearby)
    )
    if block.label & Tag.PRIVATE or ((family := _FAMILY.fullmatch(mailbox.local)) and not _is_role(family[1])):
        return "private"
    if is_own_domain:
        is_professional = has_employer(block) and not block.tags & (Tag.BOARD | Tag.VOLUNTEER)
        return "work" if is_professional or (has_role and block.tags & OFFICES & ~Tag.CLUB) else "private"
    if is_freemail:
        is_organisation = not _is_built_from(mailbox, name) and _repeats_organisation(mailbox, block)
        is_credit = any(cue.text in LISTS["makers"] for cue in block.before[-2:])
        if _BIRTH_YEAR.search(mailbox.local):
            has_role = has_role and not all(map(_may_be_nickname, filter(_is_role, mailbox.words)))
        is_headed = block.tags & OFFICES and (block.label & Tag.DESK or _begins_as_organisation(mailbox.local))
        has_role = has_role or bool(not name and (is_headed or _ABBREVIATION.fullmatch(mailbox.local)))
        # A short code beside a name may be the initials of their club.
        is_beside_owner = name and len("".join(mailbox.words)) > _MAX_CODE_LENGTH
        if is_organisation or _names_trade(mailbox, block) or (has_role and not is_named):
            return "office"
        return "private" if is_named or is_beside_owner or is_credit else "person"
    if not is_named:
        if has_role or _repeats_host(mailbox) or _repeats_organisation(mailbox, block):
            return "office"
        is_alias = _NICKNAME.fullmatch(mailbox.local) or len(mailbox.local) <= _MAX_CODE_LENGTH
        if not (is_alias and (name or block.tags & Tag.ADVERT)) and not _is_on_page_as_name(mailbox, page):
            return "unknown"
    if any(lexicon.tag_of(word) & OFFICES for word in WORD.findall(mailbox.host)) or block.label & Tag.WORK:
        return "work"
    is_nickname = _NICKNAME.fullmatch(mailbox.local)
    own = block.tags & ~Tag.PUPILS  # Whoever writes to parents and children names them too.
    tags = own if own & ROLES else own | block.line_tags & Tag.ADVERT | block.topic
    is_advert = any(title.tags & Tag.ADVERT for title in block.titles)
    if tags & (Tag.JOB | Tag.TEACHER | Tag.UNIT) and (not is_advert or block.line_tags & Tag.TEACHER):
        return "work"
    if not (is_nickname or is_advert or tags & (Tag.FAMILY | Tag.ADVERT | Tag.PUPILS)):
        return "person"
    # A host that also has an office's mailbox is the organisation's, which has given a parent one.
    others = page.mailboxes_by_host.get(address.rpartition("@")[2], ())
    is_given_one = any(
        local in LISTS["mailbox_roles"] or lexicon.tag_of(local) & (Tag.DESK | Tag.UNIT) for local in others
    )
    return "work" if is_given_one and not (is_nickname or is_advert or tags & Tag.PUPILS) else "private"


@lru_cache(maxsize=4096)
def _is_role(word: str) -> bool:
    if word in LISTS["mailbox_roles"]:
        return True
    if word in GIVEN_NAMES or word in SURNAMES:
        return False
    if lexicon.may_be_surname(word):
        return bool(lexicon.tag_of_lower_case(word) or _ROLE_PREFIX.match(word))
    tag = lexicon.tag_of(word)
    is_body = tag is Tag.FAMILY and len(word) > len("familie")  # "elternbeirat", but not "mama"
    return is_body or bool(tag & _ROLE_TAGS or lexicon.is_common_noun(word) or _ROLE_PREFIX.match(word))


def _names_trade(mailbox: _Mailbox, block: Block) -> bool:
    """As in baeckerei.probe@…, or in reifen-probe@… beside its owner."""
    is_own = block.tags & (Tag.BOARD | Tag.VOLUNTEER | Tag.FAMILY) or not GIVEN_NAMES.isdisjoint(mailbox.words)
    if not is_own and any(map(lexicon.is_trade, mailbox.words)):
        return True
    first, words = mailbox.local.partition("-")[0], (cue.text for cue in block.before if cue.tag not in NAMES)
    is_firm = lexicon.tag_of(first) & OFFICES or any(first == word.replace("-", "") for word in words)
    return bool(is_firm) and has_employer(block)


def _begins_as_organisation(local: str) -> bool:
    """As "mve1921" and "chorcaecilia" do. Many names begin as "SC", "SV" or "EV"."""
    shortest = 4 if local.startswith(("sch", "sven", "ev")) else 2
    return any(lexicon.tag_of(local[:length]) & ORGANISATIONS for length in range(shortest, len(local)))


def _may_be_nickname(word: str) -> bool:
    """Of a word that only its ending makes a role, as "sonnengarten" or "hartung"."""
    return lexicon.is_common_noun(word) and not (
        lexicon.tag_of(word) or word in LISTS["noun_endings"] or _ROLE_PREFIX.match(word)
    )


def _joins_names(word: str) -> bool:
    """As "tildaprobe" and "probetilda" do. A short given name is in many words by chance, so it needs a surname."""
    halves = [(word[:cut], word[cut:]) for cut in range(3, len(word) - 2)]
    return any(
        (first in GIVEN_NAMES and len(last) > 3 and (last in SURNAMES or len(first) > 5))
        or (last in GIVEN_NAMES and len(first) > 3 and first in SURNAMES)
        for first, last in halves
    )


def _is_built_from(mailbox: _Mailbox, name: str) -> bool:
    parts = [part for part in WORD.findall(name) if part not in LISTS["particles"]]
    letters = "".join(mailbox.words)
    if not parts or not letters:
        return False
    spellings = {
        spelling for part in parts for spelling in (part, part.replace("ae", "a").replace("oe", "o").replace("ue", "u"))
    }
    if any(part in mailbox.words or (len(part) > 3 and part in letters) for part in spellings if len(part) > 1):
        return True
    if _is_role(letters) or len(mailbox.words) > 2:
        return False
    # A teacher's code: "tp", "prb" or "tpro" for Tilda Probe.
    orders = ("".join(parts), "".join(parts[::-1]), parts[-1])
    return len(letters) <= 6 and any(abbreviates(letters, order) for order in orders)


def abbreviates(code: str, letters: str) -> bool:
    """Whether a code is the first of the letters, and some of the others in their order."""
    rest = iter(letters[1:])
    return letters[:1] == code[0] and all(letter in rest for letter in code[1:])


def _repeats_host(mailbox: _Mailbox) -> bool:
    """As in lsvn@lsvn.example.org, or gse@grundschule-eichenau.example.org."""
    host_words = WORD.findall(mailbox.host)
    long_words = [word for word in mailbox.words if len(word) > 2]
    if len(mailbox.words) == 1 and mailbox.words[0] in GIVEN_NAMES:
        return False
    return bool(long_words) and all(
        word in host_words or (len(word) > 4 and word in mailbox.host) for word in long_words
    )


def _repeats_organisation(mailbox: _Mailbox, block: Block) -> bool:
    """As in tclindenau@…, beside "Tennisclub Lindenau" or under that title."""
    letters = "".join(mailbox.words)
    has_given_name = any(word in GIVEN_NAMES for word in mailbox.words)
    if (
        has_given_name
        and len(mailbox.words) > 1
        and all(word in GIVEN_NAMES or word in SURNAMES for word in mailbox.words)
    ):
        return False
    named = [other.text for one, other in pairwise(block.before) if one.tag is Tag.ORGANISATION and len(other.text) > 3]
    has_name = block.name or has_given_name
    if not has_name and any(word in named for word in mailbox.words[:2]):
        return True  # "Kita Pusteblume", and its town
    is_nameless = not (has_name or any(word in SURNAMES for word in mailbox.words))
    for cues in (block.before, *(title.cues for title in block.titles)):
        is_organisation = any(cue.tag in OFFICES for cue in cues)
        if not is_organisation and (
            has_given_name or cues is block.before or tags_of(cues) & (Tag.NAME | Tag.NAME_COLUMN)
        ):
            continue
        # A page's title may be a team's name, but a letter begins with its sender's.
        kept = OFFICES | Tag.WORD | (NO_TAG if is_organisation or block.layout.is_wrapped else Tag.MAYBE_NAME)
        words = {word for cue in cues if cue.tag in kept for word in WORD.findall(cue.text)}
        repeated = sum(len(word) for word in words if len(word) > 3 and word in letters)
        shortened = sum(len(part) for part in mailbox.words if any(part in word != part for word in words))
        if (repeated or shortened > 4) and len(letters) - repeated - shortened <= (0 if has_given_name else 4):
            return True
        if is_nameless and any(len(word) >= _MIN_MATTER_LENGTH and letters.startswith(word) for word in words):
            return True  # "Mittagstisch", and its town
    return False


def _is_own_domain(mailbox: _Mailbox, name: str) -> bool:
    """As in post@familie-probe.example, mail@tilda-probe.example or tilda@probe-online.example."""
    words = WORD.findall(mailbox.host.removesuffix(".example").rpartition(".")[2])
    if not words or any(lexicon.tag_of(word) & OFFICES for word in words):
        return False
    if words[0] in ("familie", "fam", "family") and len(words) == 2:
        return True
    parts = WORD.findall(name)
    is_family = lexicon.is_surname(words[0]) and all(len(word) < 3 or lexicon.is_surname(word) for word in words)
    if lexicon.is_given_name(mailbox.local) and (is_family or set(parts[1:]) & set(words)):
        return True
    own = "".join(word for word in words if word not in ("home", "mail", "net", "online", "privat", "web"))
    has_surname = len(parts) > 1 or (bool(parts) and not lexicon.is_given_name(parts[0]))
    return has_surname and own in (parts[-1], f"{parts[-1]}s", "".join(parts), parts[0][0] + parts[-1])


def _is_on_page_as_name(mailbox: _Mailbox, page: Layout) -> bool:
    """The address in a link has no block, but the page may name "Frau Oltrop" for oltrop@… or foltrop@…."""
    word = max(mailbox.words, key=len)
    for surname in (word, word[1:]):
        start = page.text.find(surname.capitalize(), 0, _MAX_SEARCHED_LENGTH) if len(surname) > 3 else -1
        if start >= 0:
            excerpt = page.text[max(0, start - 40) : start + len(surname) + 20]
            cues = [cue for line in excerpt.split("\n") for cue in read_line(line).cues]
            if any(cue.tag is Tag.NAME and surname in cue.text.split() for cue in cues):
                return True
    return False
