"""Plays random weeks against a site that knows what it exposes, and holds each report to that."""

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


class Year:
    def __init__(self, seed, serve, weeks):
        self.chance, self.school, self.weeks = random.Random(seed), School(serve), weeks
        self.announced = defaultdict(set)  # for each contact, the start of each audit that called it new
        self.fixed = set()
        self.log = []

    def play(self, count):
        self.calm_week()
        troubled = 0
        for _ in range(count):
            self.edit()
            # A third week of trouble in a row might be the site's new state.
            troubled = troubled + 1 if troubled < 2 and self.chance.random() < 0.75 else 0
            self.troubled_week() if troubled else self.calm_week()
        self.calm_week()

    def edit(self):
        school, chance = self.school, self.chance
        for action in chance.sample(["contact", "fix", "page", "delete", "unlink", "rewrite"], chance.randint(0, 2)):
            # The first page stays as it is, so that there is always a known contact below the start page.
            path = chance.choice(school.below[1:])
            is_linked = path not in school.unlinked
            if action == "contact" and is_linked:
                school.add_contact(chance.choice(["/", path]))
            elif action == "fix" and (contacts := school.contacts[chance.choice(["/", path])]):
                contacts.remove(chance.choice(sorted(contacts)))
            elif action == "page":
                school.add_page()
            elif action == "delete" and len(school.below) > 4:
                school.remove_page(path, chance.choice([NOT_FOUND, SOFT_404, redirect("/", 301)]))
            elif action == "unlink" and school.contacts[path] & self.announced.keys():
                school.unlinked.add(path)
            elif action == "rewrite":
                school.rewrite(chance.choice(["/", path]))
            self.log.append((action, path))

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
        return troubles[name]

    def troubled_week(self):
        self.school.trouble = trouble = self.trouble()
        if self.chance.random() < 0.7:
            self.check(self.weeks.audit(self.school).report)
            return
        self.cut_short(trouble, is_killed=self.chance.random() < 0.6)
        if self.chance.random() < 0.5:
            self.school.trouble = self.chance.choice([trouble, only_at(None)])
            self.log.append("resumed")
            self.check(self.weeks.audit(self.school, days=0, resume=True).report)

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
        report = self.weeks.audit(self.school).report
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
        report = self.weeks.audit(self.school).report
        self.check(report)
        assert report.verdict == ("complete", None), self.told("a calm week is not complete")
        assert self.announced.keys() - self.school.online <= self.fixed, self.told("a fix is not told")
        assert self.school.online <= self.announced.keys(), self.told("a contact was never announced")

    def told(self, complaint):
        return f"{complaint}, after: {self.log[-16:]}"

    def check(self, report):
        online, status = self.school.online, report.verdict[0]
        self.log.append(report.verdict)
        for contact, change in report.changes.items():
            if contact == HOST_ADDRESS:
                # One page is too few to tell a wall by.
                assert change != "new" or report.verdict[1] == "interrupted", self.told("a wall's text is announced")
            elif change == "fixed":
                assert contact not in online, self.told("a contact that is online is fixed")
                self.fixed.add(contact)
            elif change == "new" and status != "failed":
                self.announced[contact].add(report["started_at"])
                assert len(self.announced[contact]) == 1 or contact not in online, self.told("announced twice")
        assert status != "complete" or report.contacts == online, self.told("a complete audit is wrong")


@pytest.mark.parametrize("seed", first_is_quick(range(5)))
def test_no_report_of_random_weeks_is_wrong(serve, weeks, seed):
    Year(seed, serve, weeks).play(30)


@pytest.mark.parametrize(
    ("function", "result", "complaint"),
    [
        ("changes.walls.restore.WallRestorer.restore", None, "is online is fixed"),
        ("changes.classify._holds_open_contact", False, "complete audit is wrong"),
        ("store.unread_pages.UnreadPages.has_lasted", True, "is online is fixed"),
        ("findings.findings._change", "new", "announced twice"),
    ],
)
def test_the_weeks_notice_a_broken_rule(serve, weeks, function, result, complaint):
    weeks.stubs = {f"schulcrawler.{function}": result}
    with pytest.raises(AssertionError, match=complaint):
        Year(0, serve, weeks).play(30)
