"""A real SMTP server on loopback that keeps what it is sent."""

import email
import email.policy
import socketserver
import threading
from typing import NamedTuple

import pytest


class Mail(NamedTuple):
    to: str
    subject: str
    body: str


class _Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        recipients = []
        for line in self.rfile:
            command, answer = line[:4].upper(), b"250 ok"
            if command == b"RCPT":
                recipients.append(line.decode().partition("<")[2].partition(">")[0])
                answer = b"451 try later" if recipients[-1] in self.server.refused else answer
            elif command == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                mail = email.message_from_bytes(
                    b"".join(iter(self.rfile.readline, b".\r\n")), policy=email.policy.default
                )
                assert mail.get_content_type() == "text/plain"
                self.server.mails += [
                    Mail(to, mail["Subject"], mail.get_content().replace("\r\n", "\n")) for to in recipients
                ]
            self.wfile.write(answer + b"\r\n")


class MailServer(socketserver.ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.mails, self.refused = [], set()
        self.url = f"mailto://127.0.0.1:{self.server_address[1]}?from=audit@example.org"

    def take(self):
        """The mails since the last call, by recipient. Nobody gets two."""
        mails, self.mails = self.mails, []
        assert len({mail.to for mail in mails}) == len(mails)
        return {mail.to: mail for mail in mails}


@pytest.fixture
def smtp():
    with MailServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
