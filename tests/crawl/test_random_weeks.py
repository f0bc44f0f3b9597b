"""Plays random weeks against a site that knows what it exposes. What a visitor can still get is never fixed, accepted
beyond its decision, or green. The variable SEEDS sets how many years are played.
"""

import os
import random
import shutil
import threading
from collections import defaultdict

import pytest

from tests.crawl.school_model import (
    F5,
    HOST_ADDRESS,
    NOT_FOUND,
    SOFT_404,
    WALLS,
    School,
    below_start,
    only_at,
    php_error,
)
from tests.support.product import first_is_quick
from tests.support.server import Answer, redirect


def cut_off(markup):
    def answer(request):
        request.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(markup)}\r\n\r\n{markup[:90]}".encode())

    return answer


EDITS = ["contact", "fix", "page", "delete", "unlink", "rewrite", "move", "move", "upload again", "tags", "shut"]


class Year:
    def __init__(self, seed, serve, weeks):
        self.chance, self.school, self.weeks = random.Random(seed), School(serve), weeks
        self.announced = defaultdict(set)  # for each contact, the start of each audit that called it new
        self.fixed = set()
        self.log = []
        self.denied = set()  # the contacts of unlinked pages that were closed to visitors, which counts as a fix
        school = self.school
        school.add_contact(school.add_tag())
        self.accepted_page = school.below[0]
        self.accepted = school.add_contact(self.accepted_page)
        school.contacts[school.add_file(school.below[1], "/intern")].add(self.accepted)
        self.config = weeks.out.with_name("audit.toml")
        self.config.write_text(
            f'[[accept]]\nvalue = "{self.accepted}"\npages = ["{self.accepted_page}"]\nreason = "Ja"'
        )

    def audit(self, **options):
        hosts = {} if self.school.is_shut else {"file_hosts": self.school.file_host.origin}
        return self.weeks.audit(self.school, config=self.config, **hosts, **options).report

    def play(self, count):
        self.calm_week()
        troubled = 0
        for _ in range(count):
            edited = self.edit()
            if edited and self.chance.random() < 0.3:
                self.check_again(edited)
            # A third week of trouble in a row might be the site's new state.
            troubled = troubled + 1 if troubled < 2 and self.chance.random() < 0.75 else 0
            self.troubled_week() if troubled else self.calm_week()
        self.school.is_shut = False
        self.calm_week()

    def edit(self):
        """Returns a page or file that has lost a contact, if there is one."""
        school, chance, edited = self.school, self.chance, None
        for action in chance.sample(EDITS, chance.randint(0, 2)):
            # The first page stays as it is, so that there is always a known contact below the start page.
            path = chance.choice(school.below[1:])
            is_linked = path not in school.unlinked
            place = chance.choice(["/", path, chance.choice([path, *school.files])])
            folder = chance.choice(["/dateien", "/intern", school.file_host.origin])
            if action == "contact" and is_linked:
                school.add_contact(chance.choice(["/", path]))
            elif action == "fix" and (contacts := school.contacts[place]):
                contacts.remove(chance.choice(sorted(contacts)))
                edited = place
            elif action == "page":
                school.add_page()
            elif action == "delete" and len(school.below) > 4:
                school.remove_page(path, chance.choice([NOT_FOUND, SOFT_404, redirect("/", 301)]))
            elif action == "unlink" and school.contacts[path] & self.announced.keys():
                school.unlinked.add(path)
            elif action == "rewrite":
                school.rewrite(chance.choice(["/", path]))
            elif action == "move" and is_linked and (contacts := school.contacts[path]):
                contacts.remove(contact := chance.choice(sorted(contacts)))
                school.contacts[school.add_file(path, folder)].add(contact)
                edited = path
            elif action == "upload again" and school.files:
                edited = chance.choice([*school.files])
                copy = school.add_file(school.files[edited], folder)
                school.contacts[copy] = school.remove_file(edited)
            elif action == "tags" and len(school.tags) < 8:
                for _ in range(7):
                    school.add_tag()
            elif action == "shut":
                school.is_shut = not school.is_shut
            self.log.append((action, edited or path, *([folder] if action in ("move", "upload again") else [])))
        return edited

    def check_again(self, path):
        self.school.trouble = only_at(None)
        self.log.append(("check again", path))
        if path.startswith("/") and (report := self.audit(days=0, pages=[path])):
            self.check(report, is_whole=False)

    def trouble(self):
        school, chance = self.school, self.chance
        path, wall = (
            chance.choice([path for path in school.texts if path not in school.unlinked]),
            chance.choice([*WALLS]),
        )
        markup = school.markup(path)
        troubles = {
            "none": only_at(None),
            "outage": lambda path: Answer(status=500),
            "outage of a page": only_at(Answer(status=502), path),
            "403": below_start(lambda path: Answer(status=403)),
            "empty": below_start(lambda path: Answer("")),
            "302 to a 404": below_start(lambda path: NOT_FOUND if path == "/fehlt" else redirect("/fehlt")),
            "cut off": only_at(cut_off(markup), path),
            "206": only_at(Answer(markup[:90], 206), path),
            "202": only_at(Answer("<p>Gleich", 202), path),
            "crash of a page": only_at(php_error(path), path),
            "challenge": only_at(F5, path),
            wall: WALLS[wall],
            f"{wall}, below the start page": below_start(WALLS[wall]),
        }
        (name,) = chance.choices([*troubles], [1] * (len(troubles) - 2) + [5, 3])
        self.log.append((name, path))
        if "login" in name or "403" in name:
            closed = [path for path in school.contacts if school.files.get(path, path) in school.unlinked]
            self.denied |= set().union(*map(school.contacts.get, closed))
        return troubles[name]

    def troubled_week(self):
        self.school.trouble = trouble = self.trouble()
        if self.chance.random() < 0.7:
            self.log.append(limit := self.chance.choice([{}, {}, {"max_pages": self.chance.randint(5, 9)}]))
            self.school.trouble = self.chance.choice([trouble, only_at(None)]) if limit else trouble
            self.check(self.audit(**limit))
            return
        self.cut_short(trouble, is_killed=self.chance.random() < 0.6)
        if self.chance.random() < 0.5:
            self.school.trouble = self.chance.choice([trouble, only_at(None)])
            self.log.append("resumed")
            self.check(self.audit(days=0, resume=True), has_wall_ended=self.school.trouble is not trouble)

    def cut_short(self, trouble, *, is_killed):
        """The server leaves one request unanswered. What is on disk while the audit waits is what a kill leaves."""
        answered, is_waiting = iter(range(self.chance.randint(2, 5))), threading.Event()
        self.school.trouble = lambda path: trouble(path) if next(answered, None) is not None else stall()

        def stall():
            shutil.copytree(self.weeks.out, left)
            is_waiting.set()
            self.weeks.interrupt()
            return Answer(seconds=600)

        left = self.weeks.out.with_name("left")
        report = self.audit()
        self.log.append(("killed" if is_killed else "interrupted", is_waiting.is_set()))
        if is_killed and is_waiting.is_set():
            shutil.rmtree(self.weeks.out)
            left.rename(self.weeks.out)
        else:
            shutil.rmtree(left, ignore_errors=True)
            self.check(report)

    def calm_week(self):
        self.school.trouble = only_at(None)
        self.log.append("calm")
        report = self.audit()
        self.check(report)
        if self.school.is_shut:
            return
        assert report.verdict == ("complete", None), self.told("a calm week is not complete")
        assert self.announced.keys() - self.school.online <= self.fixed, self.told("a fix is not told")
        assert self.school.online <= self.announced.keys(), self.told("a contact was never announced")

    def places(self, contact):
        return [path for path, contacts in self.school.contacts.items() if contact in contacts]

    def told(self, complaint):
        return f"{complaint}, after: {self.log[-16:]}"

    def check(self, report, is_whole=True, has_wall_ended=False):
        online, status = self.school.online, report.verdict[0]
        self.log.append(report.verdict)
        for contact, change in report.changes.items():
            if contact == HOST_ADDRESS:
                # One page is too few to tell a wall by.
                is_too_few = report.verdict[1] == "interrupted" or has_wall_ended
                assert change != "new" or is_too_few, self.told("a wall's text is announced")
            elif change == "fixed":
                assert contact not in online - self.denied, self.told(f"{self.places(contact)} is online, yet fixed")
                self.fixed.add(contact)
            elif change == "new" and status != "failed":
                self.announced[contact].add(report["started_at"])
                is_once = len(self.announced[contact]) == 1
                assert is_once or contact not in online - self.denied, self.told("announced twice")
        places = self.places(self.accepted)
        is_accepted = any(found["accepted"] for found in report["findings"])
        assert not is_accepted or places == [self.accepted_page], self.told("accepted beyond its decision")
        if is_whole and status == "complete" and not report["counts"]["unchecked"]:
            seen = report.contacts - {HOST_ADDRESS} if has_wall_ended else report.contacts
            assert online - self.denied <= seen <= online, self.told("a complete audit is wrong")


@pytest.mark.parametrize("seed", first_is_quick(range(int(os.environ.get("SEEDS", "12")))))
def test_no_report_of_random_weeks_is_wrong(serve, weeks, seed):
    Year(seed, serve, weeks).play(30)


@pytest.mark.system
@pytest.mark.parametrize(
    ("function", "result", "complaint"),
    [
        ("changes.walls.restore.WallRestorer.restore", None, "is online, yet fixed|a wall's text"),
        ("changes.evidence.Evidence.record_unread", False, "complete audit is wrong|a wall's text"),
        ("changes.evidence.Evidence.hold_moved_contacts", None, "is online, yet fixed|beyond its decision"),
        ("store.unread_pages.UnreadPages.has_lasted", True, "is online, yet fixed|a wall's text"),
        ("findings.findings._change", "new", "announced twice"),
    ],
)
def test_the_weeks_notice_a_broken_rule(serve, weeks, function, result, complaint):
    def play():
        for seed in range(8):
            weeks.out = weeks.out.with_name(f"out-{seed}")
            Year(seed, serve, weeks).play(30)

    weeks.stubs = {f"schulcrawler.{function}": result}
    with pytest.raises(AssertionError, match=complaint):
        play()
