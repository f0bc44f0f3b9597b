"""Pictures that a page or a style sheet holds in a data URL."""

import base64
from urllib.parse import quote

import pytest
from PIL import Image

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.formats import File
from schulcrawler.readers.ocr.client import add_texts, pictures_to_read, read_pictures
from schulcrawler.readers.read import read_web_file
from tests.readers.documents.files import contacts
from tests.readers.ocr.reading import ADDRESS, animation, frames_of
from tests.support.in_process import invoke
from tests.support.pictures import drawn, saved


def data_url(body, media_type="png"):
    return f"data:image/{media_type};base64,{base64.b64encode(body).decode()}"


def read_web(source, name):
    content = read_web_file(File(source.encode(), f"https://example.org/{name}"))
    read_pictures(content)
    return content


SMALL = data_url(saved(drawn(ADDRESS, 16).convert("1", dither=Image.Dither.NONE)))
SVG = f"<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>{ADDRESS}</text></svg>"


@pytest.mark.parametrize(
    ("name", "source", "location"),
    [
        ("a.html", f'<p>Der Hof: <img src="{SMALL}">', "picture"),
        (
            "a.html",
            f"<p><img src={data_url(animation(frames_of('Schule', ADDRESS)), 'gif')} alt=x>",
            "picture, frame 2",
        ),
        ("a.html", f'<p style="background: url({SMALL})">', "picture in code"),
        ("a.css", f'.mail {{ background: url("{quote(SMALL, ":;,/")}") }}', "picture in code"),
        ("a.svg", f'<svg><image xlink:href="{SMALL[:98]}&#10;{SMALL[98:]}"/></svg>', "picture"),
        ("a.js", "image.title = '{}'".format(SMALL.replace("/", "\\/")), "picture in code"),
        ("a.html", f'<p><img src="data:image/svg+xml,{quote(SVG)}">', "picture"),
        ("a.css", f"b {{ content: url({data_url(SVG.encode(), 'svg+xml')}) }}", "picture in code"),
        ("a.html", f'<p><img src="{data_url(f"<svg><image href={SMALL!r}/></svg>".encode(), "svg+xml")}">', "picture"),
    ],
    ids=["small", "frame", "style", "css", "svg", "script", "svg text", "svg text in css", "inside svg"],
)
def test_a_picture_in_a_data_url(name, source, location):
    content = read_web(source, name)
    assert (contacts(content), content.obstacle) == ({ADDRESS: ("text", location)}, None)


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "GIF", "WEBP"])
def test_icons_and_previews_in_data_urls_cost_nothing(image_format):
    def is_read(*size):
        url = data_url(saved(Image.effect_noise(size, 80), image_format), image_format.lower())
        return bool(read_web_file(File(f"<p><img src={url}>".encode())).picture_files)

    assert [is_read(*size) for size in ((16, 16), (20, 13), (64, 64), (400, 4))] == [False] * 4
    assert (is_read(60, 12), is_read(29, 29)) == (True, True)


def test_only_a_shown_and_sound_data_picture_makes_its_file_unread():
    def obstacle(source, name, cause):
        content = read_web_file(File(source.encode(), name))
        add_texts(
            content, {picture.digest: Content("asset", obstacle=cause) for _, picture in pictures_to_read(content)}
        )
        return content.obstacle

    assert obstacle(f'<p><img src="{SMALL}">', "a.html", Obstacle.ILLEGIBLE) is Obstacle.ILLEGIBLE
    assert obstacle(f'<svg><image href="{SMALL}"/></svg>', "a.svg", Obstacle.DAMAGED) is None
    assert obstacle(f"b {{ background: url({SMALL}) }}", "a.css", Obstacle.ILLEGIBLE) is None


def test_without_ocr_check_remarks_on_a_data_picture(tmp_path):
    (tmp_path / "a.html").write_text(f'<p>Der Hof: <img src="{SMALL}">')
    assert "pictures were not read" in invoke("check", "--ocr", "never", tmp_path / "a.html").stdout
