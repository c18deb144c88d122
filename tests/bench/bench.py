"""Prints the manual's figures. Each ratio is of medians from interleaved runs in this one process."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from databases import decode, diff
from flight import mavlink
from scanning import scale, trees

PARTS = {part.__name__: part for part in (decode, diff, trees, scale)}

parser = argparse.ArgumentParser("./dev bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all of them if nothing is asked for")
parser.add_argument("--mavlink", nargs=2, type=lambda text: Path(text).resolve(), metavar=("HEADERS", "LOG"),
                    help="MAVLink's c_library_v2 and a .tlog file; pymavlink must be on PYTHONPATH")
asked = parser.parse_args()
jobs = [PARTS[name] for name in asked.parts] + ([partial(mavlink, *asked.mavlink)] if asked.mavlink else [])
for job in jobs or PARTS.values():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        job()
