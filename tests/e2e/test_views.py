"""show, report, graph and callgraph."""
import json
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import CLANG, run, scan, structdb, write

SOURCE = """enum mode { IDLE, RUN /* Turning */ };
struct point { short x, y; };
/** </script><img src=x onerror="document.title='owned'"> & "more" */
struct shape {
  char tag; /* What it is */
  struct point corner[2];
  enum mode mode : 3;
  union { int whole; char bytes[4]; };
  struct shape *next;
  void (*draw)(int);
  char last;
};
"""


def test_show():
    scan(SOURCE)
    lines = [" ".join(line.split()) for line in structdb("show", "db.xml", "shape").out.splitlines()]
    for line in ["/* 0 1 */ char tag; // What it is", "/* 1 1 */ /* hole: 1 byte */", "/* 2 8 */ struct point corner[2];",
                 "/* 10:0 3 bits */ enum mode mode : 3;", "/* 12 4 */ char bytes[4];", "/* 20 4 */ void (*draw)(int);",
                 "/* 25 3 */ /* tail padding: 3 bytes */", "}; // size 28, align 4, padding 5 bytes and 5 bits"]:
        assert line in lines
    assert re.search(r"/\* +4 +2 \*/ +short y;", structdb("show", "db.xml", "shape", "--expand").out)
    assert "RUN = 1," in structdb("show", "db.xml", "enum mode").out

    def listed(*options):
        return [each["name"] for each in json.loads(structdb("show", "db.xml", "-f", "json", *options).out)]

    assert listed("--sort", "size") == ["shape", "point", "mode"] and listed("--sort", "wasted")[0] == "shape"
    assert listed("po*") == ["point"] and "struct point" in structdb("show", "db.xml").out
    corner = json.loads(structdb("show", "db.xml", "shape", "-f", "json", "--expand").out)["members"][1]
    assert (corner["offsetBits"], corner["sizeBits"], corner["definition"]["size"]) == (16, 64, 4)


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_only_on_a_terminal(no_colour):
    scan(SOURCE)
    outer, inner = pty.openpty()
    subprocess.run(["structdb", "show", "db.xml", "point"], stdout=inner, env={**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}, check=True)
    assert (b"\x1b[" in os.read(outer, 65536)) == (not no_colour)
    assert "\x1b" not in structdb("show", "db.xml", "point").out


def edges(dot):
    return set(re.findall(r'^  "(.*?)" -> "(.*?)"', dot, re.M))


def test_graph():
    scan(SOURCE)
    dot = structdb("graph", "db.xml", "shape").out
    assert edges(dot) == {("struct shape", "struct point"), ("struct shape", "enum mode"), ("struct shape", "struct shape")}
    assert 'label="next", style=dashed' in dot
    assert not edges(structdb("graph", "db.xml", "point").out)
    assert ("struct shape", "struct point") in edges(structdb("graph", "db.xml", "point", "--used-by").out)
    write("db.xml", Path("db.xml").read_text().replace("struct point", "a\\N&quot;&amp;lt;"))
    assert "a\\N&quot;&amp;lt;" in structdb("graph", "db.xml", "-f", "svg").out


def calls(*options):
    return edges(structdb("callgraph", *options).out)


def c_tree():
    write("src/api.h", "struct motor { int rpm; union { int raw; }; };\nvoid tick(struct motor *); int even(int);\n"
                       "static inline int speed(const struct motor *m) { return m->rpm; }")
    write("src/main.c", '#include "api.h"\n#include <string.h>\nstatic void helper(void) { helper(); }\n'
                        "int odd(int n) { return even(n - 1); }\n"
                        "int main(void) { struct motor *m = 0; tick(m); helper(); return speed(m) + odd(strlen(\"\")); }")
    write("src/sub/main.c", '#include "../api.h"\nint odd(int); void (*hook)(void);\nstatic void helper(struct motor *m) { m->raw = 1; }\n'
                            "void tick(struct motor *m) { helper(m); hook(); }\nint even(int n) { return odd(n - 1); }")


@pytest.mark.every_clang
def test_calls_in_c():
    c_tree()
    main, first, second = "src/main.c:main", "src/main.c:helper", "src/sub/main.c:helper"
    dot = structdb("callgraph", "src", "-o", "-").out
    assert edges(dot) == {(main, "tick"), (main, first), (main, "src/api.h:speed"), (main, "odd"), (first, first),
                          ("odd", "even"), ("even", "odd"), ("tick", second), ("tick", "unresolved in tick")}
    assert set(re.findall(r'^  "(.*?)" .*recursive', dot, re.M)) == {first, "odd", "even"}
    assert calls("src", "--root", "tick") == {("tick", second), ("tick", "unresolved in tick")}
    assert ("tick", second) not in calls("src", "--root", "main", "--depth", "1")
    uses = structdb("callgraph", "src", "--uses", "motor").out
    assert edges(uses) == {(main, "tick"), (main, "src/api.h:speed"), ("tick", second)}
    assert "helper\\nwrites" in uses and "speed\\nreads" in uses
    assert "no function is named" in structdb("callgraph", "src", "--root", "nope", status=2).err


@pytest.mark.every_clang
def test_calls_in_cxx():
    write("a.cpp", """namespace n {
int f(int); int f(char c) { return f(int(c)); }
struct B { B(int); ~B(); virtual int get() const; };
struct D : B { D() : B(f('x')) {} int operator+(int) { return get(); } };
template <typename T> T twice(T t) { return f(t); }
}
int run() { n::B b(1); auto l = [] { return n::twice(1); }; return l(); }
void drop(n::B (*rows)[3]) { delete[] rows; }
""")
    assert calls("a.cpp", "-o", "-") == {
        ("n::f(char)", "n::f(int)"), ("n::D::D()", "n::B::B(int)"), ("n::D::D()", "n::f(char)"), ("n::D::operator+(int)", "n::B::get() const"),
        ("n::twice<int>(int)", "n::f(int)"), ("run()", "n::B::B(int)"), ("run()", "n::B::~B()"), ("run()", "n::twice<int>(int)"),
        ("drop(n::B (*)[3])", "n::B::~B()")}


@pytest.mark.every_clang
def test_calls_in_objective_c():
    write("a.m", """void beep(void);
@interface Motor
+ (Motor *)shared; - (void)spin:(int)rpm for:(int)ms; - (int)rpm;
@end
@implementation Motor
+ (Motor *)shared { return 0; }
- (int)rpm { return 1; }
- (void)spin:(int)rpm for:(int)ms { beep(); (void)self.rpm; }
@end
void start(void) { [[Motor shared] spin:1 for:2]; }
""")
    expected = {("start", "+[Motor shared]"), ("start", "-[Motor spin:for:]"), ("-[Motor spin:for:]", "beep"), ("-[Motor spin:for:]", "-[Motor rpm]")}
    assert calls("a.m", "-o", "-") == expected
    run(CLANG, "--analyze", f"-fplugin={structdb('plugin-path').out.strip()}", "-Xclang", "-analyzer-checker=embedded.CallGraph", "a.m")
    assert edges(Path("a.callgraph.dot").read_text()) == expected


@pytest.mark.parametrize("flags, made", [
    ([], "api.png src-main.c.png src-sub-main.c.png"),
    (["-graph-only", "-ignore-header"], "src-main.c.png src-sub-main.c.png"),
    (["-dot-only", "--ignore-header"], "src-main.c.dot src-sub-main.c.dot"),
    (["--dot-graph", "--include", "sub"], "main.dot main.png"),
])
def test_one_picture_for_each_file(flags, made):
    c_tree()
    structdb("callgraph", *flags, "src")
    assert sorted(set(os.listdir()) - {"src"}) == made.split()


def test_without_graphviz(monkeypatch):
    c_tree()
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("structdb")))
    assert "install the package graphviz" in structdb("callgraph", "src/main.c", status=2).err
    assert ("odd", "even") in edges(Path("main.dot").read_text())
    structdb("callgraph", "src/main.c", "--dot-only")
