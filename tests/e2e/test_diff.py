import json
import random
import re
import shlex

import generate
import pytest
import truth
from support import M4, R4_BIG, scan, structdb

BASE = """enum mode { IDLE, RUN };
struct inner { short x; };
/* structdb: id=1 */
struct packet {
  unsigned char n;
  int value;
  enum mode mode;
  unsigned char bits : 3;
  struct inner inner;
  char text[4]; /* structdb: count=n */
};
struct spare { int s; };
"""


def diff(old, new, *options, status):
    scan(old, output="old.xml")
    scan(new, output="new.xml")
    return json.loads(structdb("diff", "old.xml", "new.xml", "--format", "json", *options, status=status).out)["changes"]


@pytest.mark.parametrize("old, new, severity, kind", [
    ("  int value;", "  int first, value;", "breaking", "member-inserted"),
    ("  int value;", "", "breaking", "member-removed"),
    ("int value", "unsigned value", "breaking", "member-changed"),
    ("int value", "float value", "breaking", "member-changed"),
    ("int value", "long long value", "breaking", "member-resized"),
    ("bits : 3", "bits : 4", "breaking", "member-resized"),
    ("text[4]", "text[3]", "breaking", "member-resized"),
    ("struct packet", "struct __attribute__((packed)) packet", "breaking", "member-moved"),
    ("struct inner {", 'struct __attribute__((scalar_storage_order("big-endian"))) inner {', "breaking", "byte-order-changed"),
    ("RUN", "RUN = 5", "breaking", "enumerator-changed"),
    (", RUN", "", "breaking", "enumerator-removed"),
    ("id=1", "id=2", "breaking", "message-id-changed"),
    ("count=n", "count=bits", "breaking", "hint-changed"),
    ("struct spare { int s; };", "", "breaking", "type-removed"),
    ("short x;", "short x, y;", "breaking", "member-appended"),
    ("int s;", "int s, t;", "growth", "member-appended"),
    ("RUN", "RUN, STOP", "compatible", "enumerator-added"),
    ("RUN", "GO", "compatible", "enumerator-renamed"),
    ("char n;", "char n, extra;", "compatible", "member-added"),
    ("bits : 3", "bits : 3, more : 2", "compatible", "member-added"),
    (" value", " reading", "compatible", "member-renamed"),
    (r"\bn\b", "length", "compatible", "member-renamed"),
    ("spare", "extra", "compatible", "type-renamed"),
    ("struct inner", "struct core", "compatible", "type-renamed"),
    ("struct spare", "struct fresh { char f; }; struct spare", "compatible", "type-added"),
])
def test_each_change_is_named_once(old, new, severity, kind):
    changed = re.sub(old if "\\" in old else re.escape(old), new, BASE)
    changes = diff(BASE, changed, status=0 if severity == "compatible" else 1)
    assert [(change["class"], change["kind"]) for change in changes] == [(severity, kind)]
    structdb("diff", "old.xml", "new.xml", "--strict", status=1)
    structdb("diff", "old.xml", "new.xml", "--allow-growth", status=1 if severity == "breaking" else 0)


def test_what_is_no_change():
    assert diff(BASE, "\n/* Moved. */\ntypedef int number;\n" + BASE.replace("int value;", "number value; // told"), "--strict", status=0) == []


def test_narrowing():
    changed = BASE.replace("int s;", "char s;").replace("short x", "unsigned short x")
    assert [(change["type"], change["reaches"]) for change in diff(BASE, changed, "--messages", status=1)] == [("struct inner", ["struct packet"])]
    assert [change["type"] for change in diff(BASE, changed, "--type", "spare", status=1)] == ["struct spare"]
    assert diff(BASE, changed, "--type", "mode", status=0) == []
    assert "no type named" in structdb("diff", "old.xml", "new.xml", "--type", "nope", status=2).err
    assert "| **breaking** | struct inner | member 'x' changed from signed" in structdb("diff", "old.xml", "new.xml", "-f", "markdown", status=1).out


def test_the_targets_byte_order():
    scan(BASE, output="old.xml")
    scan(BASE, R4_BIG, output="new.xml")
    assert "byte order changed to big-endian" in structdb("diff", "old.xml", "new.xml", status=1).out


def mutate(line, rng):
    spots = [match.end() for match in re.finditer(r"[{;] ", line)]
    at = rng.choice(spots)
    return rng.choice([
        line[:at] + rng.choice(["char added; ", "uint32_t added : 3; ", "double added; ", "int : 0; ", "int : 5; "]) + line[at:],
        re.sub(r"(?<=[{;] )[\w *]+ m\d+( : \d+|\[\d\])?; ", "", line, count=1),
        re.sub(r"\b(short|uint16_t)\b", "int32_t", line, count=1),
        re.sub(r" : [2-9]\b", " : 1", line, count=1),
        line.replace(" __attribute__((packed))", "", 1),
        line[:-1] + " __attribute__((packed));",
    ])


@pytest.mark.parametrize("seed", [1, 2])
def test_diff_fails_whenever_the_compiler_moved_a_member(seed):
    rng = random.Random(seed)
    old = generate.records(seed, 500)
    new = "\n".join(mutate(line, rng) if re.match(r"\w+ r\d", line) and rng.random() < 0.6 else line for line in old.splitlines())
    layouts = []
    for source, output in [(old, "old.xml"), (new, "new.xml")]:
        scan(source, output=output)
        layouts.append({name: set(members) for name, _, members in truth.compiled_layouts([*shlex.split(M4), "unit.c"])})
    moved = [name for name, members in layouts[0].items() if not members <= layouts[1][name]]
    assert len(moved) > 50
    changes = json.loads(structdb("diff", "old.xml", "new.xml", "-f", "json", status=1).out)["changes"]
    blamed = {name.split()[-1] for change in changes if change["class"] == "breaking" for name in [change["type"], *change["reaches"]]}
    assert not set(moved) - blamed
    for name in rng.sample(moved, 10):
        structdb("diff", "old.xml", "new.xml", "--type", name, "--allow-growth", status=1)
