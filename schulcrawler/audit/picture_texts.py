"""Gets the text of a file's pictures during an audit: from the store if they are known, else from the OCR worker."""

import asyncio
from concurrent.futures import Future

from schulcrawler.finders.passwords import Passwords
from schulcrawler.model import Content, Obstacle, Picture
from schulcrawler.readers.ocr.client import OCR_WORKER_COUNT, add_texts, pictures_to_read, read_picture
from schulcrawler.store.texts import PictureTexts
from schulcrawler.system.version import VERSION


class PictureReading:
    """One audit's use of the OCR workers, which all audits of a process share."""

    def __init__(self, texts: PictureTexts) -> None:
        self._texts = texts
        # With only a few pictures of each site in the workers' queue, sites take turns.
        self._turns = asyncio.Semaphore(2 * OCR_WORKER_COUNT)
        self._begun: dict[str, Future[Content]] = {}  # by digest, since another file may hold the same picture
        self.under_way: list[tuple[str, str]] = []  # the file and the location of each

    async def read(self, content: Content, file: str) -> None:
        """Replace the content's pictures with their text. `file` is what progress calls it."""
        pictures = pictures_to_read(content)
        texts = await asyncio.gather(*(self._in_turn(body, picture, file) for body, picture in pictures))
        add_texts(content, {picture.digest: text for (_, picture), text in zip(pictures, texts, strict=True)})

    async def _in_turn(self, body: bytes, picture: Picture, file: str) -> Content:
        async with self._turns:
            self.under_way.append(place := (file, picture.location or ""))
            try:
                return await self._text_of(body, picture)
            finally:
                self.under_way.remove(place)

    async def _text_of(self, body: bytes, picture: Picture) -> Content:
        key = f"{VERSION} {picture.digest}"  # Another release may read it better.
        if known := self._texts.get(key):
            return known
        if begun := self._begun.get(key):
            return await asyncio.wrap_future(begun)
        self._begun[key] = read_picture(body, picture)
        try:
            text = await asyncio.wrap_future(self._begun[key])
        finally:
            del self._begun[key]
        # The store holds no password, and a limit on time may not be hit again.
        passwords = Passwords([text])
        has_password = any(passwords.mask(segment.text) != segment.text for segment in text.segments)
        if not has_password and text.obstacle is not Obstacle.TOO_COSTLY:
            self._texts.put(key, text)
        return text
