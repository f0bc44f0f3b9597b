"""Links that would change something when they are requested: delete, log out, unsubscribe, add to a cart."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from schulcrawler.config.scope import Address
from schulcrawler.readers.formats import category_by_name

# No article is named with one of these words alone.
_NEVER_A_TITLE = r"""log_?(?:out|off) | sign_?(?:out|off) | ausloggen | unsub(?:scribe)?
    | add_?to_?(?:cart|basket|wishlist) | in_?(?:den_?)?warenkorb(?:_?legen)?"""
_COMMANDS = r"delete | destroy | remove | abmelden | abbestellen | austragen"
# These also name articles, on putting out a fire or on leaving the school.
_TOPICS = r"""l(?:oe|ö|o)schen | entfernen | stornieren | abmeldung | k(?:ue|ü)ndigen | best(?:ae|ä)tigen | freischalten
    | abstimmen | del | trash | erase | purge | cancel | revert | rollback | confirm | approve | (?:de)?activate
    | unpublish | subscribe | unwatch | vote"""
_VERB = f"{_NEVER_A_TITLE} | {_COMMANDS} | {_TOPICS}"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


_IS_NEVER_A_TITLE, _IS_COMMAND, _IS_VERB = map(_words, (_NEVER_A_TITLE, _COMMANDS, _VERB))
_HAS_VERB = _words(
    rf"(?:^|_)(?:{_VERB})(?:_|$) | ^(?:delete|remove|logout) | ^(?:add|buy|save|kaufen|hinzuf(?:ue|ü)gen)(?:_|$)"
)
_NAMES_COMMAND = _words(
    r"(?:\w+_)?(?:action|aktion) | a | act | do | task | cmd | command | op | func | mode | logintype"
)
_NAMES_PAGE = _words(r"page | seite | site | view | route | r | p")
_IS_COMMAND_ITSELF = _words(rf"(?:{_VERB})(?:_?(?:id|item|entry|user|post|file|comment|eintrag))? | wpnonce")
_OBJECT = _words(
    r"""(?:\w+_)?(?:account|konto|profile?|user|benutzer|newsletter|cart|basket|warenkorb|eintrag|entry|comment|kommentar)
      | (?!(?:19|20)\d\d$)\d+ | [0-9a-f_]{16,}"""
)
_CART = _words(r"cart | basket | warenkorb")
_CART_CHANGE = _words(r"add | clear | empty | update | leeren | hinzuf(?:ue|ü)gen")
_DATE = re.compile(r"/(?:19|20)\d\d/\d\d(?:/\d\d)?(?=/)")
_SCRIPT_SUFFIX = re.compile(r"\.(?:php|aspx?|jsp|cgi|pl|do)$")
_ANY_HINT = re.compile(rf"{_VERB} | cart | basket | warenkorb | %".replace("_?", "[-_]?"), re.VERBOSE | re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_action(address: Address, *, is_known_content: bool = False) -> bool:
    """`is_known_content`: a sitemap or an API lists it, so a verb at the end of its path is a title."""
    if address.query and _query_acts(address.query):
        return True
    if not _ANY_HINT.search(address.path) or category_by_name(address.path):
        return False
    path = _DATE.sub("", unquote(address.path))
    steps = [_normal(_SCRIPT_SUFFIX.sub("", step)) for step in path.split("/") if step]
    if any(_IS_NEVER_A_TITLE.fullmatch(step.removesuffix("_html")) for step in steps):
        return True
    if is_known_content:
        return False
    has_id = re.search(r"[?&](?:\w*_)?(?:\w?id|nr|token|key|hash|code|e?mail)=", address.query, re.IGNORECASE)
    for number, step in enumerate(steps):
        before, after = steps[max(0, number - 1) : number], steps[number + 1 :]
        # A noun beside a number is a title after an article's id.
        has_object = step != "abmeldung" and any(map(_OBJECT.fullmatch, before + after[:1]))
        if _IS_VERB.fullmatch(step) and (has_object or (not after and _IS_COMMAND.fullmatch(step))):
            return True
        if has_id and not after and _IS_COMMAND_ITSELF.fullmatch(step):
            return True
        if _CART_CHANGE.fullmatch(step) and any(map(_CART.fullmatch, before)):
            return True
    return False


def _query_acts(query: str) -> bool:
    for written, given in parse_qsl(query[1:], keep_blank_values=True):
        name, value = _normal(written), _normal(given)
        if (
            (_NAMES_COMMAND.fullmatch(name) and _HAS_VERB.search(value))
            or (_NAMES_PAGE.fullmatch(name) and _IS_NEVER_A_TITLE.fullmatch(value))
            or (_IS_COMMAND_ITSELF.fullmatch(name) and value not in ("0", "false"))
        ):
            return True
    return False


def _normal(name: str) -> str:
    """`addToCart`, `add-to-cart` and `add.to.cart` all become `add_to_cart`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()
