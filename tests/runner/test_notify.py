import email
import email.policy
import json
import socketserver
import threading
from unittest.mock import patch

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan
from schulcrawler.runner import notify
from schulcrawler.runner.results import failure
from schulcrawler.system.errors import AuditError


class MailServer(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.mail = b"".join(iter(self.rfile.readline, b".\r\n"))
            self.wfile.write(b"250 ok\r\n")


def test_a_mail_gives_each_site_a_paragraph():
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"mailto://127.0.0.1:{server.server_address[1]}?from=audit@example.org&to=it@example.org&mode=insecure"
        plans = [Plan(Options(start=f"https://{name}.example/", notify=(url,))) for name in ("eins", "zwei")]
        notify.send([(plan, failure(plan, AuditError("down"))) for plan in plans])
    mail = email.message_from_bytes(server.mail, policy=email.policy.default)
    between = {
        part.get_content_subtype(): part.get_content().partition("report.")[2].partition("https://zwei")[0]
        for part in mail.walk()
        if not part.is_multipart()
    }
    assert {kind: text.count("\n") for kind, text in between.items()} == {"plain": 2}


def test_a_message_that_is_too_long_for_a_service_is_split(serve):
    hook = serve({"*": "ok"})
    url = f"json://127.0.0.1:{hook.port}/"
    plans = [Plan(Options(start=f"https://schule-{number}.example/", notify=(url,))) for number in range(50)]
    with patch("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 2000):
        notify.send([(plan, failure(plan, AuditError("down"))) for plan in plans])
    bodies = [json.loads(asked.body)["message"] for asked in hook.log]
    assert (max(map(len, bodies)) <= 2000, "".join(bodies).count("https://schule-")) == (True, 50)
