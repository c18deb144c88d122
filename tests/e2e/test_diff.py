import json
import random
import re
import shlex

import generate
import pytest
import truth
from links import CONFIG, SOURCE, configure, fix
from support import M4, R4_BIG, REPO, decode, run, scan, structdb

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
    ("RUN", "GO", "breaking", "enumerator-renamed"),
    ("RUN", "Run", "compatible", "enumerator-renamed"),
    ("RUN", "GO /* structdb: was=RUN */\n", "compatible", "enumerator-renamed"),
    ("char n;", "char n, extra;", "compatible", "member-added"),
    ("bits : 3", "bits : 3, more : 2", "compatible", "member-added"),
    (" value", " reading", "breaking", "member-renamed"),
    (" value", " Value_", "compatible", "member-renamed"),
    (" value;", " reading; /* structdb: was=value */", "compatible", "member-renamed"),
    (r"\bn\b", "N", "compatible", "member-renamed"),
    ("spare", "spare_t", "compatible", "type-renamed"),
    ("struct spare", "/* structdb: was=spare */\nstruct extra", "compatible", "type-renamed"),
    ("struct inner", "struct Inner", "compatible", "type-renamed"),
    ("struct spare", "struct fresh { char f; }; struct spare", "compatible", "type-added"),
])
def test_each_change_is_named_once(old, new, severity, kind):
    changed = re.sub(old if "\\" in old else re.escape(old), new, BASE)
    changes = diff(BASE, changed, status=0 if severity == "compatible" else 1)
    assert [(change["class"], change["kind"]) for change in changes] == [(severity, kind)]
    structdb("diff", "old.xml", "new.xml", "--strict", status=1)
    structdb("diff", "old.xml", "new.xml", "--allow-growth", status=1 if severity == "breaking" else 0)


def test_a_shifted_enum_is_one_finding():
    changes = diff("enum e { A, B, C, D };", "enum e { A, NEW, B, C, D };", status=1)
    assert [change["text"] for change in changes if change["class"] == "breaking"] == ["enumerator B changed from 1 to 2, and so did 'C', 'D'"]


def test_a_first_selector_is_no_break():
    source = "struct s { char kind;\nunion { char a; %s\nshort b; } u; %s\n};"
    diff(source % ("", ""), source % ("/* structdb: case=1 */", "/* structdb: select=kind */"), status=0)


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
    new = "\n".join(mutate(line, rng) if re.match(r" \w+ r\d", line) and rng.random() < 0.6 else line for line in old.splitlines())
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


@pytest.mark.parametrize("case", sorted((REPO / "tests/cases/changes").glob("*.c")), ids=lambda path: path.stem)
def test_the_verdict_in_the_first_line(case):
    source = case.read_text()
    verdict, options = re.match(r"/\* (\w+): structdb diff(.*)\*/", source).groups()
    changes = diff(source, "#define NEW\n" + source, *options.split(), status=int(verdict == "breaking"))
    assert changes[0]["class"] == verdict
    structdb("diff", "old.xml", "new.xml", "--strict", *options.split(), status=1)


OTHERS = """enum __attribute__((packed)) mode { OFF, ON }; enum __attribute__((packed)) door { OPEN, SHUT };
struct place { short x, y; }; struct size { short width, height; }; struct spot { short x, y; };
"""


@pytest.mark.parametrize("old, new, status", [
    ("struct place m;", "struct size m;", 1), ("struct place m;", "struct spot m;", 0),
    ("char m; /* structdb: enum=mode */", "char m; /* structdb: enum=door */", 1), ("enum mode m;", "unsigned char m; /* structdb: enum=mode */", 0),
    ("enum mode m;", "unsigned char m;", 1), ("unsigned char m;", "enum mode m;", 0), ("char m[2];", "char m[2]; /* structdb: enum=mode */", 1),
    ("unsigned a : 2, rsvd : 6, b : 4;", "unsigned a : 2, c : 1, rsvd : 5, b : 4;", 0),
    ("unsigned a : 2, rsvd : 6, b : 4;", "unsigned a : 2, c : 1, rsvd : 6, b : 4;", 1), ("char a, b;", "char a, reserved;", 1),
    ("char a, reserved;", "char a;", 1), ("char reserved_memory[2];", "char a, b;", 1),
    ("short m;", "short m; /* structdb: unit=V as=le scale=1 */", 0), ("short m; /* structdb: unit=V */", "short m; /* structdb: unit=mV */", 1),
    ("short m;", "short m; /* structdb: scale=2 */", 1), ("short m;", "short m; /* structdb: as=be */", 1),
    ("enum speed { SPEED_MIN, SPEED_MAX } m;", "enum speed { SPEED_MIN, SPEED_MID, SPEED_MAX } m;", 1),
    ("enum limit { LOW, LIMIT_MAX = 9 } m;", "enum limit { LOW, LIMIT_MAX = 10 } m;", 1),
    ("enum k { A, K_MAX } m;", "enum k { A, B, K_MAX } m;", 1), ("enum k { X_A, X_COUNT } m;", "enum k { X_A, X_B, X_COUNT } m;", 0),
    ("enum k { X_A, RETRY_COUNT } m;", "enum k { X_A, X_B, RETRY_COUNT } m;", 1),
    ("enum k { A, NUM_KINDS }; char v[NUM_KINDS];", "enum k { A, B, NUM_KINDS }; char v[NUM_KINDS];", 1),
    ("enum k { A, K_COUNT, K_FORCE = 999 } m;", "enum k { A, B, K_COUNT, K_FORCE = 999 } m;", 0),
    ("char spare, rfu;\nchar v[2]; /* structdb: count=spare */", "char rfu, spare;\nchar v[2]; /* structdb: count=spare */", 1),
    ("char pad; /* structdb: scale=1 */", "signed char pad; /* structdb: scale=2 */", 1),
    ("char m[4];", "unsigned char m[4]; /* structdb: as=text */", 0), ("unsigned char m[2]; /* structdb: as=le */", "unsigned short m;", 0),
    ("unsigned char m[2]; /* structdb: as=be */", "unsigned short m;", 1),
    ("enum k { A, B } m;", "enum k { K_A, K_B } m;", 0), ("enum k { A, B } m;", "enum k { NOT_A, NOT_B } m;", 1),
    ("enum k { A, B = A } m;", "enum k { B, A = B } m;", 0),
    ("char n; struct { char v[2]; /* structdb: count=n */\n} in;", "char N; struct { char v[2]; /* structdb: count=N */\n} in;", 0),
])
def test_what_a_decoder_would_show_decides(old, new, status):
    diff(*(f"{OTHERS}struct s {{\n{members}\n}};" for members in (old, new)), status=status)


LISTED = CONFIG + "    messages: [{type: fix, id: 1, extra: 5}, {type: note, id: 2}]\n"


@pytest.mark.parametrize("old, new, status, words", [
    ("group, number", "number, group", 1, "'number' moved"), ("{start: START}", "{start: 0xb563}", 1, "from 0xb562 to 0xb563"),
    ("    sync: {start: START}\n", "", 1, "no longer a sync"), ("fletcher8", "crc-16/modbus", 1, "'checksum' changed"),
    ("from: 2", "from: 0", 1, "'checksum' changed"), ("<< 8", "<< 7", 1, "'id' changed"), ("length: length", "length: length - 2", 1, "'length' changed"),
    ("as=le", "as=be", 1, "as= on 'length'"), ("1e-7", "1e-6", 1, "scale= on 'latitude'"), ("id: 2}", "id: 3}", 1, "no longer has the id 2"),
    ("extra: 5", "extra: 6", 1, "extra changed"), ("fix, id: 1, extra: 5}, {type: note", "note, id: 1, extra: 5}, {type: fix", 1, "the id 1 stood for"),
    ("    id:", "    framing: cobs\n    id:", 1, "'framing' changed"), ("    id:", "    trailer: 1\n    id:", 1, "'trailer' changed"),
    ("    id:", "    short: zero-fill\n    id:", 1, "may now be short"), ("    id:", "    gaps: allowed\n    id:", 0, "'gaps' changed"),
    ("group", "family", 1, "add the hint was=group"), ("group", "Group", 0, "renamed to 'Group'"),
    ("    id:", "    wire: be\n    id:", 1, "'wire' changed"), ("    id:", "    wire: le\n    id:", 0, "'wire' changed"),
    ("  link:", "  radio:", 0, "now 'radio'"), ("id: 2}", "id: 2}, {type: note, id: 9}", 0, "the new id 9"),
    ("link_header", "envelope", 0, "renamed from"), ("group << 8", "group<<8", 0, "no change"),
    ("group << 8", "((group) << 0x8u)", 0, "no change"), ("length: length", "length: (length)", 0, "no change"),
])
def test_messages_covers_each_protocol(old, new, status, words):
    configure(LISTED)
    run("mv db.xml old.xml")
    configure(LISTED.replace(old, new))
    done = structdb("diff", "old.xml", "db.xml", "--messages", status=status)
    assert words in done.out and not done.err


@pytest.mark.parametrize("old, new, key", [("int a;", "int a, b;", "long: cut"),
                                           ("int a; char b;", "int a __attribute__((packed)); char b;", "short: zero-fill")])
def test_a_length_that_the_protocol_takes(old, new, key):
    for config, status in [(CONFIG, 1), (f"{CONFIG}    {key}\n", 0)]:
        for members in (old, new):
            run("touch db.xml && mv db.xml old.xml")
            configure(config, SOURCE + f"struct s {{ {members} }}; /* structdb: id=9 */")
        structdb("diff", "old.xml", "db.xml", "--messages", status=status)


PLAIN = "protocols:\n  link: {header: head, sync: {sync: 5, reserved: 0}, id: id, length: n, messages: [{type: speed, id: 1}, {type: torque, id: 2}]}\n"
TWINS = """struct head { char sync, id, n, reserved : 4, serial : 4; };
struct speed { short value; }; struct torque { short value; }; struct other { char n, rfu[3]; };
union u { char a; /* structdb: case=255 */
  signed char b; /* structdb: case=default */
};
struct wide { unsigned short k; union u v; /* structdb: select=k */
};
struct zeta { unsigned char k; union u v; /* structdb: select=k */
};"""


@pytest.mark.parametrize("old, new", [
    ("speed, id: 1}, {type: torque", "torque, id: 1}, {type: speed"), ("serial : 4;", "serial : 4, more;"), ("reserved : 4", "reserved : 2, urgent : 2"),
    ("rfu[3]; };", "v[]; /* structdb: count=n */\n};"), ("case=255", "case=-1"),
])
def test_breaks_that_look_harmless(old, new):
    configure(PLAIN, TWINS)
    run("mv db.xml old.xml")
    configure(PLAIN.replace(old, new), TWINS.replace(old, new))
    structdb("diff", "old.xml", "db.xml", "--allow-growth", status=1)


VIEWS = """#include <stdint.h>
struct head { union {
  uint16_t word, same; int16_t with_sign; uint8_t pair[2];
  uint8_t big[2]; /* structdb: as=be */
  uint8_t little[2]; /* structdb: as=le */
  uint16_t doubled; /* structdb: scale=2 */
} u; uint8_t id; };
struct a { uint8_t volts; };
"""


@pytest.mark.parametrize("key", ["id: '{}'", "id: id, length: '{} - 1'", "id: id, require: '{} > 0'", "id: id, sync: {{'{}': 1}}"])
@pytest.mark.parametrize("member, status", [("same", 0), ("little", 0), ("big", 1), ("with_sign", 1), ("pair[0]", 1), ("doubled", 1)])
def test_a_key_that_reads_the_same_place_another_way(key, member, status):
    for each in ("word", member):
        run("touch db.xml && mv db.xml old.xml")
        keys = key.format(f"u.{each}")
        configure(f"protocols:\n  link: {{header: head, {keys}, messages: [{{type: a, id: 1}}]}}\n", VIEWS)
    structdb("diff", "old.xml", "db.xml", "--messages", status=status)


CLOCKS = """#include <stdint.h>
struct head { union {
  int32_t ticks, same; float real; _Accum fixed;
  int32_t later; /* structdb: offset=100 */
  int32_t maybe; /* structdb: none=2 */
} u; };
struct a { uint8_t volts; };
"""


@pytest.mark.parametrize("member", ["same", "real", "fixed", "later", "maybe"])
def test_a_time_that_reads_the_same_bits_another_way(member):
    for each in ("ticks", member):
        run("touch db.xml && mv db.xml old.xml")
        configure(f"protocols:\n  link: {{header: head, time: u.{each}, messages: [{{type: a}}]}}\n", CLOCKS)
    structdb("diff", "old.xml", "db.xml", "--messages", status=int(member != "same"))


@pytest.mark.parametrize("path, status", [("same", 0), ("real", 1), ("bytes[0]", 1)])
def test_a_count_that_moves_to_what_cannot_count(path, status):
    first = "byte" if "[" in path else "word"
    source = "struct s { union { unsigned word, same; float real; char byte, bytes[4]; } u; char v[4]; /* structdb: count=u.%s */\n};"
    diff(source % first, source % path, status=status)


def test_with_no_protocol_the_header_is_given_by_name():
    diff(BASE, BASE.replace("int s;", "float s;"), status=1)
    assert "header is not covered" in structdb("diff", "old.xml", "new.xml", "--messages").err
    assert not structdb("diff", "old.xml", "new.xml", "--messages", "--type", "spare", status=1).err


def test_the_fingerprint_of_messages():
    def both(source, config=CONFIG):
        configure(config, source)
        return [structdb("fingerprint", "db.xml", *options).out.strip() for options in ([], ["--messages"])]

    source = SOURCE.replace("struct note { uint8_t", "enum level { LOW, QUIET = LOW };\nstruct note { enum level")
    source += "void f(void) { struct local { int a; } v; }"
    first = both(source)
    for changed, differs in [(both(source.replace("void f", "void g")), [True, False]),
                             (both(source.replace("LOW, QUIET = LOW", "QUIET, LOW = QUIET")), [False, True]),
                             (both(source.replace("uint16_t speed", "int16_t speed")), [True, True]),
                             (both(source, CONFIG.replace("from: 2", "from: 0")), [True, True]),
                             (both(source, CONFIG.replace("group, number", "number, group")), [True, True])]:
        assert [a != b for a, b in zip(first, changed)] == differs
    assert "it is for other firmware" in decode("link", fix(1), "--fingerprint", first[1], status=2).err
    both(source)
    assert f"0x{first[1]}ULL" in structdb("fingerprint", "db.xml", "--messages", "--header").out
    for value in first:
        assert decode("link", fix(1), "--fingerprint", value).records
        assert "speed = 1" in structdb("decode", ".", "link", "--fingerprint", value, stdin=fix(1)).out
    configure("", "struct s { int a; };")
    assert "cover nothing" in structdb("fingerprint", "db.xml", "--messages", status=2).err
