"""Outlook's MSG: a stream for each property, numbered as in Microsoft's specification, [MS-OXMSG]."""

import re
from email.parser import HeaderParser

from compressed_rtf import decompress

from schulcrawler.model import Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.containers.mail import read_headers
from schulcrawler.readers.documents.legacy.storage import Storage
from schulcrawler.readers.web.collector import EMAILS
from schulcrawler.system.charset import decode

_PROPERTY = re.compile(r"__substg1\.0_([0-9a-f]{4})([01]0(?:1e|1f))(?:-[0-9a-f]{8})?")
_BODY, _HEADERS, _ATTACHMENT_NAMES = "1000", "007d", ("3707", "3704", "3001")
_HTML_BODY, _RTF_BODY = "__substg1.0_10130102", "__substg1.0_10090102"
_ATTACHED_FILE, _ATTACHED_STORAGE = "__substg1.0_37010102", "__substg1.0_3701000d"
_SHOWN = {"0037": "Subject", "0e04": "To", "0e03": "Cc", "0e02": "Bcc", "0c1a": "From", "0c1f": "From", "5d01": "From"}
_PHONES = ("3a08", "3a09", "3a1a", "3a1b", "3a1c", "3a1f", "3a2f")  # of a saved contact


def is_message(storage: Storage) -> bool:
    return "__properties_version1.0" in storage.streams


def read_message(message: Storage, builder: ContentBuilder) -> list[Storage]:
    """Returns the attachments that are no files: messages, and embedded objects."""
    texts = _texts(message)
    for number, text in texts:
        if number == _HEADERS:
            start = re.search(r"^[\w-]+:", text, re.MULTILINE)  # Exchange puts a title first.
            read_headers(HeaderParser().parsestr(text[start.start() if start else 0 :]).raw_items(), builder)
        elif number in _SHOWN or number == _BODY:
            builder.add_text(text, "text", _SHOWN.get(number, "body"))
        elif number in _PHONES:
            builder.add(Segment(text, "text", "contact", label="phone"))
        elif "@" in text and not text.startswith("<"):  # as the id of a message does
            builder.add(Segment(text, "metadata", "property", kinds=EMAILS))
    if _HTML_BODY in message.streams:
        builder.attach("body", message.read(_HTML_BODY), "text/html")
    elif _RTF_BODY in message.streams:
        with builder.part("body"):
            builder.attach("body", decompress(message.read(_RTF_BODY)))
    for recipient in message.storages("__recip"):
        builder.add_text("\n".join(dict.fromkeys(text for _, text in _texts(recipient) if "@" in text)), "text", "To")
    for attachment in message.storages("__attach"):
        if _ATTACHED_FILE in attachment.streams:
            names = dict(_texts(attachment))
            name = next(filter(None, map(names.get, _ATTACHMENT_NAMES)), "attachment")
            builder.attach(name, attachment.read(_ATTACHED_FILE))
    return [inner for attachment in message.storages("__attach") for inner in attachment.storages(_ATTACHED_STORAGE)]


def _texts(storage: Storage) -> list[tuple[str, str]]:
    """The number and value of each property that is a text."""
    texts = []
    for found in filter(None, map(_PROPERTY.fullmatch, storage.streams)):
        if found[2].startswith("0") or "-" in found[0]:  # Not the stream that only lists the lengths of several.
            value = storage.read(found[0])
            text = value.decode("utf-16-le", "replace") if found[2].endswith("1f") else decode(value.rstrip(b"\0"))
            texts.append((found[1], text.rstrip("\0").replace("\r\n", "\n")))
    return texts
