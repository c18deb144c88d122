import shlex
from pathlib import Path

import generate
import pytest
from support import AVR, CLANG, M4, R4_BIG, RV32, run, scan, structdb, write

SOURCE = """enum mode { OFF = -1, ON = 5 };
typedef struct { char a; int bits : 5; unsigned more : 3; union { short x; char y; }; struct { char p, q; } in; long tail[2]; } thing_t;
struct unused { int a; };
thing_t thing; enum mode mode;
int main(void) { return thing.a + mode; }
"""


@pytest.mark.parametrize("cc, flags", [
    *((M4, f"-c -gdwarf-{version}") for version in (2, 3, 4, 5)), (R4_BIG, "-c -gdwarf-3"), (RV32, "-c -g"), (AVR, "-c -gdwarf-2"),
    (AVR, "-gdwarf-4"), ("gcc", "-g -O1 -flto"), ("gcc", "-g -c -flto"), ("gcc", "-gdwarf-4 -fdebug-types-section"), ("gcc", "-g -gz"),
    ("gcc", "-g -gsplit-dwarf"), (CLANG, "-g -c"),
])
def test_every_form_of_dwarf(cc, flags):
    scan(SOURCE, cc)
    run(f"{cc} {flags} unit.c -o firmware.elf")
    assert "2 types checked: 2 match, 0 differ; 1 could not" in structdb("verify", "db.xml", "firmware.elf").out


@pytest.mark.parametrize("old, new, words", [
    ("char a;", "char a[2];", "member 'a' has 8 bits in the database, and 16"),
    ("bits : 5", "bits : 6", "member 'more' is at bit 13 in the database, and at bit 14"),
    ("char p, q", "char q, p", "member 'in.q' is at bit 8"),
    ("char y", "short y", "member 'y' has 8 bits"),
    ("tail[2]", "tail[2], extra", "member 'extra' is in the firmware, but not"),
    ("ON = 5", "ON = 6", "enumerator ON is 5 in the database, and 6"),
])
def test_each_difference_is_found(old, new, words):
    scan(SOURCE)
    write("unit.c", SOURCE.replace(old, new).replace("thing.a", "0"))
    run(f"{M4} -g -c unit.c")
    assert words in structdb("verify", "db.xml", "unit.o", status=1).out


@pytest.mark.parametrize("cc", [M4, "gcc"])
def test_no_false_alarm_on_random_records(cc):
    scan(generate.records(2, 200), cc)
    run(f"{cc} -w -g -fno-eliminate-unused-debug-types -c unit.c")
    assert " 0 differ; 0 could not" in structdb("verify", "db.xml", "unit.o").out


def test_nothing_to_compare():
    scan(SOURCE)
    run(f"{M4} -c unit.c && echo 'int x;' | {M4} -g -xc -c - -o other.o")
    for name, words in [("unit.o", "has no DWARF"), ("other.o", "nothing to compare"), ("unit.c", "as ELF"), ("absent", "No such file")]:
        assert words in structdb("verify", "db.xml", name, status=2).err


@pytest.mark.parametrize("language", ["-std=c11", "-std=gnu89", "-xc++"])
def test_assertions_hold_for_the_right_compiler_only(language):
    scan(SOURCE)
    structdb("verify", "db.xml", "--emit-asserts", "-o", "check.c")
    assert "offsetof(thing_t, in.q) == 5" in Path("check.c").read_text()
    run(*shlex.split(M4), language, "-fsyntax-only", "check.c")
    run(*shlex.split(M4), language, "-fsyntax-only", "-fno-short-enums", "check.c", status=1)
