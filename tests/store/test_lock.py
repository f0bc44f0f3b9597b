"""Releases 0.1.0 and 0.2.0 take a plain `flock` on `.lock`. They and today's code must exclude each other."""

import errno
import fcntl
import os
from contextlib import closing

import pytest

from schulcrawler.store.database import Store
from schulcrawler.store.lock import is_being_audited
from schulcrawler.system.errors import AuditError


def test_a_plain_flock_keeps_an_audit_out(tmp_path):
    with (tmp_path / ".lock").open("wb", buffering=0) as held:
        held.write(b"a machine's name")
        fcntl.flock(held, fcntl.LOCK_EX)
        assert is_being_audited(tmp_path)
        with pytest.raises(AuditError, match="already running"):
            Store(tmp_path, "site")
    assert (tmp_path / ".lock").read_bytes() == b"a machine's name"
    assert not is_being_audited(tmp_path)


def test_an_audit_keeps_a_plain_flock_out_and_leaves_the_same_private_file(tmp_path):
    with closing(Store(tmp_path, "site")) as store, (tmp_path / ".lock").open("r+b") as other:
        with pytest.raises(BlockingIOError):
            fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
        store.close()
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert os.path.samestat(os.fstat(other.fileno()), (tmp_path / ".lock").stat())
    assert (tmp_path / ".lock").stat().st_mode & 0o777 == 0o600


def test_a_file_system_without_locks_is_refused(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with pytest.raises(AuditError, match="Function not implemented"):
        Store(tmp_path, "site")


def test_asking_for_the_lock_creates_nothing(tmp_path):
    assert not is_being_audited(tmp_path)
    assert not is_being_audited(tmp_path / "missing")
    assert not list(tmp_path.iterdir())
