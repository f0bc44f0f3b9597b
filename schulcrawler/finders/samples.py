"""Tells a placeholder or a pattern from an address that somebody reads."""

import re

from schulcrawler.finders.accents import unaccented

_YOURS = r"(?:ihre?|deine?|meine?|eure?|your|my)"
_PARTS_OF_NAME = (
    r"(?:vor|nach|zu|familien|lehrer|benutzer|schueler|first|last|sur|fore|user|given|family)[._-]?name"
    r"|(?:lehrer|namens)?kuerzel|prenom\W?nom|first\W?last"
)
# A local part that describes what belongs there.
_PATTERN = re.compile(
    rf"(?:\w+[._-])?(?:{_PARTS_OF_NAME})(?:[._-]?\w+)?|{_YOURS}[._-]?(?:name|(?:e-?)?mail(?:-?ad+ress?e?)?|ad+ress?e?)"
    r"|(?:\w+[._-]?)?muster(?:mann|frau)|hans[._-]?muster|(?:max|erika|hans)[._-]?beispiel"
    r"|(?:john|jane)[._-]?doe|(?:joe|fred)[._-]?bloggs|x{3,}(?:[._-]x+)?"
)
_SAMPLE_HOST = re.compile(
    rf"{_YOURS}-?(?:domain|(?:web)?site|(?:web)?seite|firma|company|(?:e-?)?mail|ad+ress?e?|anbieter|provider|host|schule|school)"
    r"(?:-?name)?|(?:\w+-)?muster-?(?:mann|frau|firma|schule|stadt|domain|verein)|domain(?:name)?"
    r"|anbieter|provider|ad+resse?|xyz|x{3,}"
)
# These are real mailboxes elsewhere, and an example domain alone makes no placeholder.
_ANYBODY = frozenset(
    ("name", "empfaenger", "absender", "jemand", "someone", "somebody", "recipient", "you", "beispiel")
)
_EXAMPLE_HOST = re.compile(r"(?:^|[.-])(?:beispiel|example|muster|firma|schule|company|email)\.")
_OWN_HOSTS = ("mymail.", "myemail.")  # providers


def is_sample_address(address: str) -> bool:
    local, _, host = unaccented(address).rpartition("@")
    owner = host.removesuffix(".example.org").removesuffix(".co.uk")
    owner = owner.rpartition(".")[0] if owner == host else owner
    is_sample_host = _SAMPLE_HOST.fullmatch(owner) and not host.startswith(_OWN_HOSTS)
    return bool(is_sample_host or _PATTERN.fullmatch(local) or (local in _ANYBODY and _EXAMPLE_HOST.search(host)))
