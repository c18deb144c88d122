"""Random messages, each in an old and a new form. A rename adds `_renamed`, so that a value can be followed."""
import copy
import random
from dataclasses import dataclass, field

NUMBERS = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t", "float"]
HINTS = {"scale": ["1", "2", "1/2"], "offset": ["0", "3"], "unit": ["V", "A"], "as": ["be", "le"]}


@dataclass
class Member:
    name: str
    type: str
    suffix: str = ""
    hints: dict = field(default_factory=dict)
    readings: list = field(default_factory=list)

    def text(self):
        hints = " ".join(f"{key}={value}" for key, value in self.hints.items())
        comment = f"/* structdb: {hints} */\n" if hints else ""
        body = " {\n" + "".join(each.text() for each in self.readings) + "}" if self.readings else ""
        return f"{comment}{self.type}{body} {self.name}{self.suffix};\n"


class Message:
    def __init__(self, number, generator):
        self.number, self.packed = number, generator.random() < 0.3
        self.enums = {f"{tag}{number}": [f"{tag.upper()}{number}_{word}" for word in ("A", "B", "C", "COUNT")] for tag in ("mode", "door")}
        self.records = {f"head{number}": [Member("n", "uint8_t"), Member("k", "uint8_t")], f"pair{number}": [Member("x", "uint8_t"), Member("y", "uint8_t")]}
        self.members = [Member("head", f"struct head{number}"), Member("kind", "uint8_t")]
        self.members += [self.make_member(f"m{i}", generator) for i in range(generator.randint(2, 5))]

    def make_member(self, name, generator):
        number = generator.choice(NUMBERS)
        key = generator.choice(list(HINTS))
        cases = generator.sample(["0", "1,2", "3", "default"], 3)
        return generator.choice([
            Member(name, number), Member(name, number, hints={key: generator.choice(HINTS[key])}), Member(name, "unsigned", f" : {generator.randint(1, 9)}"),
            Member(name, f"enum mode{self.number}"), Member(name, "uint8_t", hints={"enum": f"mode{self.number}"}), Member(name, f"struct pair{self.number}"),
            Member(name, number, "[4]", {"count": generator.choice(["head.n", "kind"])}), Member(name, "char", "[3]"),
            Member("reserved" + name[1:], "uint8_t", f"[{generator.randint(1, 4)}]"),
            Member(name, "union", hints={"select": generator.choice(["head.k", "kind"])},
                   readings=[Member(f"{name}r{i}", generator.choice(NUMBERS), hints={"case": case}) for i, case in enumerate(cases)]),
        ])

    def text(self):
        enums = "".join(f"enum {tag} {{ {', '.join(items)} }};\n" for tag, items in self.enums.items())
        records = "".join(f"struct {tag} {{\n{''.join(each.text() for each in members)}}};\n" for tag, members in self.records.items())
        members = "".join(each.text() for each in self.members)
        return f"{enums}{records}/* structdb: id={self.number} */\nstruct {'__attribute__((packed))' * self.packed} message{self.number} {{\n{members}}};\n"

    def lists(self):
        return [self.members, self.members, *self.records.values(), *(each.readings for each in self.members if each.readings)]


def rename(message, members, at, generator):
    old = members[at].name
    if not old.startswith("reserved"):
        members[at].name += "_renamed"
    for each in message.members:
        for key in {"count", "select"} & set(each.hints):
            each.hints[key] = ".".join(members[at].name if name == old else name for name in each.hints[key].split("."))


def insert(message, members, at, generator):
    added = Member(f"added{generator.randrange(10 ** 6)}", generator.choice(NUMBERS[:4]))
    if "case" in members[0].hints:
        added.hints["case"] = generator.choice(["2", "4"])
    members.insert(at + generator.randrange(2), added)


def remove(message, members, at, generator):
    if len(members) > 2 and members[at].name[0] in "mr":
        del members[at]


def swap(message, members, at, generator):
    members[at], members[at - 1] = members[at - 1], members[at]


def retype(message, members, at, generator):
    member = members[at]
    if member.name.startswith("m") and not member.readings and ":" in member.suffix:
        member.suffix = f" : {generator.randint(1, 9)}"
    elif member.name.startswith("m") and not member.readings:
        tags = ["enum mode", "enum door", "struct head", "struct pair"]
        member.type = generator.choice(NUMBERS[:6] + [tag + str(message.number) for tag in tags] * (not member.hints))


def rehint(message, members, at, generator):
    member = members[at]
    if "case" in member.hints:
        member.hints["case"] = generator.choice(["0", "2,1", "1", "1,2,4", "3,4", "default"])
    elif {"count", "select"} & set(member.hints):
        member.hints[next(iter(member.hints))] = generator.choice(["head.n", "head.k", "kind"])
    elif member.hints and generator.random() < 0.4:
        member.hints.clear()
    elif member.type in NUMBERS[:6] and not member.suffix:
        key, values = generator.choice([*HINTS.items(), ("enum", [f"mode{message.number}", f"door{message.number}"])])
        member.hints = {key: generator.choice(values)}


def use_reserve(message, members, at, generator):
    for i, each in enumerate(message.members):
        if each.name.startswith("reserved"):
            left = int(each.suffix[1]) - generator.randint(0, 2)
            message.members[i:i + 1] = [Member(f"taken{generator.randrange(10 ** 6)}", generator.choice(NUMBERS[:4]))]
            message.members[i + 1:i + 1] = [Member(each.name, "uint8_t", f"[{left}]")] * (left > 0)
            return


def change_enum(message, members, at, generator):
    items = message.enums[f"mode{message.number}"]
    i = generator.randrange(len(items) - 1)
    added = f"MODE{message.number}_NEW{generator.randrange(10 ** 6)}"
    items[:] = generator.choice([items[:i + 1] + [added] + items[i + 1:], items[:i] + items[i + 1:], items[1::-1] + items[2:],
                                 items[:i] + [items[i] + "_renamed"] + items[i + 1:]])


def repack(message, members, at, generator):
    message.packed = not message.packed


MUTATIONS = [rename, rename, insert, insert, remove, swap, retype, retype, rehint, rehint, rehint, use_reserve, change_enum, repack]


def mutate(message, generator):
    """A copy that differs by one mutation, and then perhaps a rename."""
    while True:
        changed = copy.deepcopy(message)
        for mutation in [generator.choice(MUTATIONS)] + [rename] * (generator.random() < 0.2):
            members = generator.choice(changed.lists())
            mutation(changed, members, generator.randrange(len(members)), generator)
        if changed.text() != message.text():
            return changed


def pairs(seed, count):
    generator = random.Random(seed)
    old = [Message(number, generator) for number in range(count)]
    return old, [mutate(each, generator) for each in old]
