"""What the real compiler did, read from its DWARF by binutils' readelf."""
import json
import os
import re
import shlex
import tempfile
from pathlib import Path

from support import load, run

ENTRY = re.compile(r" <(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
ATTRIBUTE = re.compile(r"\s+<[0-9a-f]+>\s+DW_AT_(\w+)\s*: (?:\(indirect [^)]*\): )?(.*)")
RECORDS = ("structure_type", "union_type", "class_type")
SEEN_THROUGH = ("member", "typedef", "array_type", "const_type", "volatile_type", "atomic_type")
ENCODINGS = {2: "bool", 3: "float", 4: "float", 5: "signed", 6: "signed", 7: "unsigned", 8: "unsigned",
             13: "signed fixed", 14: "unsigned fixed", 16: "unsigned"}
STORED_ENCODINGS = {"signed-char": "signed", "unsigned-char": "unsigned", "x87": "float", "opaque": None}
ENUM = "(enum)"


def read_entries(text):
    entries, parents, entry = {}, {}, {}
    for line in text.splitlines():
        if found := ATTRIBUTE.match(line):
            entry[found[1]] = found[2].strip()
        elif found := ENTRY.match(line):
            entry = entries[int(found[2], 16)] = parents[int(found[1])] = {"tag": found[3], "children": []}
            if int(found[1]):
                parents[int(found[1]) - 1]["children"].append(entry)
    return entries


def number(entry, name):
    return int(entry.get(name, "0").split()[0], 0)


def type_of(entry, entries):
    return entries[int(entry["type"].split(">")[0].strip("<"), 16)] if "type" in entry else {"tag": "void"}


def dwarf_encoding(entry, entries):
    """How the member, or each of its elements, reads: "signed", "unsigned", "bool", "float", or None for what is no number."""
    while entry["tag"] in SEEN_THROUGH:
        entry = type_of(entry, entries)
    if entry["tag"] == "enumeration_type":
        return "enum"
    return ENCODINGS.get(number(entry, "encoding")) if entry["tag"] == "base_type" else None


def dwarf_enum(entry):
    """DWARF does not say whether a constant is signed, so only the enum's own bits count."""
    size = number(entry, "byte_size")
    return size, tuple((item["name"], number(item, "const_value") % 256 ** size) for item in entry["children"])


def dwarf_members(record, entries, big_endian, base=0):
    for member in record["children"]:
        if member["tag"] != "member" or "declaration" in member or "artificial" in member:
            continue
        offset = base + 8 * number(member, "data_member_location") + number(member, "data_bit_offset")
        width = number(member, "bit_size")
        if "bit_offset" in member:
            from_top = number(member, "bit_offset")
            offset += from_top if big_endian else 8 * number(member, "byte_size") - from_top - width
        if record["tag"] == "union_type":  # GCC's DWARF 4 misplaces an under-aligned bit-field there
            offset = base
        offset %= 1 << 32  # readelf prints negative parts unsigned
        if "name" in member:
            yield member["name"], offset, width, dwarf_encoding(member, entries)
        elif not width:
            inner = type_of(member, entries)
            while inner["tag"] not in RECORDS:
                inner = type_of(inner, entries)
            yield from dwarf_members(inner, entries, big_endian, offset)


def own_files(text, folder, system, own):
    """The numbers of the line table's files that are in `own`, or else that are not in the compiler's own folders."""
    folders, _, files = text.partition("The File Name Table")
    table = dict(re.findall(r"^  (\d+)\t(.*)$", folders, re.M))
    paths = {index: os.path.realpath(Path(folder, table.get(where, "."), name))
             for index, where, name in re.findall(r"^  (\d+)\t(\d+)\t\d+\t\d+\t(.*)$", files, re.M)}
    return {index for index, path in paths.items() if (path in own if own else not path.startswith(system))}


def compiled_layouts(words, folder=".", system=("/usr/lib", "/usr/include"), own=()):
    """Maps each record's (name, size, members) and each enum's (ENUM, size, enumerators) to whether the database must hold it."""
    with tempfile.TemporaryDirectory() as scratch:
        unit = Path(scratch, "unit.o")
        clang = "clang" in Path(words[0]).name
        run(*words, "-w", "-c", "-gdwarf-4", "-fno-lto", "-fno-eliminate-unused-debug-types",
            "-fstandalone-debug" if clang else "-femit-class-debug-always", "-o", unit, cwd=folder)
        entries = read_entries(run("readelf", "--debug-dump=info", unit).out)
        own = own_files(run("readelf", "--debug-dump=rawline", unit).out, folder, system, own)
        big_endian = unit.read_bytes()[5] == 2
    for entry in entries.values():
        if entry["tag"] == "typedef" and type_of(entry, entries)["tag"] in RECORDS:
            type_of(entry, entries).setdefault("name", entry["name"])
    defined = [entry for entry in entries.values() if "byte_size" in entry]
    layouts = {(entry["name"], number(entry, "byte_size"), tuple(dwarf_members(entry, entries, big_endian))): entry.get("decl_file") in own
               for entry in defined if entry["tag"] in RECORDS and "name" in entry}
    return layouts | {(ENUM, *dwarf_enum(entry)): entry.get("decl_file") in own for entry in defined if entry["tag"] == "enumeration_type"}


def stored_encoding(field):
    while field.find("array") is not None:
        field = field.find("array")
    encoding = field.get("encoding")
    if field.get("fractionBits"):
        return encoding + " fixed"
    if field.get("base") == "long double":  # the m68k's is stored as opaque bytes
        return "float"
    return "enum" if encoding and field.get("ref") else STORED_ENCODINGS.get(encoding, encoding)


def stored_enum(enum):
    size = int(enum.get("size"))
    return ENUM, size, tuple((item.get("name"), int(item.get("value")) % 256 ** size) for item in enum.findall("item"))


def stored_members(record, by_id, base=0):
    for field in record.findall("field"):
        offset, bitfield = base + int(field.get("offset")), field.find("bitfield")
        if field.get("name"):
            yield field.get("name"), offset, 0 if bitfield is None else int(bitfield.get("width")), stored_encoding(field)
        elif bitfield is None:
            yield from stored_members(by_id[field.get("ref")], by_id, offset)


def stored_layouts(path):
    db = load(path)
    records = db.findall("structs/*[@size]")
    by_id = {each.get("id"): each for each in records}
    enums = {stored_enum(each): each.get("uncertain") for each in db.findall("enums/*[@size]")}
    return enums | {(plain_name(each.get("name")), int(each.get("size")), tuple(stored_members(each, by_id))): each.get("uncertain")
                    for each in records if each.get("name")}


def plain_name(name):
    return re.sub("<.*>", "", name).rpartition("::")[2]


def label(layout):
    """A record goes by its name, and an enum by its enumerators' names."""
    name, _, parts = layout
    return tuple(item for item, _ in parts) if name == ENUM else name


def compare(path, compiled, may_doubt=False):
    """Asserts that the database has each of the project's records and enums exactly. Returns the number of records."""
    stored = stored_layouts(path)
    doubted = {label(layout) for layout, doubt in stored.items() if doubt}
    assert may_doubt or not doubted
    wanted = [(plain_name(name), size, members) for (name, size, members), own in compiled.items() if own and "__va_list" not in name
              and "__pfn" not in [member[0] for member in members]]
    wrong = [layout for layout in wanted if layout not in stored and label(layout) not in doubted]
    assert not wrong, f"{len(wrong)} differ: {wrong[0]} is stored as {[each for each in stored if each[0] == wrong[0][0]]}"
    return sum(layout[0] != ENUM for layout in wanted)


def tree_layouts(commands_path, **options):
    layouts = {}
    for entry in json.loads(Path(commands_path).read_text()):
        words = [word for word in entry.get("arguments") or shlex.split(entry["command"])
                 if not word.startswith(("-Wa,", "-Wp,-M", "-MMD", "-MP", "-g"))]
        for flag in ("-o", "-MF"):
            if flag in words:
                del words[words.index(flag):words.index(flag) + 2]
        if not entry["file"].endswith((".s", ".S")):
            for layout, own in compiled_layouts(words, entry["directory"], **options).items():
                layouts[layout] = layouts.get(layout, False) or own
    return layouts
