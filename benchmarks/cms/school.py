"""What the school publishes on its WordPress, and the answer that an audit must give. All people are invented."""

from itertools import product
from typing import Any

_GIVEN = "anna bernd clara david emma felix greta henrik ida jonas".split()  # noqa: SIM905
_FAMILY = "probe muster beispiel vorlage entwurf skizze platzhalter exempel modell schablone".split()  # noqa: SIM905
_PEOPLE = [(given.title(), family.title(), f"{given}.{family}") for family, given in product(_FAMILY, _GIVEN)]
_TOPICS = "Ausflug Konzert Turnier Lesung Projekt Basar Theater Wettbewerb Austausch Praktikum Garten".split()  # noqa: SIM905
_PLACES = "Aula Wald Museum Hafen Labor Stadion Park Rathaus Zoo Werkstatt Kino Sternwarte Bibliothek".split()  # noqa: SIM905

OFFICE = "sekretariat@schule.example.org"
CLASS_LIST = "/wp-content/uploads/2024/09/klassenliste-5a.csv"
FORGOTTEN = "/wp-content/uploads/alt/notfallnummern.csv"  # put there by FTP, so only a listing leads to it
POSTS = 140

Record = dict[str, Any]


def _private(number: int) -> str:
    return f"{_PEOPLE[60 + number][2]}@familie.example.net"


# Each contact that nobody meant to publish, with the one way that leads to it.
UNINTENDED = {
    **{_private(number): "class list in the media library" for number in range(19)},
    _private(19): "upload of a protected post",
    _private(20): "caption of an unlinked picture",
    _private(21): "comment",
    _private(22): "excerpt written by hand",
    _private(23): "type of post that no page shows",
    _private(24): "page that nothing links to",
    _private(25): "biography of an author",
    _private(26): "description of a tag",
    _private(27): "document behind a viewer",
    _private(28): "field that only the API shows",
    "+491713920011": "open listing",
}
SECRET = {
    _private(30): "draft",
    _private(31): "private post",
    _private(32): "protected post",
    _private(33): "unapproved comment",
    _private(35): "comment on a protected post",
    _private(34): "the commenter's and the author's own address",
}


def contact_by(way: str) -> str:
    return next(value for value, its_way in UNINTENDED.items() if its_way == way)


def work_contacts(posts: int) -> list[str]:
    """One for each of 20 subject pages, and one for each of the first 40 posts."""
    return [f"{_PEOPLE[number][2]}@schule.example.org" for number in range(20 + min(40, posts))]


def _signed(number: int) -> str:
    # The line break is what an excerpt drops.
    given, family, local = _PEOPLE[number]
    return f"<p>Fragen an {given} {family}<br>{local}@schule.example.org<br>Danke</p>"


def _date(number: int) -> str:
    return f"{2022 + number % 36 // 12}-{number % 12 + 1:02}-{number % 27 + 1:02} 10:00:00"


def _entry(name: str, content: str, kind: str = "post", **fields: object) -> Record:
    title = name.replace("-", " ").title()
    return {"post_name": name, "post_title": title, "post_content": content, "post_type": kind, **fields}


def _posts(count: int) -> list[Record]:
    posts = []
    for number, (topic, place) in zip(range(count), product(_TOPICS, _PLACES), strict=False):
        text = f"<p>Unser Thema {topic} führte uns zum Ort {place}.</p>" + (_signed(20 + number) if number < 40 else "")
        tags = [topic, place, f"Klasse {number % 30}"]
        posts.append(_entry(f"{topic}-{place}".lower(), text, post_date=_date(number), tags_input=tags))
    posts[1]["post_excerpt"] = f"Anmeldung bei {contact_by('excerpt written by hand')}"
    posts[2]["meta_input"] = {"ansprechperson": contact_by("field that only the API shows")}
    posts[3] |= {"post_name": "loeschen", "post_title": "Löschen"}
    page_break = "<!-- wp:nextpage --><!--nextpage--><!-- /wp:nextpage -->"
    posts[4]["post_content"] = posts[4]["post_content"].replace("</p>", f"</p>{page_break}", 1)
    return posts


def _pages(letters: int) -> list[Record]:
    subjects = [_entry(f"fach-{chr(97 + number)}", _signed(number), "page") for number in range(20)]
    links = [f"{{page:{page['post_name']}}}" for page in subjects] + [f"{{file:brief-{n}.csv}}" for n in range(letters)]
    menu = "".join(f'<li><a href="{link}">Mehr</a></li>' for link in links)
    viewer = '<iframe src="https://viewer.example.com/gview?url={home}dokumente/plan.csv"></iframe>'
    calendar = "https://calendar.example.com/embed?src=k3v9q0c1s7@group.calendar.google.com"
    acts = '<a href="{home}?action=delete&amp;id=7">x</a> <!-- <a href="{home}?add-to-cart=3">x</a> -->'
    return [
        *subjects,
        _entry("faecher", f"<ul>{menu}</ul>", "page"),
        _entry("abmeldung", f'{viewer}<a href="{calendar}">Termine</a>{acts}', "page"),
        _entry("kontakt", '<a href="{page:faecher}">Fächer</a> <a href="{page:abmeldung}">Abmeldung</a>', "page"),
        _entry("alte-fahrt", f"<p>Begleitung: {contact_by('page that nothing links to')}</p>", "page"),
    ]


def content(posts: int, letters: int) -> Record:
    """What `fill.php` puts into WordPress: `posts` + 24 pages, and `letters` + 3 uploads."""
    pupils = [f"{_PEOPLE[60 + number][0]};{_PEOPLE[60 + number][1]};{_private(number)}" for number in range(19)]
    uploads: list[Record] = [
        {"path": f"{_date(number)[:7].replace('-', '/')}/brief-{number}.csv", "body": f"Termin;Ort\n{number};Aula\n"}
        for number in range(letters)
    ]
    uploads += [
        {"path": "2024/09/klassenliste-5a.csv", "body": "\n".join(["Vorname;Name;E-Mail", *pupils])},
        {
            "path": "2024/09/intern.csv",
            "body": f"E-Mail\n{contact_by('upload of a protected post')}",
            "parent": "intern",
        },
        {"path": "2024/09/fest.jpg", "caption": f"Foto: {contact_by('caption of an unlinked picture')}"},
    ]
    draft, private, protected, unapproved, on_protected, own = SECRET
    articles = _posts(posts - 1)
    first = articles[0]["post_name"]
    return {
        "office": OFFICE,
        "author": {"user_email": own, "description": f"Privat: {contact_by('biography of an author')}"},
        "tag": {"name": _TOPICS[0], "description": f"Leitung: {contact_by('description of a tag')}"},
        "entries": [
            *articles,
            _entry("intern", protected, post_password="geheim"),
            *_pages(letters),
            _entry("entwurf", draft, post_status="draft"),
            _entry("privat", private, post_status="private"),
            _entry("nachhilfe", contact_by("type of post that no page shows"), "aushang"),
        ],
        "uploads": uploads,
        "comments": [
            {"comment_content": f"Schreibt mir: {contact_by('comment')}", "comment_author_email": own, "on": first},
            {"comment_content": unapproved, "comment_approved": 0, "on": first},
            {"comment_content": on_protected, "on": "intern"},
            # These push the first comment to a page of its own.
            *({"comment_content": f"Schön war es, {place}!", "on": first} for place in _PLACES[:3]),
        ],
        "files": {
            FORGOTTEN: "Name;Handy\nTilda Probe;0171 3920011\n",
            "/dokumente/plan.csv": f"E-Mail\n{contact_by('document behind a viewer')}\n",
        },
    }
