"""How a page's text is joined and parted."""

import pytest

from tests.readers.web.audit import contacts, read, values

MAIL = "t.probe@example.org"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h1>Eins</h1>\n<p>zwei \n  <b>dr</b>ei<br>vier</p>fünf", "Eins\nzwei drei\nvier\nfünf"),
        ("<table><tr><th><p>Tel.</p></th> <td> 12 </td><tr><td><td>b</table>c", "Tel.\t12\n\tb\nc"),
        ("<pre>a  b\n\tc</pre>d  e", "a  b\n\tc\nd e"),
        ("<p>a&nbsp;&nbsp;b<script>x</script><style>y</style><span hidden>z</span></p>", "a\xa0\xa0b"),
        (f"<p>Mail (<a>{MAIL}</a>).</p>", f"Mail ({MAIL})."),
        ("<p>a\x03b\x0ec</p>", "a b c"),
    ],
)
def test_the_visible_text_is_one_segment(markup, text):
    assert [segment.text for segment in read(markup).segments if segment.place == "text"] == [text]


@pytest.mark.parametrize(
    "markup",
    [
        f"<span>Raum 12</span><a>{MAIL}</a>",
        "<b>t.probe</b>@example.org",
        f"<span>Raum 12</span><span>{MAIL}</span><span>Sprechstunde</span>",
        f"<span>Schreiben Sie uns</span><span>{MAIL}</span><span>oder nicht</span>",
        f"<span>Schreiben Sie uns.</span><span>{MAIL}</span>.<span>Danke</span>",
        f"<span>Tilda Probe</span><span>{MAIL}</span><span>www.example.org</span>",
        f"<span>Mathe</span><span>{MAIL}</span>",
        f"<span>töpfern</span><span>{MAIL}</span>",
        "Mail an t.pr<b>obe</b>@example.org",
        f'<i class="material-icons">email</i>{MAIL}',
        f'Probe<span class="sr-only">E-Mail:</span>{MAIL}<span class="sr-only">(öffnet Mail)</span>Raum',
        f"<a href=/>start</a><a href='mailto:{MAIL}'>{MAIL}</a>.de",
        f"<a href='mailto:{MAIL}'>t.pr</a><a href='mailto:{MAIL}'>obe@example.org</a>",
        f"<a href='mailto:{MAIL}'>t.probe@example.or</a>g",
        f"<b>{MAIL}</b><sup>1</sup>",
        f"<select><option>wer<option>{MAIL}<option>da</select>",
        f"<label>an</label><button>{MAIL}</button>los",
        "<a>impressum</a><a>t.probe(at)example.org</a><a>suche</a>",
        "".join(f"<span>{letter}</span>" for letter in MAIL),
        't.probe<span class="sr-only">@</span><img src=z.png>example.org',
        't.probe<span class="nospam">weg</span>@example.org',
        't.probe<span style="display:none">weg damit</span>@<span style="display:none">null.com</span>example.org',
    ],
)
def test_an_address_is_neither_cut_nor_glued(markup):
    assert values(f"<div>{markup}</div>", "email", "domain") - {"www.example.org"} == {MAIL, "example.org"}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f"<span>{MAIL}</span><span>info@example.net</span>", {MAIL, "info@example.net"}),
        ("<p>schülerrat@example.org</p>", {"schülerrat@example.org"}),
        ("<p>030 23125100 030 23125101</p>", {"+493023125100", "+493023125101"}),
        ("<span>030 23125100</span><span>030 23125101</span>", {"+493023125100", "+493023125101"}),
        ("<span>Raum 12</span><span>030 23125100</span><span>Fax</span>", {"+493023125100"}),
        ("<p>Tel. <b>030 231</b>25100<sup>2</sup></p>", {"+493023125100"}),
        ("<table><tr><th>Raum<th>Telefon<tr><td>12<td>03023125100<td>4</table>", {"+493023125100"}),
    ],
)
def test_neighbours(markup, expected):
    assert contacts(markup) == expected


def test_a_full_stop_after_an_address_makes_no_domain_of_its_local_part():
    assert values("<p>Fragen an tilda.info@example.org.</p>") == {"tilda.info@example.org", "example.org"}


def test_a_url_is_not_glued_to_its_neighbours():
    markup = "<span>Web</span><span>www.example.net</span><span>Anfahrt</span>"
    assert values(markup, "url") == {"http://www.example.net/"}


@pytest.mark.parametrize(
    "markup",
    [
        "<span>mathe</span><span>anna@example.org</span>",
        "<span>7b</span><span>anna@example.org</span>",
        "<b>Dr.</b>anna@example.org",
        "chor<img src=brief.png>anna@example.org",
        'chor<i class="fa fa-envelope"></i><span>anna@example.org</span>',
        '<span>chor</span><span class="team-email"><b>anna@example.org</b></span>',
        'chor<span style="display: block">anna@example.org</span>',
        '<p style="display:flex"><span>chor</span><span>anna@example.org</span></p>',
        "<x-fach>chor</x-fach><x-kontakt>anna@example.org</x-kontakt>",
        "Mail an ann<b>a</b>@example.org",
        '<span class="mail">a<span>nna@example.org</span></span>',
        "Anna <anna@example.org>",
        "Anna <anna(at)example.org>",
        "Anna <anna@example.org hidden>",
    ],
)
def test_words_and_markup_tell_where_an_address_starts(markup):
    assert contacts(f"<div>{markup}</div>") == {"anna@example.org"}


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("chor", "info", {"info@example.org"}),
        ("schul", "leitung", {"schulleitung@example.org"}),
        ("maxi", "milian", {"maximilian@example.org", "milian@example.org?"}),
    ],
)
def test_two_words_before_the_at_sign(left, right, expected):
    assert contacts(f"<span>{left}</span><span>{right}@example.org</span>") == expected


@pytest.mark.parametrize("neighbour", ["10115 Berlin", "8:00 bis 12:00", "12 Kinder"])
def test_a_number_is_not_glued_to_the_figures_after_it(neighbour):
    assert contacts(f"<span>Tel. 030 23125100</span><span>{neighbour}</span>") == {"+493023125100"}


def test_a_number_goes_on_across_a_tag():
    assert contacts("<p>Tel. <b>030 23125</b>100 oder per Post</p>") == {"+493023125100"}


def test_a_url_in_unescaped_brackets():
    assert values("<p>Siehe <https://example.net/Plan></p>", "url") == {"https://example.net/Plan"}


def test_a_recipient_escaped_in_windows_1252():
    assert contacts('<a href="mailto:sch%FClerrat@example.org">Mail</a>') == {"schülerrat@example.org"}
