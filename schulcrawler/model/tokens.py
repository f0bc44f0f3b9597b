"""The parts of a download's URL that change from view to view, while the file stays the same."""

import base64
import json
import re
from hashlib import blake2b

_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,200}\.(eyJ[\w-]{8,2000})\.[\w-]{16,200}")  # a JWT
_FILE_CLAIMS = ("file", "path", "url")
_CHANGING_CLAIMS = ("iat", "exp", "nbf", "jti")
_TIME = r"(?:e|t|ts|time|timestamp|exp|expir\w*|valid\w*|until)=(?:1[5-9]|2\d)\d{8}(?:\d{3})?(?![^&])"
_TOKEN = rf"{_TIME}|(?:signature|sig|key-pair-id|policy|awsaccesskeyid|x-(?:amz|goog)-[\w-]+|(?:\w*_)?(?:token|nonce))="
_HAS_TOKEN = re.compile(rf"[?&](?:{_TOKEN})", re.IGNORECASE)
_IS_TOKEN = re.compile(_TOKEN, re.IGNORECASE)
_IS_TIME = re.compile(_TIME, re.IGNORECASE)
# Beside a time, these sign it. Alone, they may be what names the file.
_IS_HASH = re.compile(r"(?:hash|md5|hmac|st)=", re.IGNORECASE)
_NAMES_FILE = re.compile(
    r"""\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|vcf|ics|zip|jpe?g|png)(?:[?&]|$)
      | (?:download|dl\b|get_?file|attachment).*?(?:[?&]\w*(?:id|nr)=|/)\d+(?:[?&/]|$)
      | [?&]\w*(?:download|dl)=(?!1\b)\d+\b""",
    re.VERBOSE | re.IGNORECASE,
)


def without_tokens(url: str) -> str:
    """Return a URL, or its path and query, in a form that is the same whatever its token. It cannot be requested."""
    if "eyJ" in url:
        url = _WEB_TOKEN.sub(_lasting_claims, url)
    if "?" not in url or not _HAS_TOKEN.search(url):
        return url
    path, _, query = url.partition("?")
    pairs = query.split("&")
    has_time = any(map(_IS_TIME.match, pairs))
    kept = "&".join(pair for pair in pairs if not (_IS_TOKEN.match(pair) or (has_time and _IS_HASH.match(pair))))
    rest = f"{path}?{kept}" if kept else path
    return rest if _NAMES_FILE.search(rest) else url  # Otherwise the token may be all that tells two files apart.


def _lasting_claims(token: re.Match[str]) -> str:
    try:
        claims = json.loads(base64.urlsafe_b64decode(token[1] + "=="))
    except (ValueError, RecursionError):
        return token[0]
    file = {name: claims[name] for name in _FILE_CLAIMS if name in claims}
    lasting = file or {name: value for name, value in claims.items() if name not in _CHANGING_CLAIMS}
    return blake2b(json.dumps(lasting, sort_keys=True).encode(), digest_size=8).hexdigest() if lasting else token[0]
