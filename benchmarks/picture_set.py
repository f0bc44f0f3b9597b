"""Scans and pictures with known contacts, made from a seed."""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONTS = Path("/usr/share/fonts/truetype")
_FACES = (
    *("liberation/LiberationSans-Regular", "liberation/LiberationSerif-Regular", "liberation/LiberationSans-Bold"),
    *("liberation/LiberationMono-Regular", "dejavu/DejaVuSans", "dejavu/DejaVuSerif"),
)
_FIRST_NAMES = "Anna Ilka Jörn Lilli Milan Olli Quirin Tilda Verena Willi Yasmin Zoe Bernd Hanne Emil Cornelia"
_LAST_NAMES = "Probe Muster Beispiel Illner Kornfeld Müllerlein Öztest Wollmann Pilling Dornbach Jägerle Grimmel"
_HOSTS = ("example.org", "example.com", "example.net", "schule.example.org", "gs-am-wall.example.org")
_PROSE = (
    "Liebe Eltern, am kommenden Freitag findet unser Schulfest auf dem großen Hof statt. Wir bitten Sie, Ihrem Kind "
    "wetterfeste Kleidung und ein Getränk mitzugeben. Der Unterricht endet an diesem Tag nach der vierten Stunde, "
    "die Betreuung ist wie gewohnt bis 16.30 Uhr geöffnet. Über Kuchenspenden für die Klasse 4b freuen wir uns sehr."
)
_A4 = (8.27, 11.69)  # inches


class Sample(NamedTuple):
    """One file, and the addresses and numbers that it shows."""

    sort: str
    suffix: str
    body: bytes
    contacts: frozenset[str]


class _Maker:
    """Draws one sample, and remembers the contacts that it invents."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.contacts: set[str] = set()
        self._face = self.random.choice(_FACES)

    def font(self, size: float) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(FONTS / f"{self._face}.ttf", size)

    def name(self) -> str:
        return f"{self.random.choice(_FIRST_NAMES.split())} {self.random.choice(_LAST_NAMES.split())}"

    def address(self, name: str) -> str:
        first, last = name.lower().replace("ö", "oe").replace("ü", "ue").replace("ä", "ae").split()
        year = self.random.randrange(10, 99)
        forms = (f"{first}.{last}", f"{first[0]}.{last}", f"{first}_{last}", f"{last}{year}", f"{first}-{last}")
        address = f"{self.random.choice(forms)}@{self.random.choice(_HOSTS)}"
        self.contacts.add(address)
        return address

    def number(self) -> str:
        mobile, fixed = f"39200{self.random.randrange(100):02}", f"23125{self.random.randrange(1000):03}"
        area, rest = self.random.choice((("171", mobile), ("30", fixed)))
        self.contacts.add(f"+49{area}{rest}")
        forms = (f"0{area} {rest}", f"0{area}/{rest}", f"(0{area}) {rest[:5]}-{rest[5:]}", f"+49 {area} {rest}")
        return self.random.choice(forms)

    def noisy(self, image: Image.Image, spread: float) -> Image.Image:
        pixels = np.asarray(image, dtype=np.float32)
        noise = np.random.default_rng(self.random.getrandbits(32)).normal(0, spread, pixels.shape)
        return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))

    def scan(self, draw_page: Callable[[ImageDraw.ImageDraw, float], None]) -> bytes:
        """A PDF as a copier writes it. `draw_page` gets the pixels of one point."""
        dpi = self.random.choice((150, 200, 300))
        page = Image.new("L", (round(_A4[0] * dpi), round(_A4[1] * dpi)), 240)
        draw_page(ImageDraw.Draw(page), dpi / 72)
        page = page.rotate(self.random.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor=240)
        page = self.noisy(
            page.filter(ImageFilter.GaussianBlur(self.random.uniform(0.3, 0.8))), self.random.uniform(4, 14)
        )
        page = page.rotate(self.random.choice((0, 0, 0, 90, 180, 270)), expand=True)
        if self.random.random() < 0.25:
            return _saved(page.point(lambda shade: 255 * (shade > 170), "1"), "PDF", resolution=dpi)
        return _saved(page, "PDF", resolution=dpi, quality=60)

    def letter(self, draw: ImageDraw.ImageDraw, point: float) -> None:
        size = self.random.choice((10, 11, 12))
        font, words = self.font(size * point), _PROSE.split() * 5
        lines = ["Grundschule am Wall", f"Telefon: {self.number()}", f"E-Mail: {self.address(self.name())}", "", ""]
        for word in words:
            if font.getlength(f"{lines[-1]} {word}") > 460 * point:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        for name in (self.name(), self.name()):
            lines += ["", f"Fragen beantwortet {name} unter Tel. {self.number()}", f"oder {self.address(name)}."]
        for row, line in enumerate(lines):
            draw.text((65 * point, (60 + row * size * 1.35) * point), line, 30, font)
        footer = f"Sekretariat: {self.address(self.name())} · Fax {self.number()}"
        draw.text((65 * point, 790 * point), footer, 30, self.font(8 * point))

    def table(self, draw: ImageDraw.ImageDraw, point: float) -> None:
        font, is_ruled = self.font(self.random.choice((9, 10)) * point), self.random.random() < 0.6
        padding = self.random.choice((2, 5) if is_ruled else (5,)) * point
        names = [self.name() for _ in range(self.random.randrange(10, 22))]
        rows = [("Name", "Telefon", "E-Mail"), *((name, self.number(), self.address(name)) for name in names)]
        edges = [30 * point]
        for column in zip(*rows, strict=True):
            edges.append(edges[-1] + max(map(font.getlength, column)) + 2.4 * padding)
        draw.text((edges[0], 60 * point), "Klassenliste 3a", 30, self.font(16 * point))
        for number, row in enumerate(rows):
            top = (100 + number * 19) * point
            for cell, left, right in zip(row, edges, edges[1:], strict=False):
                draw.text((left + padding, top + 4 * point), cell, 30, font)
                if is_ruled:
                    draw.rectangle((left, top, right, top + 19 * point), outline=30, width=round(point / 2))

    def small_address(self) -> bytes:
        text, font = self.address(self.name()), self.font(12)
        ground, ink = self.random.choice(
            (("white", "black"), ("#0000", "#1a4d8f"), ("#234", "white"), ("#eee", "#555"))
        )
        image = Image.new("RGBA", (round(font.getlength(text)) + 4, 16), ground)
        ImageDraw.Draw(image).text((2, 1), text, ink, font)
        return _saved(image, "PNG")

    def _scenery(self, size: tuple[int, int]) -> Image.Image:
        patches = Image.frombytes("RGB", (12, 9), self.random.randbytes(12 * 9 * 3))
        return patches.resize(size, Image.Resampling.BICUBIC)

    def poster(self) -> bytes:
        image = Image.blend(self._scenery((1200, 1700)), Image.new("RGB", (1200, 1700), "navy"), 0.55)
        draw = ImageDraw.Draw(image)
        draw.text((90, 150), "Sommerfest", "yellow", self.font(150))
        draw.text((90, 420), "Samstag ab 14 Uhr im Hof", "white", self.font(60))
        font = self.font(self.random.randrange(22, 36))
        draw.text((90, 1450), f"Anmeldung: {self.address(self.name())}", "white", font)
        draw.text((90, 1510), f"Telefon {self.number()}", "white", font)
        image = image.rotate(self.random.uniform(-8, 8), Image.Resampling.BICUBIC, expand=True)
        return _saved(self.noisy(image, 5), "JPEG", quality=75)

    def photo(self) -> bytes:
        return _saved(self.noisy(self._scenery((3000, 2000)), 8), "JPEG", quality=80)


def _saved(image: Image.Image, image_format: str, **settings: int) -> bytes:
    file = BytesIO()
    image.save(file, image_format, **settings)
    return file.getvalue()


# Each sort's suffix, its files in one round, and how one is made.
_SORTS: dict[str, tuple[str, int, Callable[[_Maker], bytes]]] = {
    "scanned letters": ("pdf", 2, lambda maker: maker.scan(maker.letter)),
    "scanned tables": ("pdf", 1, lambda maker: maker.scan(maker.table)),
    "12-pixel addresses": ("png", 10, _Maker.small_address),
    "posters": ("jpg", 2, _Maker.poster),
    "photos with no text": ("jpg", 1, _Maker.photo),
}


def samples(seed: int, rounds: int) -> Iterator[Sample]:
    for sort, (suffix, count, make) in _SORTS.items():
        for number in range(count * rounds):
            maker = _Maker(f"{seed} {sort} {number}")
            yield Sample(sort, suffix, make(maker), frozenset(maker.contacts))
