"""Decoding, loading and comparing."""

import random
import struct
from pathlib import Path

from scanning import records
from timing import race, report, shell


def decode_floats() -> None:
    source = Path(__file__).with_name("printf_floats.c")
    dice = random.Random(1)
    sizes = [1] * 4 + [0.1] * 3 + [10] * 3 + [1000] * 4 + [30]
    Path("states").write_bytes(b"".join(struct.pack("<I15f", tick * 2500, *(dice.gauss(0, size) for size in sizes)) for tick in range(200000)))
    shell(f"gcc -O2 {source} -o by_hand && structdb scan --cc gcc {source} -o db.xml")
    report("200,000 records of 15 floats", race({
        "structdb decode --format json": "structdb decode db.xml state states -f json > /dev/null",
        "printf by hand": "./by_hand < states > /dev/null",
    }, 7))


def decode() -> None:
    source = Path(__file__).with_name("printf_decoder.c")
    Path("packets").write_bytes(random.Random(1).randbytes(64 * 200000))
    shell(f"gcc -O2 -g {source} -o by_hand && structdb scan --cc gcc {source} -o db.xml")
    shell("cmp <(./by_hand < packets) <(structdb decode db.xml packet packets -f json)")
    report("200,000 packets of 64 bytes", race({
        "structdb decode --format json": "structdb decode db.xml packet packets -f json > /dev/null",
        "printf by hand": "./by_hand < packets > /dev/null",
        "pahole --prettify": "pahole -C packet --prettify packets by_hand > /dev/null",
    }, 7))
    decode_floats()
    Path("big.c").write_text("#include <stdint.h>\n" + records("block", 10000))
    shell("structdb scan big.c -o big.xml")
    report("Loading 10,000 records", race({"xmllint --noout": "xmllint --noout big.xml", "structdb fingerprint": "structdb fingerprint big.xml"}, 7))


def diff() -> None:
    commands = {}
    for count in (2000, 20000):
        for prefix in ("old", "new"):
            Path("a.c").write_text("".join(f"struct {prefix}{i} {{ int m{i}; }};\n" for i in range(count)))
            shell(f"structdb scan a.c -o {prefix}{count}.xml")
        commands[f"{count} types"] = f"structdb diff old{count}.xml new{count}.xml > /dev/null"
    report("diff, with every type renamed", race(commands, 7))
