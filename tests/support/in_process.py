"""Runs a command that needs no Scrapy process within the test's own, which is quicker."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from schulcrawler.cli.main import main


class Result(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def invoke(*arguments, given=b""):
    stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(given.encode() if isinstance(given, str) else given)))
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with patch("sys.stdin", stdin), redirect_stdout(stdout), redirect_stderr(stderr):
        status = main([str(argument) for argument in arguments])
    return Result(status, stdout.buffer.getvalue().decode(), stderr.buffer.getvalue().decode())
