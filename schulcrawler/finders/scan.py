"""Run the finders over what a reader made of a file. There is one scan for each item pipeline."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from msgspec import structs

from schulcrawler.finders.contacts import contacts_in
from schulcrawler.finders.context import context_of, opening_of
from schulcrawler.finders.domains import domains_of
from schulcrawler.finders.hosts import canonical_host, registrable, suffix_doubt
from schulcrawler.finders.passwords import MASK, mask_passwords, password_spans
from schulcrawler.finders.phones.search import search_phones
from schulcrawler.finders.records import rating
from schulcrawler.model import Content, Doubt, Hit, Kind, Match, Segment

IsOwn = Callable[[str], bool]

_LOADED_ROLES = frozenset(("frame", "asset", "image", "media"))
_IP_ADDRESS = re.compile(r"[\d.]+|.*:.*")


def scan_emails(content: Content) -> list[Hit]:
    """Return the addresses in a file."""
    return _distinct(_text_hits(content, "email"))


def scan_phones(content: Content, region: str) -> list[Hit]:
    """Return the phone numbers in a file, reading national ones as of `region`."""
    return _distinct(_text_hits(content, "phone", region=region))


def scan_urls(content: Content, is_own: IsOwn) -> list[Hit]:
    """Return the URLs that a file spells out, and those it links to on other sites or with a password."""
    linked = [hit for hit, _ in _link_hits(content, is_own)]
    return _distinct([*linked, *_text_hits(content, "url")])


def scan_domains(content: Content, is_own: IsOwn) -> list[Hit]:
    """Return the domains of a file's addresses, and of its URLs and links that lead to other sites."""
    linked = [_as_domain(hit, host) for hit, host in _link_hits(content, is_own) if host]
    written = [
        _hit(content, segment, domain)
        for segment in content.segments
        if "domain" in segment.kinds
        for domain in _foreign_domains(segment, is_own)
    ]
    return _distinct(linked + written)


def scan_segment(
    segment: Segment, kind: Kind, *, region: str, bare: bool = True, strip_www: bool = False
) -> list[Match]:
    """Return the matches of one kind in a segment, of any confidence, with its label and doubt applied."""
    if kind not in segment.kinds:
        return []
    if kind == "phone":
        matches = search_phones(segment.text, region, segment.label)
    else:
        contacts = contacts_in(segment.text)
        if kind == "domain":
            matches = domains_of(segment.text, contacts.addresses + contacts.urls, bare=bare, strip_www=strip_www)
        else:
            matches = [contact.match for contact in (contacts.addresses if kind == "email" else contacts.urls)]
    return _with_doubt(segment, matches)


def _with_doubt(segment: Segment, matches: list[Match]) -> list[Match]:
    if segment.doubt is None:
        return matches
    confidence, reason = rating(segment.doubt)
    return [replace(match, confidence=confidence, confidence_reason=reason) for match in matches]


def _foreign_domains(segment: Segment, is_own: IsOwn) -> list[Match]:
    contacts = contacts_in(segment.text)
    foreign = [url for url in contacts.urls if not is_own(url.match.value)]
    return _with_doubt(segment, domains_of(segment.text, contacts.addresses + foreign))


def _text_hits(content: Content, kind: Kind, region: str = "") -> Iterator[Hit]:
    for segment in content.segments:
        for match in scan_segment(segment, kind, region=region):
            yield _hit(content, segment, match)


def spelling_of(segment: Segment, match: Match) -> str:
    """Return how a match was written. A password cannot be masked inside a disguise, so such a spelling is not kept."""
    is_safe = segment.raw and mask_passwords(segment.text) == segment.text
    return mask_passwords(segment.raw if segment.raw and is_safe else match.raw)


def _hit(content: Content, segment: Segment, match: Match) -> Hit:
    return Hit(
        kind=match.kind,
        value=match.value,
        source=content.source,
        place=segment.place,
        raw=spelling_of(segment, match),
        context=context_of(segment.text, match.start, match.end),
        location=segment.location and mask_passwords(segment.location),
        disguise=segment.disguise or match.disguise,
        doubt=match.confidence_reason,
        phone_type=match.phone_type,
        registrable=match.registrable,
        has_password=match.kind == "url" and _has_password(match.value),
    )


def _has_password(masked_url: str) -> bool:
    return MASK in masked_url and any(password_spans(masked_url))


def _link_hits(content: Content, is_own: IsOwn) -> Iterator[tuple[Hit, str | None]]:
    """Yield a URL hit for each link that is a finding, and the name of its host."""
    for link in content.links:
        url = mask_passwords(link.url)
        has_password = _has_password(url)
        if not has_password and is_own(link.url):
            continue
        host = _host_name(link.url)
        hit = Hit(
            kind="url",
            value=url,
            source=content.source,
            place=link.place,
            raw=url,
            # The text of a link with a password may repeat it in a form that cannot be recognised.
            context=url if has_password else opening_of(link.text) or url,
            location=link.location,
            registrable=registrable(host) if host else None,
            has_password=has_password,
            loaded=link.role in _LOADED_ROLES,
        )
        yield hit, host


def _as_domain(url: Hit, host: str) -> Hit:
    _, doubt = rating(suffix_doubt(host))
    return structs.replace(url, kind="domain", value=host, raw=host, doubt=doubt, has_password=False)


def _host_name(url: str) -> str | None:
    """Return the canonical host of a serialised URL, unless it is an IP address or no valid name."""
    host = urlsplit(url).hostname or ""
    return None if _IP_ADDRESS.fullmatch(host) else canonical_host(host.removesuffix("."))


def _distinct(hits: Iterable[Hit]) -> list[Hit]:
    """Drop repeats, and the plain twin of a disguised hit: a reader hands over a decoded text beside the plain one."""
    kept: dict[tuple[str, str, str | None, str | None], Hit] = {}
    for hit in hits:
        key = (hit.value, hit.place, hit.location, hit.disguise)
        if key not in kept or _weight(hit) > _weight(kept[key]):
            kept[key] = hit
    for spot, hit in kept.items():
        # The plain text holds these too, and with them the words that show a login.
        if hit.disguise in ("split", "entities") and not hit.doubt:
            plain = kept.get((*spot[:3], None))
            if plain and plain.doubt == Doubt.IDENTIFIER:
                kept[spot] = structs.replace(hit, doubt=plain.doubt)
    disguised = {(hit.value, hit.place): hit for hit in kept.values() if hit.disguise}
    return [
        hit
        for hit in kept.values()
        if hit.disguise or (twin := disguised.get((hit.value, hit.place))) is None or _weight(hit) > _weight(twin)
    ]


def _weight(hit: Hit) -> tuple[bool, bool]:
    """Rank repeats, so that dropping one never hides that a value is certain or that the page loads it."""
    return hit.doubt is None, hit.loaded
