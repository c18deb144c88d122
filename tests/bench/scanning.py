"""Scans, beside Clang's own parse of the same units."""

import json
import os
import shlex
from pathlib import Path

from timing import race, report, shell

CLANG = "/usr/lib/llvm-14/bin/clang"
GCC = "arm-none-eabi-gcc"
SCAN = "structdb scan -p . -o db.xml"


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
