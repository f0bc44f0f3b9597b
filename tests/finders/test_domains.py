import pytest

from schulcrawler import find_domains
from schulcrawler.model import Doubt
from tests.finders.marking import marked, unmarked


@pytest.mark.parametrize(
    "case",
    [
        "Mehr auf ⟦Beispiel-Gymnasium.de⟧.",
        "⟦BEISPIEL.DE⟧ ⟦beispiel.at⟧ ⟦beispiel.ch⟧ ⟦exemplo.pt⟧ ⟦ejemplo.es⟧ ⟦exemple.fr⟧",
        "⟦beispiel.berlin⟧ ⟦beispiel.nrw⟧ ⟦beispiel.info⟧ ⟦beispiel.github.io⟧ ⟦example.kent.sch.uk⟧",
        "⟦gymnasium-beispiel.schule⟧ ⟦www.beispiel.app⟧ ⟦beispiel.me⟧/plan",
        "Webseite: ⟦beispiel.page⟧",
        "⟦beispiel.schule⟧ und auf ⟦beispiel.app⟧",
        "⟦gov.uk⟧/schools",
        "das ⟦example.org⟧-Konto",
        "Web:⟦example.org⟧",
        "*.⟦example.org⟧",
        "t.probe [at] ⟦example [dot] org⟧",
        "z.B. d.h. u.a. e.V. i.d.R. z.Zt. u.U. a.m. p.ex. et.al.",
        "Dr.med Dipl.Ing Dr.phil. B.Sc. M.Ed. M.A. Prof.Dr. Ph.D OStR.in",
        "Lehrer.in Schüler.innen Lehrer.in/Erzieher.in Schüler*innen étudiant.es enseignant.es élu.es",
        "Mo.Fr Mo.-Fr. Mo.Mi.Fr mo.fr Tel.Nr. Art.nr 1.HJ 5.Kl. 3.de",
        "Die Schule.Es war schön.Im Sommer.Am Ende.So",
        "DAS WAR SCHÖN.ES GEHT WEITER",
        "Ferien.im Sommer, Schule.am Montag",
        "setup.py README.md run.sh main.rs libc.so Plan.pub logo.ai Elternbrief-2025.zip",
        "os.name self.id user.email logger.info(x) java.net collections.abc multi-user.target",
        "ASP.NET node.js C:\\daten\\plan.de /etc/plan.de",
        "messages.de.json plan.com.pdf",
        "b&uuml;cher.de bÃ¼cher.de gymnasium-\nbeispiel.de",
        "@beispiel.de auf Instagram",
        "org.example.commons.io plan-dev.docs",
        "configure.ac alias.co model.pt README.fr response.info t.studio index.html.de v1.2.de",
        "⟦data.gov⟧ ⟦t.co⟧ ⟦123456.schule.nrw⟧ ⟦_dmarc.example.org⟧ ⟦example.org⟧(neu)",
        "⟦moodle.beispiel.app⟧ ⟦mail.beispiel.pl⟧ mail.utils.py",
    ],
)
def test_finds_exactly_the_marked_domains(case: str) -> None:
    text = unmarked(case)
    assert marked(text, find_domains(text)) == case


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("backup.zip", Doubt.FILE_OR_CODE),
        ("os.name", Doubt.FILE_OR_CODE),
        ("Schule.Es", Doubt.RUN_ON),
        ("http://server.local/", Doubt.RESERVED_SUFFIX),
        ("http://server7/", Doubt.UNKNOWN_SUFFIX),
    ],
)
def test_a_doubtful_domain_comes_only_on_request(text: str, doubt: Doubt) -> None:
    assert find_domains(text) == []
    assert [match.confidence_reason for match in find_domains(text, uncertain=True)] == [doubt.sentence]


def test_bare_hosts_can_be_left_out() -> None:
    text = "example.com, www.example.net, https://example.org, info@example.edu"
    assert [match.value for match in find_domains(text, bare=False)] == [
        "www.example.net",
        "example.org",
        "example.edu",
    ]


def test_www_is_stripped_on_request() -> None:
    [match] = find_domains("WWW.Plan.example.co.uk", strip_www=True)
    assert (match.value, match.raw, match.registrable) == (
        "plan.example.co.uk",
        "WWW.Plan.example.co.uk",
        "example.co.uk",
    )


def test_an_ip_address_is_no_domain() -> None:
    assert find_domains("http://192.0.2.1/ http://[2001:db8::1]/", uncertain=True) == []
