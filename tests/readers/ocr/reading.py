"""Pictures with text, and what is read in them."""

from PIL import Image, ImageDraw, ImageFont

from schulcrawler.readers.ocr.client import pictures_to_read, read_pictures
from tests.readers.documents import files
from tests.support.pictures import saved

ADDRESS = "t.probe@example.org"
FONT = ImageFont.load_default(20)


def read(body, name="file"):
    content = files.read(body, name, ocr=True)
    read_pictures(content)
    return content


def pictures_in(body):
    return [picture for _, picture in pictures_to_read(files.read(body, ocr=True))]


def placed(*texts, size=(560, 130), lines=()):
    """Each text at its left and top, and each line from one point to another."""
    image = Image.new("L", size, "white")
    pen = ImageDraw.Draw(image)
    for text, left, top in texts:
        pen.text((left, top), text, 0, FONT)
    for line in lines:
        pen.line(line, 60, 2)
    return image


def text_in(image):
    return read(saved(image)).segments[0].text


def animation(frames, image_format="GIF", duration=100):
    return saved(frames[0], image_format, save_all=True, append_images=frames[1:], duration=duration, loop=0)


def frames_of(*texts):
    return [placed((text, 20, 10), size=(260, 45)) for text in texts]
