"""The Python package as users install it, and the examples that they start from."""
import re
import shutil
from pathlib import Path

import pytest
from support import M4, REPO, run, structdb, write


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_works_without_the_checkout(firmware, monkeypatch, route):
    origin = shutil.copytree(REPO, Path("../origin").resolve(), ignore=shutil.ignore_patterns(".git", "build", "build-*", "dist", "*.egg-info"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    run("/usr/bin/python3 -m venv --system-site-packages ../env")
    if route == "wheel":
        run("./dev wheel", cwd=origin)
        run("../env/bin/pip install ../origin/dist/*.whl")
    else:
        run("git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm test", cwd=origin)
        run(f"../env/bin/pip install --no-build-isolation git+file://{origin}")
    shutil.rmtree(origin)
    structdb("scan", "--cc", M4, ".", "-o", "firmware.xml")
    run("make -s telemetry.bin")
    outputs = [run("../env/bin/python", write("example.py", "".join(re.findall(r"```python\n(.*?)```", (REPO / page).read_text(), re.S)))).out
               for page in ("README.md", "docs/python.md")]
    assert "-2400" in outputs[0] and "'amps': 1.5" in outputs[1]
    run("../env/bin/python", REPO / "examples/plot.py", "firmware.xml", "telemetry.bin", "plot.svg")
    assert "Speed (rpm)" in Path("plot.svg").read_text()
    (package,) = Path("../env").glob("lib/*/site-packages/structdb")
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
