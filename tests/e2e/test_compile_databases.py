"""What real compile databases hold besides the firmware, names that macros number, and the cache's corners."""
import json
import os
from pathlib import Path

import pytest
from support import M4, commands, load, names, run, scan, size, structdb, write


def test_what_is_passed_over_is_named():
    write("conftest_board.c", "struct kept { int a; };")
    write("start.S", "nop")
    write("board.lds", "SECTIONS { }")
    write("trial.c", "struct trial { does_not_compile a; };")
    commands(f"{M4} -c conftest_board.c", f"{M4} -c start.S", f"{M4} -E -x c board.lds", f"{M4} -o /dev/null -c trial.c",
             f"{M4} -c -x c /dev/null", f"{M4} -c out/CMakeFiles/CMakeScratch/TryCompile-x/src.c")
    err = structdb("scan", "-p", ".", "-o", "db.xml").err
    assert names(load("db.xml")) == {"kept"}
    assert all(name in err for name in ("start.S", "board.lds", "trial.c", "/dev/null", "src.c"))


def test_a_source_that_is_gone_fails_the_scan():
    write("main.c", "")
    commands(f"{M4} -c main.c", f"{M4} -c gone.c")
    assert "gone.c" in structdb("scan", "-p", ".", status=2).err


def test_objects_are_chosen_by_the_output_field():
    write("unit.c", "struct s { char v[N]; };")
    write("compile_commands.json", json.dumps([{"directory": ".", "file": "unit.c", "command": f"{M4} -DN={n} -c unit.c", "output": f"{name}/unit.o"}
                                               for n, name in [(1, "loader"), (2, "application")]]))
    structdb("scan", "-p", ".", "--objects", "application", "-o", "db.xml")
    assert size(load("db.xml"), "s") == 2


NUMBERED = """#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define RESERVED JOIN(reserved, __COUNTER__)
#define CHECK(c) enum { JOIN(check_, __LINE__) = 1 / !!(c) }
#define DECLARE(v) static struct { char text[sizeof(v)]; } JOIN(request_, __LINE__) __attribute__((used)) = {v}
"""


@pytest.mark.every_clang
def test_numbered_names_are_stable_and_do_not_conflict():
    write("numbered.h", NUMBERED)
    write("port.h", '#include "numbered.h"\nstruct port { char RESERVED; int data; char RESERVED; };')
    write("a.c", '#include "port.h"\nCHECK(1);\nDECLARE("a");\nDECLARE("bc");')
    write("b.c", 'enum { EARLIER = __COUNTER__ };\n#include "port.h"\nDECLARE("other");\nCHECK(2);')
    assert "warning:" not in structdb("scan", "--cc", M4, "a.c", "b.c", "--confirm", "-o", "db.xml").err
    before = load("db.xml")
    assert len(before.findall("structs/*[@name='port']")) == 1 and len(before.findall("structs/*")) == 4
    write("a.c", "\n\n\n" + Path("a.c").read_text())
    structdb("scan", "--cc", M4, "a.c", "b.c", "-o", "db.xml")
    assert [each.get("id") for each in load("db.xml").findall("structs/*")] == [each.get("id") for each in before.findall("structs/*")]
    assert load("db.xml").get("fingerprint") == before.get("fingerprint")


SIZED = "\nstruct s { char v[N]; };"


def test_the_cache_sees_a_header_that_was_only_asked_about():
    source = '#if __has_include("option.h")\n#define N 2\n#else\n#define N 1\n#endif' + SIZED
    write("option.h", "")
    assert size(scan(source).db, "s") == 2
    os.remove("option.h")
    assert size(scan(source).db, "s") == 1


@pytest.mark.parametrize("link, target, header", [("n.h", "{}/n.h", "n.h"), ("board", "{}", "board/n.h")])
def test_the_cache_sees_a_link_retargeted(link, target, header):
    for number in (1, 2):
        write(f"{number}/n.h", f"#define N {number}")
    for number in (1, 2):
        run("ln", "-sfn", target.format(number), link)
        assert size(scan(f'#include "{header}"' + SIZED).db, "s") == number


def test_the_cache_sees_a_folder_become_a_header():
    os.makedirs("first/config")
    write("second/config", "#define N 1")
    assert size(scan("#include <config>" + SIZED, M4 + " -Ifirst -Isecond").db, "s") == 1
    os.rmdir("first/config")
    write("first/config", "#define N 2")
    assert size(scan("#include <config>" + SIZED, M4 + " -Ifirst -Isecond").db, "s") == 2


def test_a_cache_that_takes_no_more_does_not_fail_a_scan():
    """Each of the cache's folders becomes a link to a place in which nothing can be made, even by root."""
    scan("struct s { char a; };")
    cache = Path(os.environ["XDG_CACHE_HOME"], "structdb")
    for folder in [each for each in cache.iterdir() if each.is_dir()]:
        run("rm", "-r", folder)
        folder.symlink_to("/proc/self")
    done = scan("struct s { short a; };")
    assert size(done.db, "s") == 2 and "cache" in done.err
