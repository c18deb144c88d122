"""scan-build, the Clang config file, the CMake function and the CI recipes."""
import json
import os
from pathlib import Path

import pytest
import yaml
from support import BUILD, CLANG, M4, REPO, load, names, run, size, structdb, write

RECIPES = REPO / "scan-build-configs"
ENUM = "enum e { E }; struct %s { enum e e; char c; };\n"


def scan_build(*command, options=(), **more):
    return run("structdb-scan-build", "--cc", "arm-none-eabi-gcc", "-o", "db.xml", *options, "--", *command, **more)


def test_make_with_a_report_and_incremental_builds(firmware):
    write("motor.c", Path("motor.c").read_text() + "struct { int a; } loose;\n")
    assert "[anonymous-record]" in scan_build("make", "-j2").err
    assert Path("firmware.elf").exists()
    (index,) = Path("structdb-report").glob("*/index.html")
    assert "Record with no name" in index.read_text() and "motor.c" in index.read_text()
    whole = structdb("scan", "--cc", M4, ".").stdout
    assert Path("db.xml").read_bytes() == whole
    scan_build("make", options=["--status-bugs"], status=1)
    assert Path("db.xml").read_bytes() == whole
    write("main.c", Path("main.c").read_text() + "struct added { int a; };\n")
    scan_build("make")
    assert {"added", "uart"} <= names(load("db.xml"))


def test_a_folder_on_path_is_not_the_compiler(firmware, monkeypatch):
    Path("early/arm-none-eabi-gcc").mkdir(parents=True)
    monkeypatch.setenv("PATH", f"{Path('early').resolve()}:{os.environ['PATH']}")
    scan_build("sh", "-c", f"{M4} -c motor.c")
    assert "motor_status" in names(load("db.xml"))


def test_a_build_that_was_not_watched_is_not_passed_off_as_whole(firmware):
    run("make -s")
    assert "clean it first" in scan_build("make", status=2).err
    os.remove("main.o")
    assert "motor.o was linked but not analysed" in scan_build("make", status=2).err
    assert "the build failed" in scan_build("false", status=2).err
    assert not Path("db.xml").exists()


def test_recursive_make_with_awkward_flags_and_host_tools():
    write("Makefile", "all:\n\tgcc tool.c -o tool && ./tool > lib/made.c\n\techo 'struct trial { int a; };' > conftest.c\n"
                      "\tarm-none-eabi-gcc -c conftest.c\n\t$(MAKE) -C lib\n")
    write("tool.c", '#include <stdio.h>\nstruct host { long a; };\nint main(void) { puts("struct made { long a; };"); }')
    write("lib/Makefile", "CC = ccache arm-none-eabi-gcc\nCFLAGS = @flags -mthumb-interwork -mapcs-frame -fstrict-volatile-bitfields\n"
                          "CXX = arm-none-eabi-g++\nall: made.o task.o class.o\n")
    write("lib/flags", "-mcpu=cortex-m4 --specs=nano.specs")
    write("lib/task.c", "#include <reent.h>\nstruct task { char rank; struct _reent library; };")
    write("lib/class.cpp", "class Thing { long a; };")
    scan_build("make", "-j2")
    db = load("db.xml")
    assert (size(db, "task"), size(db, "made"), size(db, "Thing")) == (100, 4, 4)
    assert not {"host", "trial"} & names(db)


def test_a_unit_that_compiles_but_cannot_be_analysed():
    write("odd.c", "void f(void) { void g(void) { struct hidden { int a; } h; } }")
    assert "odd.c was not analysed" in scan_build("make", "odd.o", status=2).err
    assert Path("odd.o").exists() and not Path("db.xml").exists()


def cmake_project(extra=""):
    write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(board C)\ninclude(CheckCSourceCompiles)\n"
                            'check_c_source_compiles("struct trial { int a; };" WORKS)\n'
                            "add_library(board STATIC board.c)\nadd_library(other STATIC other.c)\n" + extra)
    write("board.c", '#include "board.h"')
    write("board.h", ENUM % "board")
    write("other.c", ENUM % "other")
    return "cmake -B out -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER=arm-none-eabi-gcc -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"


def test_cmake_under_scan_build():
    scan_build("sh", "-c", cmake_project() + " -G Ninja && cmake --build out")
    assert names(load("db.xml")) == {"board", "other"}


@pytest.mark.parametrize("generator", ["Ninja", "'Unix Makefiles'"])
def test_the_cmake_function(generator):
    configure = cmake_project(f"include({BUILD}/share/structdb/StructDBDatabase.cmake)\nstructdb_add_database(board OUTPUT board.xml)\n")
    run(f"{configure} -G {generator} && cmake --build out")
    assert names(load("out/board.xml")) == {"board"} and size(load("out/board.xml"), "board") == 2
    assert "Reading the types" not in run("cmake --build out").out
    write("board.h", ENUM % "renamed")
    run("cmake --build out")
    assert names(load("out/board.xml")) == {"renamed"}
    run("cmake -B out -DCMAKE_C_FLAGS=-fno-short-enums && cmake --build out")
    assert size(load("out/board.xml"), "renamed") == 8


def test_the_plain_recipe():
    write("a.c", "#include <stdint.h>\n" + ENUM % "a")
    write("b.c", ENUM % "b")
    run(RECIPES / "plain-scan-build.sh", "db.xml", "--use-analyzer", CLANG, "--use-cc", "arm-none-eabi-gcc", "--analyzer-target", "arm-none-eabi",
        "-analyzer-config", "embedded.StructDB:Compiler=arm-none-eabi-gcc", "make", "a.o", "b.o")
    assert (size(load("db.xml"), "a"), size(load("db.xml"), "b")) == (2, 2)


@pytest.mark.every_clang
def test_the_config_file():
    write("motor.c", "struct { int a; } loose;")
    done = run(CLANG, "--config", BUILD / "share/structdb/structdb.cfg", "--analyze", "-Xclang", "-analyzer-checker=embedded.StructDB", "motor.c")
    assert "[anonymous-record]" in done.err and size(load("motor.structdb.xml"), "typeof(loose)") == 4


@pytest.mark.parametrize("name", ["github-actions.yml", "gitlab-ci.yml"])
def test_the_ci_recipes(firmware, name, monkeypatch):
    recipe = yaml.safe_load((RECIPES / name).read_text())
    lines = [step["run"] for step in recipe["jobs"]["structdb"]["steps"] if "run" in step] if "jobs" in recipe else recipe["structdb"]["script"]
    job = "\n".join(line for line in lines if not line.startswith("apt-get"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    structdb("lint", "--cc", M4, ".", "--write-baseline", "structdb-baseline.json", "-o", "released.xml")
    run(job)
    if "jobs" in recipe:
        assert "passes" in Path("summary.md").read_text() and json.loads(Path("structdb.sarif").read_text())["version"] == "2.1.0"
    write("telemetry.h", Path("telemetry.h").read_text().replace("float amps;", "float volts, amps;"))
    run(job, status=1)
