"""Where the firmware's compiler comes from, and what happens if nothing names it."""
import json
import shlex
from pathlib import Path

import generate
import pytest
import truth
from support import AVR, CLANG, M4, PLUGIN, REPO, RV32, commands, decode, load, record, run, script, size, structdb, write

VALVE = "#include <stdint.h>\nenum valve { SHUT, OPEN }; struct subject { enum valve state; uint16_t flow; }; struct plain { uint8_t a; uint32_t b; };\n"
ARM = ["--target=arm-none-eabi", "-mcpu=cortex-m4"]


def analyze(*flags, compiler=None, file="unit.c", status=0):
    """The checker alone. The result's `db` is what it wrote."""
    option = ["-Xclang", "-analyzer-config", "-Xclang", f"embedded.StructDB:Compiler={compiler}"] if compiler else []
    done = run(CLANG, "--analyze", f"-fplugin={PLUGIN}", "-Xclang", "-analyzer-checker=embedded.StructDB", "-ffreestanding",
               *option, *flags, file, status=status)
    done.db = None if status else load(Path(file).stem + ".structdb.xml")
    return done


def doubted(db):
    return {each.get("name") for each in db.findall("*/*[@uncertain]")}


def matches(database, line):
    return truth.compare(database, truth.compiled_layouts(shlex.split(line)))


@pytest.mark.every_clang
def test_with_none_the_checker_doubts_only_what_depends_on_it():
    write("unit.c", VALVE)
    done = analyze(*ARM)
    assert doubted(done.db) == {"valve", "subject"} and done.err.count("[uncertain-layout]") == 1
    Path("unit.structdb.xml").rename("db.xml")
    assert "no compiler was named" in decode("subject", bytes(8), status=2).err
    assert decode("plain", bytes(8)).records == [{"a": 0, "b": 0}]


@pytest.mark.parametrize("flags", ["-D__clang__", "-U__GNUC__", "-D__cplusplus", "-U__BYTE_ORDER__ -D__BYTE_ORDER__=__ORDER_BIG_ENDIAN__"])
def test_a_commands_macros_do_not_change_what_its_compiler_is(flags):
    write("unit.c", "struct subject { unsigned char a : 5, b : 5, c : 6; char raw[N]; } used;\n")
    line = f"{AVR} {flags} -DN=3"
    assert not doubted(analyze("--target=avr", "-mmcu=atmega328p", compiler=line.replace("=", ":")).db)
    assert matches("unit.structdb.xml", f"{line} unit.c") == 1


@pytest.mark.every_clang
@pytest.mark.parametrize("flags, members", [
    ("'-D__has_feature(x)=1'", "#if __has_feature(any)\nint more;\n#endif"), ("-U__has_attribute", "#ifdef __has_attribute\nint more;\n#endif"),
    ("'-DF(x)=x' -UF", "#ifdef F\nint more;\n#endif"), ("-D__clang_analyzer__", "#ifdef __clang_analyzer__\nint more;\n#endif"),
    ("-D__int24=long", "__int24 more;"), ("-D_Float32=double", "_Float32 more;"), ("-Dnoreturn= -Dsection=3", "char more[section];"),
    ("'-DA=1\nB' -DB=5", "char more[A + B];"), ("'-DA=\\' -DB=5", "char more[B];")])
def test_a_commands_macros_mean_what_they_do_to_its_compiler(flags, members):
    write("unit.c", f"struct subject {{ char a;\n{members}\n}} used;\n")
    line = f"{M4} {flags} -w"
    write("compile_commands.json", json.dumps([{"directory": str(Path.cwd()), "file": "unit.c", "arguments": shlex.split(f"{line} -c unit.c")}]))
    assert not doubted(analyze(*ARM).db)
    assert matches("unit.structdb.xml", f"{line} unit.c") == 1


@pytest.mark.every_clang
def test_the_checkers_own_clang_may_be_named_by_its_path():
    write("unit.c", "#include <stddef.h>\n#include <stdint.h>\n#include <stdlib.h>\nstruct subject { char a; size_t n; int_fast16_t f; } used;\n")
    assert not doubted(analyze(compiler=str(CLANG)).db)
    assert matches("unit.structdb.xml", f"{CLANG} unit.c") >= 1


@pytest.mark.every_clang
def test_clang_may_be_named():
    write("unit.c", VALVE)
    assert "warning" not in analyze(*ARM, compiler="clang").err
    assert matches("unit.structdb.xml", f"{CLANG} {' '.join(ARM)} -ffreestanding unit.c") == 2


@pytest.mark.every_clang
@pytest.mark.parametrize("source", [
    "struct subject {\n#ifdef __clang__\nchar a;\n#endif\nint b; };",
    "#if __GNUC__ >= 8\n#define N 2\n#else\n#define N 1\n#endif\nstruct subject { char a[N]; };",
    "#ifndef __clang__\n#pragma pack(1)\n#endif\nstruct subject { char a; int b; };",
    "#ifdef __llvm__\ntypedef int word;\n#else\ntypedef short word;\n#endif\nstruct subject { word w; };",
    "#include <stdint.h>\nstruct subject { int_fast8_t n; };",
    "enum e { A }; struct subject { char raw[sizeof(enum e)]; };",
    'struct __attribute__((scalar_storage_order("big-endian"))) subject { short v; };',
    "#pragma scalar_storage_order big-endian\nstruct subject { short v; };",
    '#pragma GCC optimize("single-precision-constant")\nstruct subject { char a[sizeof(1.0)]; };',
    '#pragma GCC optimize("short-" "enums")\nenum e { A }; struct subject { char a; long b; };',
    '#pragma GCC optimize("pack-" "struct")\nstruct subject { char a; long b; };',
    "struct subject { char a;\n#pragma pack(1)\nint b; };",
    "#define ONE 1\n#pragma pack(ONE)\nstruct subject { char a; int b; };",
    "struct subject { char a[(1u << 32 >> 31) + 1 ? 1 : 2]; enum { WIDE = (1u << 32) - 1 } e; };",
])
def test_with_none_each_difference_is_doubted(source):
    write("unit.c", source + "\n")
    assert "subject" in doubted(analyze(*ARM).db)


@pytest.mark.every_clang
@pytest.mark.parametrize("flags, cc", [(ARM, M4), (["--target=riscv32", "-march=rv32imac"], RV32), (["--target=avr", "-mmcu=atmega328p"], AVR),
                                       (["-m32"], "gcc -m32"), ([], "gcc")])
def test_with_none_a_random_record_is_gccs_or_uncertain(flags, cc):
    write("unit.c", generate.records(4, 600, cc))
    db = analyze(*flags).db
    truth.compare("unit.structdb.xml", truth.compiled_layouts([*shlex.split(cc), "unit.c"]), may_doubt=True)
    assert len(db.findall("structs/*")) - len(db.findall("structs/*[@uncertain]")) >= 50


@pytest.mark.every_clang
@pytest.mark.parametrize("place", ["compile_commands.json", "build/compile_commands.json"])
def test_the_files_entry_gives_the_compiler_and_its_flags(place):
    write("src/unit.c", '#include "n.h"\n' + VALVE + "struct sized { char a[N + M]; };")
    write("include/n.h", "#define N 3")
    line = f"{M4} -Iinclude -DM=4 src/unit.c"
    commands(line, path=place)
    analyze(*ARM, file="src/unit.c")
    structdb("scan", "src/unit.c", "-o", "db.xml")
    assert matches("unit.structdb.xml", line) == matches("db.xml", line) == 3


def test_entries_that_disagree_are_not_chosen_between():
    write("unit.c", VALVE)
    commands(f"{M4} unit.c", f"{M4} -fno-short-enums unit.c")
    assert "several ways" in record(analyze(*ARM).db, "subject").get("uncertain")


@pytest.mark.every_clang
@pytest.mark.parametrize("name, value", [("structdb.yaml", f"{M4} -Iinclude"), ("structdb.yml", "[arm-none-eabi-gcc, -I, include]")])
def test_the_config_gives_the_compiler(name, value):
    write("unit.c", VALVE + "#include <n.h>\n")
    write("include/n.h", "struct other { long n; };")
    write(name, f"compiler: {value}\n")
    analyze(*ARM)
    assert f"read {name}" in structdb("scan", "unit.c", "-o", "db.xml").err
    assert matches("unit.structdb.xml", f"{M4} -Iinclude unit.c") == matches("db.xml", f"{M4} -Iinclude unit.c") == 3
    run("structdb-scan-build", "-o", "built.xml", "--", "arm-none-eabi-gcc", "-Iinclude", "-c", "unit.c")
    assert size(load("built.xml"), "subject") == 4


def test_the_option_wins_over_an_entry_and_that_over_the_config():
    write("unit.c", "struct subject { void *p; };")
    write("structdb.yaml", f"compiler: {AVR}\n")
    commands(f"{M4} unit.c")
    structdb("scan", "unit.c", "-o", "entry.xml")
    structdb("scan", "unit.c", "--cc", "gcc", "-o", "option.xml")
    assert (size(load("entry.xml"), "subject"), size(load("option.xml"), "subject")) == (4, 8)


@pytest.mark.parametrize("command", ["scan", "lint"])
def test_with_none_the_commands_refuse_and_list_compilers(command):
    write("unit.c", VALVE)
    err = structdb(command, "unit.c", "-o", "db.xml", status=2).err
    assert "arm-none-eabi-gcc" in err and "avr-gcc" in err and not Path("db.xml").exists()


SCAN_BUILD = ["--use-analyzer", CLANG, "--use-cc", "arm-none-eabi-gcc", "--analyzer-target", "arm-none-eabi"]
BY_FLAGS = VALVE + "#include <reent.h>\nstruct task { char name[WIDTH]; struct _reent library; };\n"


def stock_scan_build(*targets):
    run("scan-build-14", "-load-plugin", PLUGIN, "-enable-checker", "embedded.StructDB", "-analyzer-config",
        f"embedded.StructDB:OutputDir={Path('units').resolve()}", *SCAN_BUILD, "make", "CFLAGS=@flags", *targets)


def test_the_stock_scan_build_gives_the_compiler_and_all_its_flags():
    write("unit.c", BY_FLAGS)
    write("flags", "-mcpu=cortex-m4 --specs=nano.specs -DWIDTH=9")
    stock_scan_build("unit.o")
    structdb("merge", "units", "-o", "db.xml")
    assert matches("db.xml", "arm-none-eabi-gcc @flags unit.c") == 3


def test_a_unit_that_fails_under_the_stock_scan_build_makes_the_database_partial():
    write("unit.c", VALVE)
    write("odd.c", "void f(void) { void g(void) { struct hidden { int a; } h; } }")
    write("flags", "-mcpu=cortex-m4")
    stock_scan_build("unit.o", "odd.o")
    structdb("merge", "units", "-o", "db.xml", status=None)
    assert [each.get("unit") for each in load("db.xml").iter("missing")] == ["odd.c"]


def test_the_plain_recipe_keeps_a_response_files_flags_and_loses_no_unit():
    write("unit.c", BY_FLAGS)
    write("flags", "-mcpu=cortex-m4 --specs=nano.specs -DWIDTH=9")
    recipe = [REPO / "scan-build-configs/plain-scan-build.sh", "db.xml", *SCAN_BUILD, "make", "CFLAGS=@flags", "unit.o"]
    run(*recipe)
    assert matches("db.xml", "arm-none-eabi-gcc @flags unit.c") == 3
    write("odd.c", "void f(void) { void g(void) { struct hidden { int a; } h; } }")
    assert "odd.c was not analysed" in run(*recipe, "odd.o", status=2).err


def test_a_vendors_flag_can_be_dropped():
    write("unit.c", VALVE)
    commands(f"{M4} -mvendor-fix -c unit.c")
    assert "--drop-flag=-mvendor-fix" in structdb("scan", "-p", ".", status=2).err
    structdb("scan", "-p", ".", "--drop-flag", "-mvendor-fix", "-o", "db.xml")
    assert matches("db.xml", f"{M4} unit.c") == 2


def test_a_compiler_that_is_not_installed_suggests_another():
    write("unit.c", VALVE)
    commands("/opt/vendor/bin/arm-vendor-eabi-gcc -mcpu=cortex-m4 -c unit.c")
    err = structdb("scan", "-p", ".", status=2).err
    assert "--cc COMPILER" in err and "arm-none-eabi-gcc" in err
    structdb("scan", "-p", ".", "--cc", script("stand-in-gcc", 'exec arm-none-eabi-gcc "$@"'), "-o", "db.xml")
    assert matches("db.xml", f"{M4} unit.c") == 2
