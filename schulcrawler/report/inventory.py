"""The inventory of URLs and domains, as the HTML report groups it."""

from typing import Literal, NamedTuple

from schulcrawler.findings.avatars import GRAVATAR
from schulcrawler.findings.masking import mask_value
from schulcrawler.findings.records import Finding
from schulcrawler.model import Kind
from schulcrawler.report.selection import Selection

Topic = Literal["loaded", "library"]  # hosts that pages load from; what only a theme's or a library's files mention


class InventoryGroup(NamedTuple):
    """One table of the inventory."""

    kind: Kind
    topic: Topic | None
    findings: list[Finding]
    total: int


def inventory_groups(digest: Selection) -> list[InventoryGroup]:
    """The hosts that pages load from, the rest of each kind with the long list of URLs last, then the libraries'."""
    listed, counts = digest.inventory.items(), digest.counts

    def group(kind: Kind, topic: Topic | None, total: int) -> InventoryGroup:
        findings = [finding for finding in listed if finding.kind == kind and _topic_of(finding) == topic]
        return InventoryGroup(kind, topic, findings, total)

    kinds = sorted(counts.inventory_by_kind, key=lambda kind: kind == "url")
    loaded = group("domain", "loaded", counts.loaded_hosts)
    apart = [loaded, *(group(kind, "library", digest.in_libraries[kind]) for kind in kinds)]
    rest = [
        group(kind, None, counts.inventory_by_kind[kind] - sum(other.total for other in apart if other.kind == kind))
        for kind in kinds
    ]
    return [one for one in (loaded, *rest, *apart[1:]) if one.total]


def avatars_in(digest: Selection) -> Finding | None:
    values = (GRAVATAR, mask_value("url", GRAVATAR))
    return next((finding for finding in digest.inventory.items() if finding.value in values), None)


def _topic_of(finding: Finding) -> Topic | None:
    return "library" if finding.in_library else "loaded" if finding.kind == "domain" and finding.loaded else None
