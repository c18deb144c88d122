"""Hints: what they may say, and where they may stand."""
import struct

import pytest
from support import AVR, M4, R4_BIG, decode, record, run, scan, structdb

pytestmark = pytest.mark.every_clang
CXX = "arm-none-eabi-g++"


def field(db, type_name, name):
    (found,) = [each for each in record(db, type_name).findall("field") if each.get("name") == name]
    return found


QUANTITIES = """#include <stdint.h>
#define VOLTS_PER_COUNT (3.3f / 4096)
#define COUNTS 3
#define KELVIN 273.15
struct q {
  int32_t latitude;   /* structdb: scale=1e-7 unit=deg */
  int16_t sixteenths; /* structdb: scale=1/16 offset=-40 unit=°C */
  uint16_t adc[2];    /* structdb: scale=VOLTS_PER_COUNT, unit=V. Two channels. */
  uint8_t thirds;     /* structdb: scale=1/COUNTS */
  uint8_t low : 4;    /* structdb: offset=-KELVIN unit="deg C" */
  float gain;         /* structdb: scale=0.1 */
  uint64_t ticks;     /* structdb: scale=1e-9 unit=s */
};
const struct q q = {123456789, -3, {4096, 1}, 1, 15, 1.1f, 18446744073709551615ull};
"""


def compiled_bytes(cc):
    run(f"{cc} -c unit.c && {cc.split('gcc')[0]}objcopy -O binary -j .rodata unit.o unit.bin")
    return open("unit.bin", "rb").read()


@pytest.mark.parametrize("cc", [M4, R4_BIG, AVR])
def test_scaled_numbers_are_exact(cc):
    done = scan(QUANTITIES, cc)
    assert done.db.get("version") == "2" and "warning:" not in done.err
    assert field(done.db, "q", "adc").get("description") == "Two channels."
    data = compiled_bytes(cc)
    assert decode("q", data).out == ('{"latitude":12.3456789,"sixteenths":-40.1875,"adc":[3.3,0.0008056640625],"thirds":0.3333333333333333,'
                                     '"low":-258.15,"gain":0.11,"ticks":18446744073.709551615}\n')
    assert decode("q", data, "--raw").records == [{"latitude": 123456789, "sixteenths": -3, "adc": [4096, 1], "thirds": 1, "low": 15,
                                                   "gain": 1.1, "ticks": 2 ** 64 - 1}]
    text = structdb("decode", "db.xml", "q", stdin=data).out
    assert all(line in text for line in ("latitude = 12.3456789 deg\n", "adc = [3.3, 0.0008056640625] V\n", "low = -258.15 deg C\n"))
    assert "adc[0] = 3.3 V" in structdb("decode", "db.xml", "q", "--fields", "adc[0]", stdin=data).out
    assert "deg" not in structdb("decode", "db.xml", "q", "--raw", stdin=data).out
    assert "[scale=1/16] [offset=-40] [unit=°C]" in structdb("show", "db.xml", "q").out


@pytest.mark.parametrize("cc", [M4, R4_BIG])
def test_as(cc):
    scan("""#include <stdint.h>
struct __attribute__((packed)) s {
  int16_t big;        /* structdb: as=be */
  float little;       /* structdb: as=le */
  int8_t three[3];    /* structdb: as=be */
  uint8_t rows[2][2]; /* structdb: as=le scale=0.5 */
  uint16_t words[2];  /* structdb: as=be */
  uint8_t name[4];    /* structdb: as=text */
  char raw[2];        /* structdb: as=bytes */
  uint8_t count[2];   /* structdb: as=be */
  uint8_t tail[];     /* structdb: count=count */
};""", cc)
    data = struct.pack(">h", -2) + struct.pack("<f", 1.5) + b"\xff\0\1" + b"\1\0\0\1" + b"\0\1\1\0" + b"hi\0x" + b"AB" + b"\0\2\7\10"
    assert decode("s", data).records == [{"big": -2, "little": 1.5, "three": 0xFF0001, "rows": [0.5, 128.0], "words": [1, 256], "name": "hi",
                                          "raw": [65, 66], "count": 2, "tail": [7, 8]}]


@pytest.mark.parametrize("member, words", [
    ("char m[9]; /* structdb: as=be */", "1 to 8 bytes"), ("int m : 3; /* structdb: as=be */", "no bit-field"),
    ("short m[2]; /* structdb: as=text */", "one-byte elements"), ("int m; /* structdb: as=big */", "as=big is not"),
    ("void *m; /* structdb: scale=2 */", "needs a plain number"), ("char m[4]; /* structdb: unit=V */", "needs a plain number"),
    ("int m; /* structdb: scale=0 */", "is zero"), ("int m; /* structdb: scale=1/0 */", "not a number"),
    ("int m; /* structdb: scale=2^-5 */", "not a power"), ("int m; /* structdb: scale=1 / 16 degrees */", "arithmetic or prose"),
    ("int m; /* structdb: unit=deg C scale=0.5 */", "scale= is not read"), ("int m; /* structdb: scale=0.1 (volts) unit=V */", "unit= is not read"),
    ("char k; union { int a; /* structdb: case=0,1-3 */\n} m; /* structdb: select=k */", "looks like a range"),
    ("int m; /* structdb: scal=2 */", "the nearest is 'scale'"),
    ("char k; union { int a; /* structdb: case=256 */\n} m; /* structdb: select=k */", "too narrow"),
])
def test_a_hint_that_does_not_suit(member, words):
    err = scan(f"struct s {{\n{member}\n}};").err
    assert words in err and err.count("[bad-hint]") == 1


DEFINITIONS = """#include <stddef.h>
#include <stdint.h>
#define BASE 0x100
#define MAKE(group, number) ((uint16_t)((group) << 8 | (number)))
#define PASTE(name) ID_##name
#define ID_FIX 77
#define LOOSE 1 + 2
enum { FIRST = 5 };
struct pair { char a; int b; };
"""


@pytest.mark.parametrize("cc", [M4, AVR])
def test_an_id_is_any_constant_expression(cc):
    """The compiler checks each value that was stored."""
    expressions = ["BASE+1", "BASE + FIRST * 2", "(BASE | 3)", "MAKE(1, 7)", "PASTE(FIX)", "LOOSE*3", "sizeof(struct pair)", "'A'", "','",
                   "offsetof(struct pair, b)", "(uint8_t)-1", "~0u >> 4", "FIRST > 3 ? 8 : 9", "BASE - FIRST", "0x10u", "1 << 4", "LATER",
                   "(uint8_t) 0x151", "BASE / 2", "0x40 - 1"]
    source = DEFINITIONS + "".join(f"/* Before. structdb: id={text} */\nstruct m{i} {{ char c; }};\n" for i, text in enumerate(expressions))
    source += "enum { LATER = 12 };\n"
    done = scan(source, cc)
    assert "warning:" not in done.err and {record(done.db, f"m{i}").get("description") for i in range(len(expressions))} == {"Before."}
    checks = "".join(f'_Static_assert(({text}) == {record(done.db, f"m{i}").get("messageId")}, "");\n' for i, text in enumerate(expressions))
    run(f"{cc} -fsyntax-only -xc -", stdin=source + checks)


@pytest.mark.parametrize("text, description", [("id=5 - the motor", "- the motor"), ("id=5 (legacy)", "(legacy)"), ("id=5. Sent often", "Sent often"),
                                               ("id=5 - 3 samples", "- 3 samples"), ("id=5, sent often", "sent often"),
                                               ("id=5 - 100 Hz", "- 100 Hz"), ("id=5\n * - 10 Hz", "- 10 Hz"), ("id=5 - GPS fix", "- GPS fix"),
                                               ("id=5 - 10Hz", "- 10Hz"), ("id=5 - (see manual)", "- (see manual)"), ("id=5 => sent", "=> sent"),
                                               ("id=5 <- reply", "<- reply"), ("id=5 : motor", ": motor"), ("id=5 if count=0", "if count=0")])
def test_prose_after_a_value(text, description):
    done = scan(f"/* structdb: {text} */\nstruct m {{ char c; }};")
    found = record(done.db, "m")
    assert "warning:" not in done.err
    assert (found.get("messageId"), found.get("description")) == ("5", description)


@pytest.mark.parametrize("text", ["BASE + OFSET", "FRIST", "MAKE(1)", "1.5", "variable", "sizeof(struct absent)", "(1", "{1}", "_Pragma(1)"])
def test_what_is_no_constant_is_reported(text):
    done = scan(DEFINITIONS + f"int variable;\n/* structdb: id={text} */\nstruct m {{ char c; }};\n/* structdb: id=BASE */\nstruct n {{ char c; }};")
    assert "[bad-hint]" in done.err and record(done.db, "m").get("messageId") is None and record(done.db, "n").get("messageId") == "256"


@pytest.mark.parametrize("text", ["BASE - 1 motor status", "256 / 257 in v2", "BASE - OFSET"])
def test_what_may_be_arithmetic_or_prose_is_reported(text):
    done = scan(DEFINITIONS + f"/* structdb: id={text} */\nstruct m {{ char c; }};")
    assert "arithmetic or prose" in done.err and record(done.db, "m").get("messageId") == "256"


def test_minus_an_unsigned_constant_is_negative():
    scan("#define BIAS 40u\nstruct s { unsigned char m; /* structdb: offset=-BIAS */\n};")
    assert decode("s", b"\1").records == [{"m": -39.0}]


def test_macros_count_as_they_stand_at_the_declaration():
    db = scan("""#define INNER 1
#define ID (INNER + 10)
/* structdb: id=ID */ struct first { char c; };
#undef INNER
#define INNER 2
/* structdb: id=ID */ struct second { char c; };
#undef ID
/* structdb: id=ID */ struct third { char c; };
#define ID 3
#undef ID
enum { SHADOWED = 4 };
/* structdb: id=SHADOWED */ struct fourth { char c; };
#define SHADOWED 9
void f(void) { enum { LOCAL = 5 };
  /* structdb: id=LOCAL+INNER */ struct fifth { char c; } v; }
""").db
    assert [record(db, name).get("messageId") for name in ("first", "second", "third", "fourth", "fifth")] == ["11", "12", "3", "4", "7"]


def test_constants_in_cxx():
    db = scan("""namespace link { enum class Kind { Fix = 3 }; constexpr int twice(int n) { return 2 * n; } constexpr double step = 0.1; }
/* structdb: id=link::Kind::Fix */ struct A { char c; };
/* structdb: id=link::twice(4) */ struct B { char c; /* structdb: scale=link::step */
};
/* structdb: id=Own+1 */ struct C { static constexpr int Own = 6; char c; };
template <class T> struct Unused { T t; /* structdb: unit=V */
};""", CXX, "unit.cpp")
    assert "warning:" not in db.err
    assert [record(db.db, name).get("messageId") for name in "ABC"] == ["3", "8", "7"] and field(db.db, "B", "c").get("scale") == "0.1"


@pytest.mark.parametrize("above", [
    "/* structdb: id=7 */\n\n", "// structdb: id=7\n#pragma pack(push, 1)\n", "/* StructDB: id=7 */\n", "/** STRUCTDB: id=7 */\n\n\n/* More. */\n",
    "/* structdb: id=7 */\r\n\r\n#ifdef __GNUC__\r\n#pragma pack(1)\r\n#endif\r\n", "// structdb:\n// id=7\n\n",
    "#if 1\n/* structdb: id=7 */\n#else\n/* structdb: id=8 */\n#endif\n", "/* structdb: id=7 */\n#define LONG \\\n  1\n",
])
def test_a_hint_at_a_distance(above):
    done = scan(f"struct before {{ char c; }};\n\n{above}typedef struct m {{ char c; }} m_t;\nstruct after {{ char c; }};\n")
    assert "warning:" not in done.err
    assert [record(done.db, name).get("messageId") for name in ("before", "m", "after")] == [None, "7", None]


@pytest.mark.parametrize("source", [
    "/* structdb: id=1 */\nint variable;\nstruct s { char c; };", "struct s { char c;\n/* structdb: unit=V */\n};",
    "struct s { char c; };\n\n// structdb: id=1\n", "/* structdb: id=1 */\nstruct s;\nstruct t { char c; };",
    "/* structdb: id=1 */\n#include <stddef.h>\nstruct s { char c; };", "#define M(n) struct n { int a; /* structdb: unit=V */ }\nM(s);",
])
def test_a_hint_that_belongs_to_nothing(source):
    assert scan(source + "\n").err.count("belongs to no struct, union or member") == 1


def test_prose_about_the_product_is_no_hint():
    assert "warning:" not in scan("/* StructDB: do not edit. See structdb::Session. */\nint x;\n#if 0\n/* structdb: id=1 */\n#endif\n").err


def test_comments_in_a_macros_arguments():
    done = scan("""#define PACKED(declaration) declaration __attribute__((packed))
#define MESSAGE(name, members) struct name { members }
#define BYTES(n) [n]
/** A fix. structdb: id=1 */
PACKED(
typedef struct fix {
  int latitude; /*< North. structdb: unit=deg */
  /// How many.
  char count;
  union { /* structdb: select=count */
    char a; ///< structdb: case=1
  };
  char tail BYTES(4); //< structdb: count=count
}) fix_t;
MESSAGE(plain,
  int a; /* structdb: unit=V */
  int b;
); /* structdb: id=2 */
""")
    assert "warning:" not in done.err
    fix = record(done.db, "fix")
    assert (fix.get("messageId"), fix.get("description")) == ("1", "A fix.")
    assert [each.get("description") for each in fix.findall("field")] == ["North.", "How many.", None, None]
    wanted = [("latitude", "unit"), (None, "selectedBy"), ("tail", "countedBy")]
    assert [field(done.db, "fix", name).get(key) for name, key in wanted] == ["deg", "count", "count"]
    assert [each.get("unit") for each in record(done.db, "plain").findall("field")] == ["V", None] and record(done.db, "plain").get("messageId") == "2"


@pytest.mark.parametrize("kind, value", [("unsigned char", "-1"), ("signed char", "0xff")])
def test_a_case_matches_in_the_selectors_width(kind, value):
    scan(f"struct s {{ {kind} k;\nunion {{ /* structdb: select=k */\nchar a; /* structdb: case={value} */\nchar b; /* structdb: case=default */\n}}; }};")
    assert [sorted(each) for each in decode("s", b"\xff\1\1\1").records] == [["a", "k"], ["b", "k"]]


@pytest.mark.parametrize("member, expected", [
    ("char v[] __attribute__((counted_by(n)));", "n"), ("char v[] __counted_by(n);", "n"), ("char v[] LENGTH_IN(n);", "n"),
    ("char v[] /* a; b */ __counted_by(n);", "n"), ("__attribute__((__counted_by__(n))) char v[];", "n"), ("TAIL(v, n);", "n"),
    ("char v[] /* not counted_by(m) */;", None), ("char v[0], w[0] __counted_by(n);", None),
])
def test_counted_by_comes_from_tokens(member, expected):
    done = scan("#define __counted_by(x)\n#define LENGTH_IN(x) __counted_by(x)\n#define TAIL(name, x) char name[] __counted_by(x)\n"
                f"struct s {{ char n, m;\n{member}\n}};")
    assert field(done.db, "s", "v").get("countedBy") == expected
