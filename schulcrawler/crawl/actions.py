"""Links that would change something when they are requested: delete, log out, unsubscribe, add to a cart."""

import re
from functools import lru_cache
from itertools import pairwise
from urllib.parse import parse_qsl, unquote

from schulcrawler.cms import is_platform_action
from schulcrawler.model import PageUrl
from schulcrawler.readers.formats import category_by_name

# No article is named with one of these words alone.
_NEVER_A_TITLE = r"""log_?(?:out|off) | sign_?(?:out|off) | ausloggen | unsub(?:scribe)?
    | (?:add_?to|remove_?from)_?(?:cart|basket|wishlist) | in_?(?:den_?)?warenkorb(?:_?legen)?
    | (?:cart|basket|warenkorb)_(?:add|clear|empty|update|leeren|hinzuf(?:ue|ü)gen)"""
_COMMANDS = r"delete | destroy | remove | abmelden | abbestellen | austragen"
# These also name articles, on putting out a fire or on leaving the school.
_TOPICS = r"""l(?:oe|ö|o)schen | entfernen | stornieren | abmeldung | k(?:ue|ü)ndigen | best(?:ae|ä)tigen | freischalten
    | absagen | abstimmen | del | trash | erase | purge | cancel | revert | rollback | confirm | approve
    | (?:de)?activate | unpublish | subscribe | unwatch | vote | opt_?out"""
_VERB = f"{_NEVER_A_TITLE} | {_COMMANDS} | {_TOPICS}"
_THING = r"""account | konto | profile? | user | customer | benutzer | newsletter | cart | basket | warenkorb | eintrag
    | entry | item | comment | kommentar"""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def _with_object(verbs: str) -> re.Pattern[str]:
    """`loeschen`, `eintrag_loeschen` and `delete_entry`."""
    return _words(rf"(?:(?:{_THING}|termin|datei|bild)_)?(?:{verbs})(?:_?(?:{_THING}|id|post|file))?")


_IS_NEVER_A_TITLE, _IS_VERB = map(_with_object, (_NEVER_A_TITLE, _VERB))
_IS_COMMAND = _words(_COMMANDS)
_HAS_VERB = _words(
    rf"""(?:^|_)(?:{_VERB})(?:_|$) | ^(?:delete|remove|logout)
      | ^(?:add|buy|save|kaufen|buchen|speichern|hinzuf(?:ue|ü)gen)(?:_|$)"""
)
_NAMES_COMMAND = _words(
    r"""(?:\w+_)?(?:action|aktion|ajax|method) | a | act | do | todo | task | cmd | command | op | operation
      | fun[ck](?:tion)? | mode | logintype"""
)
_NAMES_PAGE = _words(r"page | seite | site | view | route | event | r | p")
_TOKEN = r"[0-9a-f_]{16,}"
_OBJECT = _words(rf"(?:\w+_)?(?:{_THING}) | (?!(?:19|20)\d\d$)\d+ | {_TOKEN}")
_ID_PARAMETER = re.compile(r"[?&](?:\w*_)?(?:\w?id|nr)=", re.IGNORECASE)
_ARGUMENT = re.compile(r"=\d+(?:&|$)")
_CREDENTIAL = _words(r"\w*(?:token|nonce|passw(?:or[dt]|d)) | pass | pwd? | kennwort | sectok")
_READS = _words(r"(?:\w+_)?(?:download|dl|get|view|show|display|open|dump|list|detail|export|print)(?:_?\w+)?")
_CONFIRMATION = _words(
    r"(?:best(?:ae|ä)tigung|aktivierung|freischaltung|stornierung|absage|confirmation|activation|verif\w+)(?:_?code)?"
)
_SECRET_PARAMETER = re.compile(r"[?&](?:\w*_)?(?:token|key|hash|code|e?mail)=", re.IGNORECASE)
_DATE = re.compile(r"/(?:19|20)\d\d/\d\d(?:/\d\d)?(?=/)")
_SCRIPT_SUFFIX = re.compile(r"\.(?:php|aspx?|jsp|cgi|pl|do)$")
_ANY_HINT = re.compile(rf"{_VERB} | cart | basket | warenkorb | %".replace("_?", "[-_]?"), re.VERBOSE | re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_action(page_url: PageUrl, *, is_known_content: bool = False) -> bool:
    """Whether requesting a URL would change something.

    With `is_known_content`, a sitemap or an API lists it, so a verb at the end of its path is a title.
    """
    if is_platform_action(page_url) or (page_url.query and _query_acts(page_url)):
        return True
    if not _ANY_HINT.search(page_url.path) or category_by_name(page_url.path):
        return False
    steps = _steps(_DATE.sub("", unquote(page_url.path)))
    # A script that is named with a verb, and is told which record to act on.
    if _SCRIPT_SUFFIX.search(page_url.path) and _IS_VERB.fullmatch(steps[-1]) and _ARGUMENT.search(page_url.query):
        return True
    return _is_no_title(steps) or (not is_known_content and _has_command(steps, page_url.query))


def _is_no_title(steps: list[str]) -> bool:
    pairs = map("_".join, pairwise(steps))  # /cart/add
    return any(_IS_NEVER_A_TITLE.fullmatch(words.removesuffix("_html")) for words in (*steps, *pairs))


def _has_command(steps: list[str], query: str) -> bool:
    """A verb is a command if the URL says what it acts on, or if it ends the path and is seldom a title."""
    for number, step in enumerate(steps):
        if not _IS_VERB.fullmatch(step):
            continue
        is_last = number == len(steps) - 1
        beside = steps[max(0, number - 1) : number] + steps[number + 1 : number + 2]
        if (is_last and _SECRET_PARAMETER.search(query)) or any(re.fullmatch(_TOKEN, other) for other in beside):
            return True
        # A noun with a number is a title and its article's id.
        has_object = any(map(_OBJECT.fullmatch, beside)) or (is_last and _ID_PARAMETER.search(query))
        if (has_object and step != "abmeldung") or (is_last and _IS_COMMAND.fullmatch(step)):
            return True
    return False


def _query_acts(page_url: PageUrl) -> bool:
    pairs = parse_qsl(page_url.query[1:], keep_blank_values=True)
    has_credential = any(value and _CREDENTIAL.fullmatch(_normal(name)) for name, value in pairs)
    for written, given in pairs:
        name, value = _normal(written), _normal(given)
        is_command_on_id = _IS_COMMAND.fullmatch(value) and _ID_PARAMETER.search(page_url.query)
        if (
            (_NAMES_COMMAND.fullmatch(name) and _HAS_VERB.search(value))
            or (_NAMES_PAGE.fullmatch(name) and (is_command_on_id or _is_no_title(_steps(given))))
            or (_IS_VERB.fullmatch(name) and value not in ("0", "false"))
            or (_NAMES_COMMAND.fullmatch(name) and has_credential and not _READS.fullmatch(value))
            or (_CONFIRMATION.fullmatch(name) and re.search(r"\d", value) and len(value) > 4)
            or (name == "add" and _OBJECT.fullmatch(_normal(page_url.path)))
        ):
            return True
    return False


def _steps(path: str) -> list[str]:
    return [_normal(_SCRIPT_SUFFIX.sub("", step)) for step in path.split("/") if step]


def _normal(name: str) -> str:
    """`addToCart`, `add-to-cart` and `add.to.cart` all become `add_to_cart`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()
