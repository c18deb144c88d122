"""The Python package, from the build folder. These tests run in a process of their own, which a sanitized build preloads."""
import importlib
import os
import sys

from support import BUILD

if os.environ.pop("LD_PRELOAD", None):
    os.environ["ASAN_OPTIONS"] = "exitcode=99"
sys.path.insert(0, str(BUILD / "python"))
structdb = importlib.import_module("structdb")
