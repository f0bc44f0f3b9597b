"""Which links to other hosts lead to files, and which of those may be the site's own."""

import re
from urllib.parse import unquote

from schulcrawler.config.scope import Site, is_download, parse_canonical
from schulcrawler.finders.characters import unaccented
from schulcrawler.languages.wording import Message
from schulcrawler.model import PageUrl, SiteLink
from schulcrawler.readers.formats import category_by_name

# Both patterns are for a URL without its scheme and its "www.".
_SHARE = re.compile(
    r"""drive\.google\.com/(?:file/|drive/(?:u/\d/)?folders/|open\?|uc\?|embeddedfolderview|folderview)
      | docs\.google\.com/(?:a/[^/]+/)?(?:document|spreadsheets|presentation|file)/(?:u/\d/)?d/
      | (?:dropbox|dl\.dropboxusercontent)\.com/(?:s|sh|scl)/ | (?:[\w-]+\.)*box\.com/s/ | mega\.nz/(?:file|folder)/
      | 1drv\.ms/. | onedrive\.live\.com/(?:redir|embed|download|view|edit|\?) | we\.tl/.
      | [\w-]+\.sharepoint\.com/(?::\w:/|.*(?:guestaccess|sourcedoc=))
      | icloud\.com/(?:iclouddrive|numbers|pages|keynote)/. | (?:my\.hidrive|hidrive\.ionos)\.com/(?:share|lnk)/
      | c\.(?:web\.de|gmx\.net)/(?:@|%40)
      # Nextcloud, ownCloud, Seafile and IServ run on any host.
      | [^?]*/s/(?=[a-z]*[A-Z\d])(?=\w*[A-Za-z])[A-Za-z\d]{12,32}(?:/download|/preview)?/?(?:\?|$)
      | [^/]+/[df]/[\da-f]{20}/ | [^/]+/iserv/(?:share|public/share)/""",
    re.VERBOSE,
)
_BUILDER = re.compile(
    r"""(?:[\w-]+\.)*(?:jimdo-storage\.[\w.]*fastly\.net | jimcdn\.com | jimdo\.com | filesusr\.com | usrfiles\.com
      | wixstatic\.com | website-editor\.net | cdn-website\.com | multiscreensite\.com | mywebsite-editor\.com
      | squarespace(?:-cdn)?\.com | files\.wordpress\.com | weebly\.com | editmysite\.com | website-files\.com
      | webflow\.com | \w+-cdnwnd\.com | wsimg\.com | strikinglycdn\.com | cdn-files-a\.com | zyrosite\.com
      | verwaltungsportal\.de | edupage\.org)/""",
    re.VERBOSE,
)
_LIST_OF_PEOPLE = re.compile(
    r"""(?:klassen|schueler(?:innen)?|kinder|eltern|lehrer|namens?|adress(?:en)?|telefon|kontakt|e?mail|teilnehmer
          | teilnehmenden|mitglieder|geburtstags|noten|anwesenheits|notfall|abhol|allergie|start|kurs|gruppen)
        (?:liste|verzeichnis)
      | telefonkette | (?:klassen|gruppen|zimmer)einteilung | vertretungsplan | elternvertreter | notfallkontakte
      | geburtstagskalender | (?:liste|kontaktdaten|adressen)(?:der|aller)?(?:schueler|kinder|eltern|lehr|klasse)
      | (?:class|pupil|student|parents?|staff|contact|phone|address|members?)(?:list|directory|roster) | phonetree""",
    re.VERBOSE,
)


def is_share(page_url: PageUrl) -> bool:
    """Whether a URL shares a file or a folder of a cloud."""
    return _SHARE.match(page_url.server + page_url.path + page_url.query) is not None


def suggests_list(words: str) -> bool:
    """Whether a file's name or a link's text suggests a list of people."""
    return _LIST_OF_PEOPLE.search(re.sub("[^a-z]", "", unaccented(unquote(words)))) is not None


def link_to_foreign_file(url: str, text: str, site: Site) -> SiteLink | None:
    """Return the link to a document or a share on another host, and None for anything else there."""
    if not (page_url := parse_canonical(url)):
        return None
    is_list = suggests_list(text)
    is_file = category_by_name(page_url.path) == "document" or is_share(page_url)
    may_be_own = is_download(page_url) and why_foreign(page_url, site, is_list=is_list).code != "foreign_document"
    return SiteLink(page_url.url, "page", is_list) if is_file or may_be_own else None


def why_foreign(page_url: PageUrl, site: Site, *, is_list: bool = False) -> Message:
    """Say what kind of file on another host this is. With `is_list`, its link's text suggests a list of people."""
    if is_share(page_url):
        return Message("cloud_share")
    is_subdomain = page_url.server.endswith(f".{site.start.server}")
    if is_subdomain or site.is_file_host(page_url) or _BUILDER.match(f"{page_url.host}/"):
        return Message("builder_document")
    if is_list or suggests_list(page_url.path + page_url.query):
        return Message("foreign_list")
    return Message("foreign_document")
