"""Gets the text of a file's pictures during an audit: from the store if they are known, else from the OCR worker."""

import asyncio

from schulcrawler.finders.passwords import Passwords
from schulcrawler.model import Content, Obstacle, Picture
from schulcrawler.readers.ocr.client import add_texts, pictures_to_read, read_picture_async
from schulcrawler.store.texts import PictureTexts
from schulcrawler.system.version import VERSION


class PictureReading:
    """One audit's use of the OCR worker, which all audits of a process share."""

    def __init__(self, texts: PictureTexts) -> None:
        self._texts = texts
        # With one picture of each site in the worker's queue, sites take turns.
        self._turn = asyncio.Lock()

    async def read(self, content: Content) -> None:
        texts = {}
        for body, picture in pictures_to_read(content):
            async with self._turn:
                texts[picture.digest] = await self._text_of(body, picture)
        add_texts(content, texts)

    async def _text_of(self, body: bytes, picture: Picture) -> Content:
        key = f"{VERSION} {picture.digest}"  # Another release may read it better.
        if known := self._texts.get(key):
            return known
        text = await read_picture_async(body, picture)
        # The store holds no password, and a limit on time may not be hit again.
        passwords = Passwords([text])
        has_password = any(passwords.mask(segment.text) != segment.text for segment in text.segments)
        if not has_password and text.obstacle is not Obstacle.TOO_COSTLY:
            self._texts.put(key, text)
        return text
