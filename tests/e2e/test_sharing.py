"""`scan` reads units in batches. That must give what it gives when each has a Clang to itself."""
import os
import random
import shlex
from pathlib import Path

import pytest
from support import CLANG, M4, PLUGIN, commands, load, record, run, script, size, structdb, write


def scan_by(route, monkeypatch, *options, status=0):
    """The result's `runs` are Clang's. A batch that gives nothing leaves its units to plain runs."""
    refusal = "exit 1" if route == "plain" else ":"
    log = Path(f"../{route}.log").resolve()
    write(log, "")
    body = f'case "$*" in *batch=*) echo batch >>{log}; {refusal};; *manifest=*) echo alone >>{log};; esac\nexec {CLANG} "$@"'
    wrapper = Path(f"../{route}-clang").resolve()
    monkeypatch.setenv("STRUCTDB_CLANG", str(wrapper if wrapper.exists() else script(wrapper, body)))
    done = structdb("scan", "-p", ".", "-j1", "--root", ".", "--cache-dir", f"../{route}", "-o", "db.xml", *options, status=status)
    done.runs, done.xml = log.read_text().split(), Path("db.xml").read_bytes()
    return done


def compare(monkeypatch, *options, status=0):
    plain, fast = (scan_by(route, monkeypatch, *options, status=status) for route in ("plain", "fast"))
    assert (fast.xml.decode(), fast.err) == (plain.xml.decode(), plain.err)
    return fast


def write_tree(files, flags=None, cc=M4):
    for name, text in files.items():
        write(name, text)
    commands(*(f"{cc} -Iinclude {(flags or {}).get(name, '')} -c {shlex.quote(name)}" for name in files if name.endswith((".c", ".cpp"))))


HEADERS = {
    "include/sized.h": "#ifndef SIZED\n#define SIZED\n#include <stdint.h>\n#ifndef N\n#define N 1\n#endif\nenum state { ON };\n#endif\n",
    "include/unguarded.h": "#undef TIMES\n#ifdef SEEN\n#define TIMES 2\n#else\n#define TIMES 1\n#endif\n#define SEEN\nextern char v[__COUNTER__ * 0 + 1];\n",
    "include/pack.h": "#pragma pack(push, 1)\n", "include/once.h": "#pragma once\nstruct later; typedef struct later later_t; struct once { later_t *p; };\n",
    "include/open.h": "struct opened { char first;\n", "include/local.h": "#define LOCAL 3\n", "one/local.h": "#define LOCAL 5\n"}
START = '#include "sized.h"\n'


@pytest.mark.every_clang
@pytest.mark.parametrize("cc", [M4, "avr-gcc -mmcu=atmega328p"])
def test_a_tree_made_to_trip_it(monkeypatch, cc):
    units = {
        "plain.c": START + "/** Its own words. */\nstruct plain { char c[N]; char line[__LINE__]; char name[sizeof __FILE__], base[sizeof __BASE_FILE__]; };",
        "defined.c": "#define N 7\n" + START + "struct defined { char c[N]; };",
        "flag.c": START + "struct flag { char c[N]; char text[sizeof TEXT], gone[GONE + 0 + 1]; };",
        "wide.c": START + "struct wide { enum state s; };",
        "once_more.c": START + '#include "unguarded.h"\nstruct once_more { char c[TIMES], n[__COUNTER__]; };',
        "twice.c": START + '#include "unguarded.h"\n#include "unguarded.h"\nstruct twice { char c[TIMES], n[__COUNTER__]; };',
        "packed.c": START + '#include "pack.h"\nstruct packed { char c; int32_t i; };',
        "popped.c": START + '#include "pack.h"\n#pragma pack(pop)\nstruct popped { char c; int32_t i; };',
        "one/near.c": '#include <stdint.h>\n#include "local.h"\nstruct near { char c[LOCAL]; };',
        "one/near2.c": '#include <stdint.h>\n#include "local.h"\nstatic struct { char c[LOCAL]; } near2;',
        "two/far.c": '#include <stdint.h>\n#include "local.h"\nstruct far { char c[LOCAL]; };',
        "three/far.c": '#include <stdint.h>\n#include "local.h"\nstruct farther { char c[LOCAL]; };',
        "saved.c": '\ufeff/* Licence. */\r\n\r\n#include "sized.h" // why\r\n// Above.\r\nstruct saved { char c[__LINE__]; };\r\n',
        "joined.c": START + '// not included \\\n#include "pack.h"\nstruct joined { char c; int32_t i; };',
        "orphan.c": "/* structdb: id=1 */\n" + START + "int x;\n#pragma structdb_divide\n",
        "system.c": START + "#pragma GCC system_header\nstruct system { int data[0]; };",
        "a.c": '#include "once.h"\n#include "open.h"\nint a; }; struct later { char a; };',
        "b.c": '#include "once.h"\n#include "open.h"\nchar b; };\n#include "once.h"\nvoid f(void) { int g(void) { return 1; } }',
        "only.c": START, "-odd name.c": START + "struct odd { char c[__INCLUDE_LEVEL__ + 1]; };"}
    units = {f"./{name}" if name[0] == "-" else name: text for name, text in units.items()}
    write_tree(HEADERS | units, {"flag.c": """-DN=9 '-DTEXT="a = b"' -DGONE=5 -UGONE -DGONE=""", "wide.c": "-fshort-enums -funsigned-bitfields"}, cc)
    fast = compare(monkeypatch, "--variables", "--confirm")
    assert sorted(fast.runs) == ["alone", "batch"] and "belongs to no struct" in fast.err
    db = load("db.xml")
    assert [size(db, name) for name in ("defined", "flag", "once_more", "twice", "packed", "near", "far", "saved")] == [7, 16, 2, 4, 5, 5, 3, 5]
    assert record(db, "plain").get("description") == "Its own words."
    assert scan_by("fast", monkeypatch, "--variables").runs == []
    write("three/local.h", "#define LOCAL 4\n")
    write("include/pack.h", "#pragma pack(push, 2)\n")
    assert "(17 cached)" in scan_by("fast", monkeypatch, "--variables").err
    assert [size(load("db.xml"), name) for name in ("far", "farther")] == [3, 4]


@pytest.mark.every_clang
@pytest.mark.parametrize("suffix, cc", [("c", M4), ("cpp", "arm-none-eabi-g++ -mcpu=cortex-m4")])
def test_random_openings_against_the_analyzer_route(monkeypatch, suffix, cc):
    dice = random.Random(2)
    lines = [START, '#include "unguarded.h"\n', '#include "pack.h"\n', "#include <once.h>\n", "#include <stdio.h>\n", "/* A note. */\n"]
    units = {f"u{index}.{suffix}": "".join(dice.choices(lines, [4, 2, 1, 1, 1, 1], k=dice.randint(0, 4))) +
             f"struct s{index} {{ char c[__COUNTER__ + __LINE__]; long l; }};" for index in range(16)}
    write_tree(HEADERS | units, cc=cc)
    fast = scan_by("fast", monkeypatch, "--confirm")
    assert fast.runs == ["batch"]
    options = f"embedded.StructDB:Compiler={cc.split()[0]},embedded.StructDB:Root=.,embedded.StructDB:OutputDir=../units"
    run(CLANG, "--analyze", "--analyzer-output", "text", f"-fplugin={PLUGIN}", "-Xclang", "-analyzer-checker=embedded.StructDB", "--target=arm-none-eabi",
        "-mcpu=cortex-m4", "-Iinclude", "-Xclang", "-analyzer-config", "-Xclang", options, *units)
    assert structdb("merge", "../units").out == fast.xml.decode()


def test_a_real_tree(monkeypatch, ubertooth):
    write("compile_commands.json", (ubertooth / "compile_commands.json").read_bytes())
    assert compare(monkeypatch, "--variables").runs == ["batch"]


def test_trouble_keeps_to_its_own_unit(monkeypatch):
    os.mkfifo("stall.h")
    write_tree(HEADERS | {
        "include/base.h": "enum { BASE = sizeof __BASE_FILE__ };", "good.c": START + "struct good { char c; };", "bad.c": START + "struct bad { nothing n; };",
        "crash.c": START + "#pragma clang __debug llvm_fatal_error\n", "slow.c": START + '#include "stall.h"\n',
        "lost1.c": START + '#include "lost.h"\n', "lost2.c": START + '#include "lost.h"\n',
        "x.c": '#include "base.h"\nstruct x { char c[BASE]; };', "xyz.c": '#include "base.h"\nstruct xyz { char c[BASE]; };'})
    fast = scan_by("fast", monkeypatch, "--keep-going", "--timeout", "3", status=2)
    db = load("db.xml")
    assert sorted(each.get("unit") for each in db.iter("missing")) == ["bad.c", "crash.c", "lost1.c", "lost2.c", "slow.c"]
    assert "lost2.c:2:10: fatal error" in fast.err and "slow.c was not analysed: it ran past the time limit" in fast.err
    assert [size(db, name) for name in ("good", "x", "xyz")] == [1, 4, 6] and fast.runs.count("alone") == 6


@pytest.mark.every_clang
@pytest.mark.parametrize("flags, cc", [("", M4), ("'-DX=a\\ ' -DWIDE", M4), ("-fms-extensions -fms-compatibility", None)])
def test_what_a_header_finds_does_not_depend_on_the_other_units(flags, cc):
    start = '#include "first.h"\n#include "linked.h"\n'
    units = {f"{folder}/{folder}{index}.c": start + f"struct {folder}{index} {{ char c[K], m[MODE]; }};" for folder in "xy" for index in range(2)}
    write_tree({"include/first.h": '#include "linked.h"\n#include "mode.h"\n', "include/k.h": "#ifdef WIDE\n#define K 6\n#else\n#define K 4\n#endif\n",
                "include/linked.h": '#ifndef LINKED\n#define LINKED\n#include "k.h"\n#endif\n', "x/k.h": "#define K 8\n",
                "other/mode.h": "#define MODE 1\n", "x/mode.h": "#define MODE 2\n", "y/mode.h": "#define MODE 3\n"} | units,
               cc=f"{cc or CLANG} -Iother {flags}")
    os.symlink("../include/linked.h", "x/linked.h")
    assert "confirmed 4 of 4" in structdb("scan", "-p", ".", "-j1", "--confirm", "-o", "db.xml").err
