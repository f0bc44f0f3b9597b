"""Small pictures of text, and files that hold them. They stay small because reading them takes time."""

from io import BytesIO

import pypdfium2 as pdfium
import zxingcpp
from PIL import Image, ImageDraw, ImageFont


def drawn(text, size=20, ink="black", ground="white", mode="RGB"):
    """Lines of text. A tab leads to the next column."""
    font = ImageFont.load_default(size)
    rows = [line.split("\t") for line in text.split("\n")]
    column = max(font.getlength(cell) for row in rows for cell in row) + 2 * size
    image = Image.new(mode, (round(column * max(map(len, rows))), round((len(rows) * 1.6 + 0.8) * size)), ground)
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            ImageDraw.Draw(image).text((size + left * column, (0.5 + top * 1.6) * size), cell, ink, font)
    return image


def saved(image, image_format="PNG", **settings):
    file = BytesIO()
    image.save(file, image_format, **settings)
    return file.getvalue()


def png(text):
    return saved(drawn(text))


def scanned(*images):
    return saved(images[0], "PDF", save_all=True, append_images=images[1:], resolution=250)


def qr_code(text):
    return Image.fromarray(zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode).to_image(scale=3))


def with_images(pdf, *placed):
    """The PDF with more on its pages: each a page's index, an image, and the left and bottom edge of that."""
    document = pdfium.PdfDocument(pdf)
    for index, image, left, bottom in placed:
        page, drawing = document[index], pdfium.PdfImage.new(document)
        drawing.set_bitmap(pdfium.PdfBitmap.from_pil(image))
        drawing.set_matrix(pdfium.PdfMatrix().scale(image.width / 2, image.height / 2).translate(left, bottom))
        page.insert_obj(drawing)
        page.gen_content()
    file = BytesIO()
    document.save(file)
    return file.getvalue()
