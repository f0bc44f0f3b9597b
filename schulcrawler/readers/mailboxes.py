"""Tells whether a local part looks whole, where a layout leaves it open how far an address reaches."""

import re

_ROLE = re.compile(
    r"info|kontakt|contact|mail|post(?:stelle)?|office|b(?:ue|ü)ro|(?:schul)?(?:sekretariat|leitung|verwaltung)|schule"
    r"|webmaster|admin|hausmeister|datenschutz|presse|beratung|support|service|anmeldung|bibliothek|mensa",
    re.IGNORECASE,
)
_INITIAL_AND_NAME = re.compile(r"[a-z]\.\w\w")


def is_role(local_part: str) -> bool:
    return _ROLE.fullmatch(local_part) is not None


def stands_alone(local_part: str) -> bool:
    return is_role(local_part) or _INITIAL_AND_NAME.match(local_part) is not None
