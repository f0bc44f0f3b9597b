"""Doubts the addresses from pictures that nearly equal one in the site's real text."""

from msgspec.structs import replace

from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.model import Doubt
from schulcrawler.store.database import Audit, Store


def doubt_look_alikes(store: Store, audit: Audit) -> None:
    """Judged anew in every audit, since the text may change while the picture does not."""
    pictures = store.picture_texts(audit)
    if not (read := pictures.addresses()):
        return
    look_alikes = LookAlikes(pictures.addresses_in_real_text())
    for row, hit in read:
        doubt = look_alikes.doubt_about(hit.value, hit.location)
        if hit.doubt in (None, Doubt.LOOK_ALIKE) and doubt != hit.doubt:
            pictures.replace_hit(row, replace(hit, doubt=doubt))
