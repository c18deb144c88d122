"""Seeded random C records, with everything that can move a member."""
import random

PRELUDE = """#include <stddef.h>
#include <stdint.h>
typedef uint32_t slack_u32 __attribute__((aligned(1)));
typedef uint64_t slack_u64 __attribute__((aligned(2)));
typedef uint8_t roomy_u8 __attribute__((aligned(4)));
typedef volatile uint32_t slack_port __attribute__((aligned(1)));
typedef _Atomic struct pair { char c[2]; } shared_pair;
typedef int16_t lanes8 __attribute__((vector_size(8)));
typedef float lanes16 __attribute__((vector_size(16)));
enum few { FEW_A, FEW_B };
enum below { BELOW_A = -100, BELOW_B };
enum __attribute__((packed)) snug { SNUG_A = 300 };
struct three { char c[3]; };
struct four { char c[4]; };
struct eight { int16_t h[4]; };
"""
BITS = {"char": 8, "_Bool": 1, "int8_t": 8, "uint8_t": 8, "short": 16, "uint16_t": 16, "int32_t": 32, "unsigned long": 32,
        "uint64_t": 64, "long long": 64, "enum few": 8, "enum snug": 16, "slack_u32": 32, "slack_u64": 64, "roomy_u8": 8}
WHOLE = ["int", "float", "double", "long double", "void *", "size_t", "wchar_t", "int_fast8_t", "int_fast16_t", "enum below",
         "_Complex float", "_Complex double", "slack_port", "const slack_u32", "shared_pair", "_Atomic _Complex float",
         "lanes8", "lanes16", "_Atomic int", "_Atomic long long",
         "_Atomic struct three", "_Atomic struct four", "_Atomic struct eight"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.members = 0
        self.records = []

    def attribute(self, chance):
        alignment = f"aligned({self.random.choice([1, 2, 4, 8, 16])})"
        words = self.random.choice(["packed", "packed", alignment, alignment, "aligned", f"packed, {alignment}"])
        return f" __attribute__(({words}))" if self.random.random() < chance else ""

    def member(self, depth):
        self.members += 1
        name, roll = f"m{self.members}", self.random.random()
        if roll < 0.4:
            kind = self.random.choice(list(BITS))
            width = min(self.random.choice([0, 8, 16, 32, 64, *(self.random.randint(1, BITS[kind]) for _ in range(9))]), BITS[kind])
            return f"{kind} {name if width and self.random.random() < 0.85 else ''} : {width}{self.attribute(0.12)};"
        if roll < 0.47 and depth < 2:
            return f"{self.random.choice(['struct', 'union'])} {self.body(depth + 1)}{self.attribute(0.2)};"
        kind = self.random.choice(self.records[-12:] if roll < 0.55 and self.records else [*BITS, *WHOLE])
        bound = f"[{self.random.randint(0, 3)}]" if kind != "roomy_u8" and self.random.random() < 0.25 else ""
        return f"{kind} {name}{bound}{self.attribute(0.12)};"

    def body(self, depth=0):
        self.members += 1
        members = [f"char m{self.members};"] + [self.member(depth) for _ in range(self.random.randint(0, 6 - 2 * depth))]
        self.random.shuffle(members)
        return "{ " + " ".join(members) + " }"

    def record(self, index):
        name = f"{'union' if self.random.random() < 0.15 else 'struct'} r{index}"
        text = f"{name} {self.body()}{self.attribute(0.25)};"
        if "struct r" not in text[7:] and "union r" not in text[7:]:
            self.records.append(name)
        limit = self.random.choice([None] * 9 + [1, 2, 4, 8])
        return f"#pragma pack(push, {limit})\n{text}\n#pragma pack(pop)" if limit else text


def records(seed, count):
    generator = Generator(seed)
    return PRELUDE + "\n".join(generator.record(index) for index in range(count)) + "\n"
