"""A site that exceeds the page limit is read in turns."""

import pytest

from tests.support.server import page, prose, redirect

FOOTER = "sekretariat@example.org"


def address(number):
    return f"{prose(number).split()[1]}@example.net"


class Tree:
    """Each page links to three others, so most are known only through pages that earlier turns have read."""

    def __init__(self, size, with_contact=(), detour=""):
        self.size, self.with_contact, self.detour, self.footer = size, set(with_contact), detour, FOOTER

    def __call__(self, request):
        if self.detour and request.path.startswith(self.detour):
            return redirect(request.path.removeprefix(self.detour), 301)
        number = int(request.path.removeprefix("/n").strip("/") or 0) if request.path[-1] != "l" else -1
        links = [f"{self.detour}/n{child}" for child in range(3 * number + 1, min(3 * number + 4, self.size))]
        contact = address(number) if number in self.with_contact else ""
        return page(f"{prose(number)} {contact}<footer>{self.footer}</footer>", *links, "/")


@pytest.mark.parametrize(
    ("limit", "every", "detour"), [(50, 37, ""), (50, 1, "/zu"), pytest.param(500, 1, "", marks=pytest.mark.system)]
)
def test_four_times_the_limit_is_covered_in_six_audits_and_findings_stay_open(serve, weeks, limit, every, detour):
    tree = Tree(4 * limit, range(1, 4 * limit, every), detour)
    site, read, found = serve({"*": tree, "/robots.txt": "", "/sitemap.xml": ""}), set(), set()
    for _ in range(6):
        report = weeks.audit(site, max_pages=limit).report
        assert (len(report.read) <= limit, report.verdict, report["gone"]) == (True, ("partial", "page_limit"), [])
        assert report.contacts >= found
        read, found = read | report.read, report.contacts
    assert (len(read), found) == (tree.size, {FOOTER, *map(address, tree.with_contact)})
    assert report["crawl"]["coverage"]["pages_read"] == report["crawl"]["coverage"]["pages_known"] == tree.size
    assert f"{tree.size:,} of its {tree.size:,} known pages" in (weeks.folder / "report.html").read_text()


def test_a_fix_shows_in_the_next_turn_and_a_footers_once_all_its_pages_were_read(serve, weeks):
    tree = Tree(45, [7, 30])
    site = serve({"*": tree, "/robots.txt": "", "/sitemap.xml": ""})
    for _ in range(4):
        weeks.audit(site, max_pages=20)
    tree.with_contact.remove(30)
    tree.footer = ""
    assert weeks.audit(site, max_pages=20).report.changes == {
        FOOTER: "known",
        address(7): "known",
        address(30): "fixed",
    }
    assert [weeks.audit(site, max_pages=20).report.changes[FOOTER] for _ in range(2)] == ["known", "fixed"]


def test_old_pages_are_read_again_on_a_site_with_endless_new_ones(serve, weeks):
    tree = Tree(10**6)
    tree.footer = ""
    site = serve({"*": tree, "/robots.txt": "", "/sitemap.xml": ""})
    weeks.audit(site, max_pages=30)
    tree.with_contact.add(1)
    assert weeks.audit(site, max_pages=30).report.contacts == {address(1)}


def test_the_turns_end_with_an_audit_that_reads_everything(serve, weeks):
    site = serve({"*": Tree(30), "/robots.txt": "", "/sitemap.xml": ""})
    weeks.audit(site, max_pages=10)
    for _ in range(2):
        report = weeks.audit(site, max_pages=40).report
        assert (report.verdict, len(report.read), report["crawl"]["coverage"]) == (("complete", None), 30, None)
