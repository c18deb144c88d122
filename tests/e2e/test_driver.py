"""A command line means to StructDB what it means to GCC. Each expected size is also held against GCC's DWARF."""
import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
import truth
from support import AVR, CLANG, M4, REPO, commands, load, names, record, run, scan, script, size, structdb, write

CASES = sorted((REPO / "tests/cases/builds").glob("*.c*"))
BY_MACRO = "struct subject { char v[N]; };\n"
BY_HEADER = '#include "n.h"\n' + BY_MACRO


def scan_line(line, enums=True):
    """Scans one entry of a compile database, and runs the same line to see what the compiler makes of it."""
    commands(line)
    done = structdb("scan", "-p", ".", "--no-confirm", "-o", "db.xml")
    done.db = load("db.xml")
    compiled = truth.compiled_layouts(["env", *shlex.split(line)])
    assert truth.compare("db.xml", {layout: own for layout, own in compiled.items() if enums or layout[0] != truth.ENUM})
    done.confirmed = structdb("scan", "-p", ".").stdout
    return done


@pytest.mark.every_clang
@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_case(case):
    """Its first line is its command."""
    for path in case.parent.glob(case.stem + ".*"):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, path.name)
    compiler = case.read_bytes().split(b"\n")[0].decode().strip("/* ")
    # avr-gcc 5 counts an aligned enum's padding in its size. The database has the bytes that hold the value.
    assert scan_line(f"{compiler} {case.name}", enums=case.stem != "old_gcc_enum").confirmed == Path("db.xml").read_bytes()


LINES = {
    "long-define": ("--define-macro N=3", BY_MACRO, 3),
    "long-folder": ("--include-directory=two", BY_HEADER, 2),
    "long-after": ("--include-directory-after two -Ithree", BY_HEADER, 3),
    "long-macros": ("--imacros two/n.h", BY_MACRO, 2),
    "abbreviated": ("--include-directory-aft three", BY_HEADER, 3),
    "preprocessor-last": ("-Wp,-UN,-DN=5 -DN=4", BY_MACRO, 5),
    "preprocessor-folder": ("-Wp,-Itwo -Ithree", BY_HEADER, 3),
    "xpreprocessor": ("-Xpreprocessor -include -Xpreprocessor three/n.h", BY_MACRO, 3),
    "response": ("@flags", BY_MACRO, 6),
    "spec-macro": ("-specs=board.specs", BY_MACRO, 7),
    "spec-layout": ("-specs=board.specs", "struct subject { enum { A } e; };", 4),
    "equals-path": ("--sysroot=. -I=/two", BY_HEADER, 2),
    "sysroot-path": ("-isysroot . '-I$SYSROOT/three'", BY_HEADER, 3),
    "prefix": ("-iprefix ./t -iwithprefixbefore wo", BY_HEADER, 2),
    "prefix-after": ("-iprefix ./t -iwithprefix wo -Ithree", BY_HEADER, 3),
    "quoted-first": ("-Itwo -iquote three", BY_HEADER, 3),
    "system-twice": ("-Itwo -Ithree -isystem two", BY_HEADER, 3),
    "language": ("-x c++", "struct subject { char v[sizeof('a')]; } s;", 1),
    "long-language": ("--language=c++", "struct subject { char v[sizeof('a')]; } s;", 1),
    "long-machine": ("--machine-abi=aapcs-linux", "struct subject { enum { A } e; };", 4),
    "long-f-flag": ("--no-short-enums", "struct subject { enum { A } e; };", 4),
    "long-standard": ("--std=c99", "struct subject { char v[__STDC_VERSION__ % 100 + 1]; };", 2),
    "undef": ("-undef", "struct subject {\n#ifdef __GNUC__\nint a;\n#endif\nchar b; long c; };", 8),
    "wrapper": ("-wrapper /usr/bin/env", "struct subject { char a; long b; };", 8),
    "strict": ("-std=c89 -pedantic-errors -Werror -Wall -Wextra", "struct subject { char a; long b; };", 8),
    "no-standard-folders": ("-nostdinc -Itwo", BY_HEADER, 2),
    "optimized": ("-Os", "struct subject { char v[__OPTIMIZE_SIZE__ + 1]; };", 2),
    "trigraphs": ("-trigraphs", 'struct subject { char v??(sizeof("??-")??); };', 2),
    "no-trigraphs": ("-trigraphs -std=gnu11", 'struct subject { char v[sizeof("??-")]; };', 4),
    "strict-trigraphs": ("-std=c11", 'struct subject { char a; // ??/\n char b;\n };', 1),
    "narrow-charset": ("-fexec-charset=ISO-8859-1", 'struct subject { char v[sizeof("é" "\\u00e9\\xe9")]; };', 4),
    "ebcdic": ("-fexec-charset=IBM1047", "enum e { A = 'A' };\n#if '0' == 0xf0\nstruct subject { char v['0' - 0xee]; };\n#endif", 2),
    "wide-charset": ("-fshort-wchar -fwide-exec-charset=UTF-16LE", 'struct subject { char v[sizeof(L"a😀")]; };', 8),
    "single-precision": ("-fsingle-precision-constant", "struct subject { __typeof__(1.0) a; char v[sizeof(1.0 * 2)]; };", 8),
    "boundary": ("-mstructure-size-boundary=32", "struct subject { char a : 1; short b : 1; };", 4),
    "file-name": ("-fmacro-prefix-map=unit=u", "struct subject { char v[sizeof(__FILE__)]; };", 4),
    "template-depth": ("-x c++ -ftemplate-depth=1500", "template <int N> struct D { enum { v = D<N - 1>::v }; };"
                       "template <> struct D<0> { enum { v = 3 }; }; struct subject { char v[D<1100>::v]; } s;", 3),
    "constexpr-depth": ("-x c++ -fconstexpr-depth=900", "constexpr int f(int n) { return n ? f(n - 1) : 3; }"
                        "struct subject { char v[f(700)]; } s;", 3),
    "bracket-attributes": ("", "[[nodiscard]] int f(void); struct [[gnu::packed]] subject { char a; int b; };", 5),
    "template-arguments": ("-x c++ -std=c++17", "template <class T, class U = int> struct Two {}; template <class T> struct Is { char c; };"
                           "template <template <class> class C, class T> struct Is<C<T>> { int i; }; struct subject { Is<Two<char>> x; } s;", 4),
    "clangs-macros": ("", "struct subject { char a;\n#if defined __is_target_arch || defined __building_module\nint b;\n#endif\n};", 1),
    "concepts": ("-x c++ -std=gnu++17 -fconcepts", "template <class T> concept Small = sizeof(T) < 3;"
                 "struct subject { char v[Small<char> + 1]; } s;", 2),
}


@pytest.fixture
def headers():
    write("two/n.h", "#define N 2\nstruct from_two { char c; };\n")
    write("three/n.h", "#define N 3\n")


@pytest.mark.every_clang
@pytest.mark.parametrize("name", LINES)
def test_a_flag_means_what_it_means_to_gcc(name, headers):
    flags, source, expected = LINES[name]
    write("flags", "'-DN=(1 + 2) * 2'\r\n")
    write("board.specs", "*cpp_unique_options:\n+ -DN=7\n\n*cc1_options:\n+ -fno-short-enums\n\n")
    write("unit.c", source + "\n")
    done = scan_line(f"{M4} {flags} unit.c")
    assert size(done.db, "subject") == expected
    assert "note:" not in done.err


@pytest.mark.every_clang
@pytest.mark.parametrize("flags, opening, expected", [("-Itwo -Ithree", '#include "n.h"', 2), ("-iquote three -Itwo", '#include "n.h"', 3),
                                                      ("-include n.h -Ithree", "", 3), ("", '#include "n.h"', 1),
                                                      ("-I. -Itwo", "#include <n.h>", 2), ("-Itwo -Iouter -Ithree", "#include <outer.h>", 2)])
def test_include_next_from_a_header_that_was_not_searched_for(flags, opening, expected, headers):
    wrapper = "#pragma once\n#if __has_include_next(<n.h>)\n#include_next <n.h>\n#else\n#define N 1\n#endif\n"
    write("n.h", wrapper)
    write("outer/n.h", wrapper)
    write("outer/outer.h", '#include "n.h"')
    write("two/n.h", "#define N 2\n")
    write("unit.c", opening + "\nstruct subject { char v[N]; };")
    assert size(scan_line(f"{M4} {flags} unit.c").db, "subject") == expected


@pytest.mark.parametrize("launcher", ["CPATH=two", "env CPATH=two", "env -u NOTHING -- CPATH=two ccache", "cmake -E env CPATH=two",
                                      "env C_INCLUDE_PATH=three CPATH=two"])
def test_launchers_and_the_environment(launcher, headers):
    write("unit.c", BY_HEADER)
    db = scan_line(f"{launcher} {M4} unit.c").db
    assert size(db, "subject") == 2 and "from_two" in names(db)


def test_the_scans_own_cpath_counts_and_is_not_cached(headers, monkeypatch):
    for folder, expected in [("two", 2), ("three", 3)]:
        monkeypatch.setenv("CPATH", folder)
        assert size(scan(BY_HEADER).db, "subject") == expected


@pytest.mark.parametrize("variable, file", [("C_INCLUDE_PATH", "unit.c"), ("CPLUS_INCLUDE_PATH", "unit.cpp"),
                                            ("OBJC_INCLUDE_PATH", "unit.m"), ("OBJCPLUS_INCLUDE_PATH", "unit.mm")])
def test_nor_is_the_search_path_of_each_language(variable, file, headers, monkeypatch):
    write(file, BY_HEADER)
    for folder, expected in [("two", 2), ("three", 3)]:
        monkeypatch.setenv(variable, folder)
        structdb("scan", "--cc", CLANG, file, "-o", "db.xml")
        assert size(load("db.xml"), "subject") == expected


@pytest.mark.parametrize("cc", [M4, "clang-19"])
def test_a_newline_in_a_flag_loses_no_later_flag(cc):
    write("unit.c", "struct subject { char v[A + B + sizeof(C)]; };")
    structdb("scan", "--cc", cc, "unit.c", "-o", "db.xml", "--", "-DA=1\n more", '-DC="\\""', "-DB=4")
    assert size(load("db.xml"), "subject") == 7


def test_a_compile_database_made_on_windows():
    write("board/rev2/n.h", "#define N 2")
    write("src/unit.c", BY_HEADER)
    entry = {"directory": ".", "file": "src\\unit.c", "command": f"{M4} -Iboard\\rev2 -c src\\unit.c"}
    write("compile_commands.json", json.dumps([entry]))
    structdb("scan", "-p", ".", "--confirm", "-o", "db.xml")
    assert size(load("db.xml"), "subject") == 2


def test_every_file_is_read_in_the_input_charset():
    write("text.h", '#define TEXT "表" // 表\nstruct header { char v[sizeof(TEXT)]; };\n'.encode("cp932"))
    write("unit.c", '#include "text.h"\n/* 温度 */\nstruct subject { char a; // 能\n char b; };\n'.encode("cp932"))
    db = scan_line(f"{M4} -finput-charset=cp932 unit.c").db
    assert (size(db, "header"), size(db, "subject")) == (4, 2)
    assert "温度" in Path("db.xml").read_text()


@pytest.mark.every_clang
@pytest.mark.parametrize("cc", [M4, AVR, "g++"])
def test_feature_tests_get_the_compilers_answers(cc):
    questions = ["__has_attribute(noipa)", "__has_attribute(__overloadable__)", "__has_attribute(progmem)", "__has_attribute(ALIAS)",
                 "__has_builtin(__builtin_assume)", "__has_builtin(__builtin_speculation_safe_value)", "__has_feature(c_alignas)",
                 "__has_include(<arm_neon.h>)", "__has_include(<immintrin.h>)", '__has_include("builtins.h")', "__has_cpp_attribute(nodiscard)"]
    source = "#define ALIAS packed\nstruct subject { char always;\n"
    for i, question in enumerate(questions):
        source += f"#ifdef {question.split('(')[0]}\nchar asks_{i};\n#if {question}\nchar has_{i};\n#endif\n#endif\n"
    write("unit.c", source + "} subject;\n")
    scan_line(f"{cc} unit.c")


def test_the_probe_leaves_no_files():
    write("unit.c", "struct subject { int a; };")
    commands(f"{M4} -save-temps -MD -fstack-usage --coverage -fdump-tree-all -fcallgraph-info -gsplit-dwarf -Wa,-adhln=list "
             "-aux-info aux -fopt-info-all=info -Wp,-MD,deps -Xassembler -al=more -Xpreprocessor -MD -Xpreprocessor other -c unit.c")
    structdb("scan", "-p", ".", "--confirm")
    assert sorted(os.listdir()) == ["compile_commands.json", "unit.c"] and not os.listdir(os.environ["TMPDIR"])


@pytest.mark.parametrize("flags, words", [("-mcpu=cortex-z9", "cortex-z9"), ("-fno-such-thing", "unrecognized command-line option"),
                                          ("-specs=absent.specs", "absent.specs")])
def test_the_compilers_own_error_is_quoted(flags, words):
    write("unit.c", "struct subject { int a; };")
    err = structdb("scan", "--cc", f"arm-none-eabi-gcc {flags}", "unit.c", status=2).err
    assert words in err and "Configured with" not in err and "IAR" not in err


@pytest.mark.parametrize("flags, source, words", [
    ("-fabi-version=2", "", "-fabi-version"),
    ("", '#pragma GCC optimize("short-wchar")\n', "optimize"),
    ("", '#pragma GCC optimize("O2")\n#ifndef __OPTIMIZE__\n#endif\n', "macro"),
    ("", '#pragma GCC optimize("Ofast")\n#if 0\n#elif 1 && \\\n __FAST_MATH__\n#endif\n', "macro"),
    ("", "struct __attribute__((packed)) a { char c; int i; };\ntypedef struct __attribute__((copy((struct a *)0))) b { int i; } b_t; ", "attribute"),
    ("", 'struct [[gnu::scalar_storage_order("big-endian")]] b { int i; }; ', "attribute"),
])
def test_what_is_not_known_to_be_harmless_is_a_doubt(flags, source, words):
    done = scan(source + "struct subject { int a; };", f"{M4} {flags}", options=["--no-confirm"])
    assert words in record(done.db, "subject").get("uncertain") and "[uncertain-layout]" in done.err


def test_common_flags_and_pragmas_raise_no_doubt():
    flags = "-O2 -fno-common -fgcse-sm -fno-move-loop-invariants -ffunction-sections -fno-builtin-printf -fstack-protector-all"
    source = '#pragma GCC optimize("O3", "unroll-loops")\n#pragma GCC optimize 2\nstruct subject { int a; };'
    assert not record(scan(source, f"{M4} {flags}", options=["--no-confirm"]).db, "subject").get("uncertain")


@pytest.mark.every_clang
def test_the_optimize_pragma_packs_and_shortens():
    write("unit.c", """#pragma GCC push_options
#pragma GCC optimize("pack-struct")
struct packed { char a; int b; };
#pragma GCC optimize("-fno-short-enums")
enum wide { WIDE };
#pragma GCC pop_options
struct restored { char a; int b; };
enum narrow { NARROW };
_Pragma("GCC optimize(\\"pack-struct\\")") struct again { char a; int b; };
#pragma GCC reset_options
struct reset { char a; int b; };
""")
    db = scan_line(f"{M4} unit.c").db
    assert [size(db, name) for name in ("packed", "wide", "restored", "narrow", "again", "reset")] == [5, 4, 8, 1, 5, 8]


def test_a_canary_that_fits_no_rule_makes_only_its_records_uncertain():
    """The stand-in compiler takes `#pragma pack` from where a record begins, as no GCC does."""
    cc1 = script("odd-cc1", """for word; do shift; [ -f "$word" ] && [ "$word" != "$program" ] && [ -n "$program" ] && input=$word && word=-
program=${program:-$word}; set -- "$@" "$word"; done
sed '/^struct closing/{n;d}' $input | "$@" """)
    source = "struct late { char a;\n#pragma pack(1)\nint b; };\n#pragma pack()\nstruct plain { char a; int b; };"
    db = scan(source, f"{M4} -wrapper {cc1}", options=["--no-confirm"]).db
    assert "closing-brace" in record(db, "late").get("uncertain") and not record(db, "plain").get("uncertain")


def test_int8_on_avr_is_uncertain_until_confirmed():
    write("unit.c", "#include <stdint.h>\nenum e { A = 1 }; struct subject { int a; long b; long long c; short d; enum e e; uint32_t f; };")
    assert record(scan(Path("unit.c").read_text(), f"{AVR} -mint8", options=["--no-confirm"]).db, "subject").get("uncertain")
    structdb("scan", "--cc", f"{AVR} -mint8", "unit.c", "--confirm", "-o", "db.xml")
    assert truth.compare("db.xml", truth.compiled_layouts([*AVR.split(), "-mint8", "unit.c"])) == 1


def test_preprocessed_files_are_read():
    write("board.h", "#pragma pack(1)\nstruct subject { char linux; uint32_t b; };")
    write("unit.c", '#include <stdint.h>\n#include "board.h"')
    run(f"{M4} -E unit.c -o unit.i")
    commands(f"{M4} -Dlinux=1 -c unit.i")
    structdb("scan", "-p", ".", "--confirm", "-o", "db.xml")
    assert size(load("db.xml"), "subject") == 5 and record(load("db.xml"), "subject").get("file") == "board.h"
