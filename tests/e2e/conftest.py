import fcntl
import os
import shutil
from pathlib import Path

import pytest
from support import BUILD, REPO, run


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Each test has a folder, a cache and a temporary folder of its own."""
    for name in ("work", "temp"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PATH", f"{BUILD}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "ccache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    for name in ("CC", "CXX", "MAKEFLAGS", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def firmware():
    shutil.copytree(REPO / "examples/firmware", ".", dirs_exist_ok=True)


def unpack_ubertooth(folder):
    (archive,) = [line for line in run("dpkg", "-L", "ubertooth-firmware-source").out.split() if ".tar" in line]
    run("tar", "-xf", archive, "-C", folder)
    return next(Path(folder).glob("*/bluetooth_rxtx"))


@pytest.fixture(scope="session")
def ubertooth(tmp_path_factory):
    """Ubertooth's bluetooth_rxtx, built once by its own Makefile under bear. Tests only read it."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "ubertooth"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not list(folder.glob("*/bluetooth_rxtx")):
            run("bear", "--", "make", cwd=unpack_ubertooth(folder))
    return next(folder.glob("*/bluetooth_rxtx"))
