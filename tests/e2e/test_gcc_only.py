"""Code that GCC accepts and Clang does not, and the keywords of IAR and Keil."""
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
import truth
from support import AVR, M4, M68K, OR1K, XTENSA, decode, load, names, record, run, scan, size, structdb, write

pytestmark = pytest.mark.every_clang
CXX = "arm-none-eabi-g++ -mcpu=cortex-m4"
OLD_CXX = "avr-g++ -mmcu=atmega328p -std=gnu++11"
AROUND = "struct before {{ char a; int b; }} before;\n{}\nstruct after {{ char a; short b; }} after;\n"


@pytest.mark.parametrize("cc, code", [
    (M4, "void drop(void *); void *take(int) __attribute__((malloc(drop, 1), __malloc__(drop)));"),
    (M4, '_Static_assert((unsigned)&((struct before *)0)->b == 4, "");'),
    (M4, "int f(int n) { union { char raw[n]; int word; } u; u.word = 0; return u.raw[0]; }"),
    (M4, 'const int one = 1; const char text[] = "ab"; int two = text[1];'),
    (M4, "int f(int a) { switch (a) { case 1: int b; b = a; return b; default: } return 0; }"),
    (M4, "struct s { int n; int tail[]; }; struct s s = {1, {2}};"),
    (M4, "enum later; enum later *p; enum later { ONE };"),
    (CXX + " -fpermissive", "struct S { int S::get(); int a; } s; char *p = (void *)0; int f() { int *q = 1; return *q; }"),
    (CXX + " -fpermissive", "struct S { static const float limit = 1.5; int a; } s; void f(int = 1); void f(int = 1) {}"),
    (OLD_CXX, "struct R { int v; }; struct S { static constexpr R *port = (R *)0x4000; int a; } s; R r;"),
    (OLD_CXX, "static_assert((unsigned)&((struct before *)0)->b == 1, \"\");"),
    (XTENSA, "#include <stdarg.h>\nstruct s { char a; va_list list; }; int f(int n, ...) { va_list l; va_start(l, n); return va_arg(l, int); }"),
    (M4, "static const unsigned char degree = '°'; int f(void) { return 'é'; }"),
    (OR1K, "struct s { __typeof__(L'a') a; }; enum { W = L'\\xffffffff' > 0 };"),
    (AVR, "struct s { char a;\n#ifdef __FILE_NAME__\nint b;\n#endif\n};"),
    (OR1K, "#include <stdarg.h>\nstruct s { char a; va_list list; };"),
    (M68K, 'struct s { char a; long double b; }; void f(void) { register int d0 __asm__("d0"); __asm__("" : "=d"(d0)); }'),
    (XTENSA, 'static inline int ps(void) { int v; __asm__("rsr %0, ps" : "=a"(v)); return v; } __attribute__((section(".iram"))) int n;'),
])
def test_it_scans_and_every_layout_is_gccs(cc, code):
    name = "unit.cpp" if "++" in cc else "unit.c"
    assert {"before", "after"} <= names(scan(AROUND.format(code), cc, name).db)
    assert truth.compare("db.xml", truth.compiled_layouts([*shlex.split(cc), name])) >= 2


def test_an_error_that_could_touch_a_type_is_put_to_the_compiler():
    done = scan("template <class T> struct Base { int f(); };\ntemplate <class T> struct Box : Base<T> { int g() { return f(); } T t; };\n"
                "struct Holder { undeclared(); char c; Box<long> box; } holder; int x = holder.box.g();", CXX + " -fpermissive", "unit.cpp")
    assert size(done.db, "Holder") == 8 and not done.db.findall("structs/*[@uncertain]")


@pytest.mark.parametrize("code", [
    "struct s { char v[__builtin_has_attribute(struct before, packed) + 1]; };",
    "struct s { _Decimal32 d; char c; };",
    "#define HIDDEN struct hidden { int a; }\nint f(void) { int g(void) { HIDDEN v = {1}; return v.a; } return g(); }",
])
def test_a_type_that_clang_cannot_read_fails_the_unit(code):
    write("unit.c", AROUND.format(code))
    run("gcc -c unit.c")
    assert "unit.c was not analysed" in structdb("scan", "--cc", "gcc", "unit.c", "-o", "db.xml", status=2).err
    assert not Path("db.xml").exists()


FIXED = {"short _Fract": "-0.5", "unsigned _Fract": "0.75", "_Sat long _Fract": "-0.125", "long long _Fract": "0.0625",
         "short _Accum": "-3.25", "_Accum": "1234.5", "unsigned long _Accum": "7.03125", "long long _Accum": "-100.375",
         "unsigned long long _Accum": "9.5", "sat accum": "-0.000030517578125", "unsigned short fract": "0.00390625"}


@pytest.mark.parametrize("cc", [AVR, M4, M4.replace("m4", "r4 -mbig-endian")])
def test_fixed_point_decodes_to_what_gcc_stored(cc):
    members = "".join(f"{kind} m{i};" for i, kind in enumerate(FIXED))
    done = scan(f"#include <stdfix.h>\nstruct gains {{ char c; {members} _Fract pair[2]; }};\n"
                f"const struct gains gains = {{1, {', '.join(FIXED.values())}, {{0.25, -0.25}}}};", cc)
    assert done.db.get("version") == "2"
    run(f"{cc} -c unit.c && {cc.split('gcc')[0]}objcopy -O binary -j .rodata unit.o gains.bin")
    (values,) = decode("gains", Path("gains.bin").read_bytes()).records
    assert [Fraction(values[f"m{i}"]) for i in range(len(FIXED))] == [Fraction(text) for text in FIXED.values()]
    assert values["pair"] == [0.25, -0.25]
    assert "confirmed 1 of 1" in structdb("scan", "--cc", cc, "unit.c", "--confirm").err


PACKED = """#include <stdint.h>
typedef __packed struct { char a; uint32_t b; } prefix_t;
__packed struct tagged { char a; uint32_t b; };
struct member { char a; __packed uint32_t b; char c; short d; };
typedef __packed uint32_t loose_t;
struct through { char a; loose_t b; };
struct pointer { char a; __packed uint32_t *b; };
struct plain { char a; uint32_t b; };
__packed struct __attribute__((aligned(2))) both { char a; uint32_t b; };
"""
SIZES = {"prefix_t": 5, "tagged": 5, "member": 8, "through": 5, "pointer": 8, "plain": 8, "both": 6}
KEYWORDS = {
    "iar": """__no_init volatile struct plain kept @ 0x20000000; __root const char version[] @ ".version" = "1";
__no_init volatile union { char byte; struct { char low : 4, high : 4; } bits; } @ (0x4000 + 2);
__ramfunc __weak void handler(void) @ "fast" { }
#pragma location = ".noinit"
#pragma data_alignment = 8
__no_init char buffer[8];
""",
    "keil": """__irq void handler(void); __forceinline int one(void) { return 1; } __svc(1) void call(int);
__align(8) char buffer[8]; __int64 wide; int placed __attribute__((at(0x100), zero_init));
#pragma push
#pragma pack(1)
#pragma pop
""",
}


@pytest.mark.parametrize("dialect", KEYWORDS)
def test_a_vendors_keywords(dialect):
    """No vendor's compiler is at hand: the sizes follow from its manual's rules for __packed."""
    write("unit.c", PACKED + KEYWORDS[dialect] + "struct last { char a; int b; };\n")
    structdb("scan", "--cc", M4, "unit.c", status=2)
    structdb("scan", "--cc", M4, "--dialect", dialect, "unit.c", "-o", "db.xml")
    db = load("db.xml")
    assert {name: size(db, name) for name in SIZES} == SIZES and size(db, "last") == 8
    assert record(db, "member").findall("field")[1].get("offset") == "8"
    assert "--dialect" in structdb("scan", "--cc", M4, "--dialect", dialect, "--confirm", "unit.c", status=2).err


def test_iars_bit_field_order_is_a_doubt():
    write("unit.c", "#pragma bitfields=reversed\nstruct bits { int a : 1; };\nstruct whole { int a; };")
    structdb("scan", "--cc", M4, "--dialect", "iar", "unit.c", "-o", "db.xml")
    assert record(load("db.xml"), "bits").get("uncertain")
