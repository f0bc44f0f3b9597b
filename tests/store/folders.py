"""Site folders for tests of the store."""

import hashlib
import shutil

from tests.support.product import ROOT

RELEASED = ROOT / "tests/released/0.1.0"


def released_folder(name, out):
    """A copy of a site's folder as release 0.1.0 left it."""
    return shutil.copytree(RELEASED / name / "schule.test", out / "schule.test")


def state_of(folder):
    """Differs after any write in the folder, even of a file that was removed again."""
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest())
        for path in (folder, *folder.rglob("*"))
    }
