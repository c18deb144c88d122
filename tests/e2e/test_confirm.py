"""--confirm: the real compiler checks the layouts."""
from pathlib import Path

import generate
import pytest
from support import AVR, CLANG, M4, M68K, R4_BIG, RV32, XTENSA, commands, load, record, script, structdb, write


def confirm(*words, cc=M4, command="scan", status=0):
    return structdb(command, "--cc", cc, "--confirm", "-o", "db.xml", *words, status=status)


def two_faced(flag):
    """A compiler that has one more flag when it makes an object than when it is asked questions."""
    return script("two-faced-gcc", f'case " $* " in *" -c "*) set -- "$@" {flag} ;; esac; exec {M4} "$@"')


@pytest.mark.parametrize("cc", [M4, R4_BIG, RV32, AVR, XTENSA, M68K, f"{CLANG} --target=arm-none-eabi -ffreestanding"])
def test_random_records_are_all_confirmed(cc):
    write("unit.c", generate.records(3, 150))
    err = confirm("unit.c", cc=cc).err
    count = len(load("db.xml").findall("structs/*[@size]") + load("db.xml").findall("enums/*"))
    assert count >= 150 and f"confirmed {count} of {count} " in err


@pytest.mark.parametrize("command", ["scan", "lint"])
@pytest.mark.parametrize("flag, words", [
    ("-DLOW=4", "member 'high' is at bit 3"), ("-DKIND=float", "member 'value'"), ("-DKIND=unsigned", "member 'value'"),
    ("-fno-short-enums", "enum mode"), ("-DLAST=7", "enumerator ON"), ("-fsso-struct=big-endian", "member 'value' is little-endian"),
])
def test_a_difference_fails_and_is_named(command, flag, words):
    defaults = "".join(f"#ifndef {name}\n#define {name} {value}\n#endif\n" for name, value in [("LOW", 3), ("KIND", "int"), ("LAST", 1)])
    write("unit.c", defaults + "enum mode { OFF, ON = LAST }; struct unused { unsigned low : LOW, high : 2; KIND value; };")
    write("db.xml", "precious")
    assert words in confirm("unit.c", cc=two_faced(flag), command=command, status=2).err
    assert Path("db.xml").read_text() == "precious"


def test_a_cached_scan_is_confirmed_again():
    write("unit.c", "enum e { A };")
    structdb("scan", "--cc", two_faced("-fno-short-enums"), "unit.c")
    confirm("unit.c", cc=two_faced("-fno-short-enums"), status=2)


def test_a_confirmed_record_is_no_longer_uncertain():
    write("unit.c", "struct inner { char a; int b; }; struct outer { struct inner in; };")
    cc = M4 + " -fabi-version=2"
    assert "[uncertain-layout]" in structdb("lint", "--cc", cc, "unit.c", status=1).out
    confirm("unit.c", cc=cc, command="lint")
    assert not load("db.xml").findall("structs/*[@uncertain]")


def test_a_doubt_that_dwarf_cannot_settle_stays():
    write("unit.c", 'struct __attribute__((scalar_storage_order("big-endian"))) s { void *p; };')
    confirm("unit.c")
    assert record(load("db.xml"), "s").get("uncertain")


def test_only_enough_units_are_compiled():
    compiler = script("counting-gcc", f'case " $* " in *" -c "*) echo "$*" >>"$0.log" ;; esac; exec {M4} "$@"')
    write("shared.h", "struct shared { int a; };")
    for name in "abcd":
        write(f"{name}.c", '#include "shared.h"\n' + ("struct own { char c; };" if name == "c" else ""))
    commands(*(f"{compiler} -c {name}.c" for name in "abcd"))
    assert "confirmed 2 of 2 records and enums, from 1 unit" in structdb("scan", "-p", ".", "--confirm").err
    assert Path("counting-gcc.log").read_text().split()[-1].endswith("c.c")


def test_units_with_other_flags_are_confirmed_apart():
    """They give StructDB the same type, so one unit would seem to cover both."""
    write("shared.h", "enum e { A };")
    write("a.c", '#include "shared.h"')
    write("b.c", '#include "shared.h"')
    commands(f"{M4} -c a.c", f"{two_faced('-fno-short-enums')} -fabi-version=2 -c b.c")
    assert "b.c" in structdb("scan", "-p", ".", "--confirm", status=2).err


def test_local_types_and_templates():
    write("unit.cpp", "template <class T> struct Box { char c; T t; }; Box<int> a; Box<short> b;\n"
                      "static int unused() { struct Local { char a; long b; } l = {}; return l.a; }\n"
                      "struct Base { virtual ~Base(); int a; }; struct Derived : Base { char c; };")
    assert "confirmed 5 of 5" in confirm("unit.cpp", cc="arm-none-eabi-g++ -O2").err


def test_a_unit_that_its_compiler_refuses():
    write("unit.c", "struct s { int a; };")
    assert "its own compiler fails on it" in confirm("unit.c", cc=two_faced("-Dint=+"), status=2).err
