"""The public finders. Each imports its libraries on first use, so that importing the package stays cheap."""

from collections.abc import Iterable

from schulcrawler.model import Match, TextMatch


def find_emails(text: str, *, uncertain: bool = False) -> list[Match]:
    """Return the email addresses in `text`, in order. `uncertain` adds the matches of low confidence."""
    from schulcrawler.finders.hosted_matches import hosted_matches_in

    return _select((address.match for address in hosted_matches_in(text).addresses), uncertain)


def find_urls(text: str, *, uncertain: bool = False) -> list[Match]:
    """Return the URLs in `text`, with or without a scheme. A password is masked in `value`, but not in `raw`."""
    from schulcrawler.finders.hosted_matches import hosted_matches_in

    return _select((url.match for url in hosted_matches_in(text).urls), uncertain)


def find_domains(text: str, *, bare: bool = True, strip_www: bool = False, uncertain: bool = False) -> list[Match]:
    """Return the hosts of the URLs and addresses in `text` and, with `bare`, the hosts that stand alone."""
    from schulcrawler.finders.hosted_matches import domains_of, hosted_matches_in

    hosted = hosted_matches_in(text)
    return _select(domains_of(text, hosted.addresses + hosted.urls, bare=bare, strip_www=strip_www), uncertain)


def find_phones(text: str, *, region: str = "DE", uncertain: bool = False) -> list[Match]:
    """Return the phone numbers in `text`, reading national ones as of `region`. An unknown region is a ValueError."""
    from schulcrawler.finders.phones.finder import search_phones

    return _select(search_phones(text, region), uncertain)


def _select(matches: Iterable[TextMatch], uncertain: bool) -> list[Match]:
    return [_public(match) for match in matches if uncertain or not match.doubt]


def _public(match: TextMatch) -> Match:
    place = match.kind, match.value, match.raw, match.start, match.end
    rating = match.confidence, match.doubt.sentence if match.doubt else None
    return Match(*place, *rating, match.disguise, match.phone_type, match.registrable, match.has_login)
