"""Which frames of an animation are read."""

import pytest
from PIL import Image, ImageDraw

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.ocr_queue import open_image
from schulcrawler.readers.formats import ReadOptions
from schulcrawler.readers.ocr.animations import frames_to_read
from tests.readers.documents.files import contacts
from tests.readers.ocr.reading import ADDRESS, FONT, animation, frames_of, placed, read
from tests.support.scans import scan_emails


def chosen_frames(frames):
    return frames_to_read(open_image(animation(frames)), ContentBuilder("asset", ReadOptions()))


@pytest.mark.parametrize("image_format", ["GIF", "WEBP", "PNG"])
def test_a_brief_frame_of_an_animation(image_format):
    content = read(animation(frames_of("Schule", ADDRESS, "am Wall"), image_format))
    assert (contacts(content), content.obstacle) == ({ADDRESS: ("text", "frame 2")}, None)


def test_the_pieces_of_a_contact_that_scrolls_by_are_doubtful():
    content = read(animation(frames_of("anna.probe@example.co", "anna.probe@example.com", "probe@example.com")))
    assert [hit.value for hit in scan_emails(content) if not hit.doubt] == ["anna.probe@example.com"]


def test_a_spinner_costs_one_more_frame_and_a_flash_in_it_is_seen():
    frames = [Image.new("L", (260, 100), "white") for _ in range(60)]
    for number, frame in enumerate(frames):
        ImageDraw.Draw(frame).arc((10, 10, 90, 90), 6 * number, 6 * number + 270, 0, 8)
    assert chosen_frames(frames) == ([59], [], False)
    ImageDraw.Draw(frames[31]).text((100, 40), "0171 3920001", 0, FONT)
    assert chosen_frames(frames) == ([59], [30, 31, 32], False)


def test_of_many_brief_frames_a_sample_is_read_and_only_texts_among_the_rest_are_reported():
    film = chosen_frames([Image.effect_noise((200, 120), 80) for _ in range(60)])
    assert (len(film.brief), film.leaves_text) == (12, False)
    lists = [placed(*[("Tilda Probe 0171 3920001", 9 * left, top) for top in (10, 50, 90)]) for left in range(20)]
    assert read(animation(lists)).obstacle is Obstacle.UNREAD_PICTURE
