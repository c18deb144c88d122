"""Prints the manual's figures. Each ratio is of medians from interleaved runs in this one process.

usage: bench.py [decode] [diff] [trees] [scale]
"""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLANG = "/usr/lib/llvm-14/bin/clang"
GCC = "arm-none-eabi-gcc"
SCAN = "structdb scan -p . -o db.xml"


def shell(command: str) -> str:
    done = subprocess.run(["bash", "-ec", command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[:300]}\n{done.stderr[-2000:]}")
    return done.stdout + done.stderr


def race(commands: dict[str, str], rounds: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            start = time.perf_counter()
            shell(command)
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def report(title: str, seconds: dict[str, float]) -> None:
    print(f"\n{title}")
    base = next(iter(seconds.values()))
    for name, value in seconds.items():
        print(f"  {name:34} {value:8.3f} s {value / base:7.3f} x", flush=True)


def records(prefix: str, count: int) -> str:
    members = "".join(f"  volatile uint32_t reg{i}; /* Register {i} */\n" for i in range(8))
    return "".join(f"typedef struct {{\n{members}  uint8_t a : 3, b : 5;\n}} {prefix}{i}_t;\n" for i in range(count))


def make_tree(units: int, header: str, own_records: int = 1) -> None:
    Path("device.h").write_text("#include <stdint.h>\n" + header)
    entries = []
    for unit in range(units):
        functions = "".join(f"int unit{unit}_f{i}(int a) {{ return a * {i} + 1; }}\n" for i in range(20))
        Path(f"u{unit}.c").write_text('#include "device.h"\n' + records(f"unit{unit}_", own_records) + functions)
        entries.append({"directory": os.getcwd(), "file": f"u{unit}.c", "arguments": [GCC, "-mcpu=cortex-m4", "-c", f"u{unit}.c"]})
    Path("compile_commands.json").write_text(json.dumps(entries))


def device_header() -> str:
    macros = "".join(f"#define DEVICE_BIT{i} (1UL << {i % 32}) /* Bit {i} */\n" for i in range(10000))
    inlines = "".join(f"static inline uint32_t get{i}(block{i % 400}_t *b) {{ return (b->reg1 & DEVICE_BIT{i}) != 0; }}\n" for i in range(2000))
    return records("block", 400) + macros + inlines


def each_unit(template: str) -> str:
    """A script that runs `template` on each unit, with the flags that a rival tool can take."""
    lines = []
    for entry in json.loads(Path("compile_commands.json").read_text()):
        flags = [word for word in entry["arguments"] if word.startswith(("-D", "-I", "-std", "-mcpu", "-mthumb"))]
        if entry["file"].endswith(".c"):
            lines.append(template.format(shlex.join([*flags, "-w", entry["file"]])))
    return "\n".join(lines)


def race_tree(title: str, edited: str) -> None:
    target = "--target=arm-none-eabi -isystem /usr/lib/arm-none-eabi/include"
    shell(SCAN)
    seconds = race({
        "clang -fsyntax-only": each_unit(f"{CLANG} {target} -fsyntax-only {{}}"),
        "scan -j 1 --no-cache": f"{SCAN} -j 1 --no-cache",
        "scan -j 2 --no-cache": f"{SCAN} -j 2 --no-cache",
        "rescan, nothing changed": f"{SCAN} -j 1",
        "CastXML": each_unit(f"castxml --castxml-output=1 {target} -o cast.xml {{}}"),
        "gcc -g, then pahole": each_unit(f"{GCC} -g -fno-eliminate-unused-debug-types -c -o g.o {{}}; pahole g.o >/dev/null || :"),
    }, 5)
    report(title, seconds)
    cold = seconds["scan -j 1 --no-cache"]
    print(f"  -j 2 is {cold / seconds['scan -j 2 --no-cache']:.2f} x as fast; a rescan takes {seconds['rescan, nothing changed'] / cold:.3f} x")
    print("  after editing one source:", shell(f"echo >> {edited}; {SCAN}").strip())


def trees() -> None:
    make_tree(20, device_header())
    race_tree("20 units that share a large device header", "u0.c")
    shell("tar -xf $(dpkg -L ubertooth-firmware-source | grep '\\.tar')")
    os.chdir(next(Path().glob("*/bluetooth_rxtx")))
    shell("bear -- make")
    race_tree("Ubertooth", "bluetooth_rxtx.c")


def scale() -> None:
    seconds = {}
    for units in (500, 5000):
        make_tree(units, records("block", 40), own_records=10)
        seconds |= race({f"{units} units": f"/usr/bin/time -f %M -o peak {SCAN} --no-cache"}, 1)
    report("Ten times the units", seconds)
    print(f"  peak memory for 50,040 records: {int(Path('peak').read_text()) / 1024:.0f} MiB")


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


for part in (decode, diff, trees, scale):
    if part.__name__ in sys.argv or len(sys.argv) == 1:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
            part()
