"""Tells when a page stands in for its content: a bot check or an empty shell."""

import re

from selectolax.lexbor import LexborHTMLParser

from schulcrawler.model import Content

_LONGEST_CHALLENGE = 2000
# Only what an interstitial has. The passive scripts of the same vendors, and captchas in forms, are on ordinary pages.
_CHALLENGE_CODE = (
    *("_cf_chl_opt", "cf-browser-verification", "sucuri_cloudproxy_js", "/.well-known/ddos-guard/js-challenge"),
    *('id="anubis_challenge"', "/.within.website/x/cmd/anubis/"),  # also on the page that refuses outright
    *("_Incapsula_Resource?CWUDNSAI", "_Incapsula_Resource?SWUDNSAI", "window.gokuProps"),  # Imperva, AWS WAF
    *("captcha-delivery.com/c.js", "captcha-delivery.com/i.js", 'id="px-captcha"'),  # DataDome, HUMAN
    *("/.well-known/sgcaptcha/", 'id="sec-if-cpt-container"'),  # SiteGround, Akamai
    *('id="wsidchk-form"', "slowAES.decrypt"),  # Imunify360, nginx's testcookie module
)
_CHALLENGE_TITLE = re.compile(
    r"(?:Just a moment\.\.\.|Attention Required! \| Cloudflare|DDoS-Guard|Sucuri WebSite Firewall - Access Denied"
    r"|Making sure you're not a bot!|Vercel Security Checkpoint|Pardon Our Interruption|One moment, please\.\.\."
    r"|Checking your browser(?: before accessing .{1,80}|\.\.\.)?|Bot Verification"
    r"|Access denied \| .{1,80} Cloudflare.*"
    r"|Request unsuccessful\. Incapsula incident ID.*)(?:\n|$)",
    re.IGNORECASE,
)
# F5 lets each site word the rest of its block page, and of its challenge.
_F5_PAGE = re.compile(
    r"(?:requested URL was rejected|enable JavaScript to view the page content|you are a human visitor)"
    r".*support ID is:? *<?\d{8}",
    re.IGNORECASE | re.DOTALL,
)

_LONGEST_SHELL = 400
_LONGEST_SPLASH = 30
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, app-root, [ng-view], [ui-view]"
_LOADING = re.compile(r"(?:loading|l[äa]d\w*|wird geladen|bitte warten|please wait)?[\s.…]*", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_DATA_SCRIPT = re.compile(r"""[^>]*\stype=["']?application/(?:ld\+)?json""", re.IGNORECASE)
_LOADS_CODE = re.compile(r"[^>]*\ssrc\s*=|.*\bimport\b", re.IGNORECASE | re.DOTALL)
_TOUCHES_PAGE = re.compile(r"document|eval|Function|customElements|jQuery|HTML|[tT]ext|append|fetch|render|\$\(")
_ASKS_FOR_SCRIPTS = re.compile(r"javascript", re.IGNORECASE)


def is_challenge(markup: str, visible: str) -> bool:
    """Whether a page is a bot check."""
    if len(visible) > _LONGEST_CHALLENGE:
        return False
    if "upport ID" in visible and _F5_PAGE.search(visible):
        return True
    return bool(_CHALLENGE_TITLE.match(visible)) or any(
        code in markup and code not in visible for code in _CHALLENGE_CODE
    )


def is_empty_shell(tree: LexborHTMLParser, markup: str, visible: str, content: Content) -> bool:
    """Whether a script has yet to write the page."""
    if len(visible) > _LONGEST_SHELL:
        return False
    if not any(map(_may_build_page, _SCRIPT.findall(markup))):
        return False
    if any(_LOADING.fullmatch(_words(node.text())) for node in tree.css(_MOUNT_POINTS) if not node.css_first("img")):
        return True
    title = tree.css_first("title")
    body = visible.removeprefix(_words(title.text()) if title else "").strip()
    if tree.css_first("body a[href], img, iframe, frame, object, embed, video, form, meta[http-equiv=refresh i]"):
        return len(body) <= _LONGEST_SPLASH and _noscript_asks_for_scripts(tree)
    if any(link.role == "page" and link.place == "script" for link in content.links):
        return False  # a redirect, which we follow
    return bool(_LOADING.fullmatch(body)) or (len(body) <= _LONGEST_SPLASH and _noscript_asks_for_scripts(tree))


def _may_build_page(script: str) -> bool:
    """Data, and code that only sets variables, leave a page as it is."""
    is_data = _DATA_SCRIPT.match(script)
    return not is_data and bool(_LOADS_CODE.match(script) or _TOUCHES_PAGE.search(script))


def _noscript_asks_for_scripts(tree: LexborHTMLParser) -> bool:
    return any(_ASKS_FOR_SCRIPTS.search(node.text()) for node in tree.tags("noscript"))


def _words(marked: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", marked).split())
