"""What `diff` calls compatible decodes to the values that the old database showed."""
import json
import random
import re
import struct
from pathlib import Path

import mutations
import pytest
from links import configure
from support import decode, structdb

COUNT = 2500
HEADER = "#include <stdint.h>\nstruct frame { uint16_t sync, id, serial, length; };\n"
CONFIG = "protocols:\n  link: {header: frame, sync: {sync: 0xa55a}, id: id, length: length, long: cut, checksum: {kind: sum8}}\n"


def make_stream(generator):
    """Most bytes are small, so that counts fit, and selectors and enums have a meaning."""
    frames = []
    for number in range(COUNT):
        for serial in range(6):
            payload = bytes(generator.randrange(5 if serial < 4 or i < 3 else 256) for i in range(112))
            body = struct.pack("<4H", 0xA55A, number, serial, len(payload)) + payload
            frames.append(body + bytes([sum(body) % 256]))
    return b"".join(frames)


def shown(messages, stream, name):
    configure(CONFIG, HEADER + "".join(each.text() for each in messages))
    records = decode("link", stream, status=None).records
    Path("db.xml").rename(name)
    return {(each["id"], each["header"]["serial"]): each["payload"] for each in records}


def keeps(old, new, numbers):
    """`numbers` has the new enumerators' values: a number that gains a name is still shown."""
    if isinstance(old, dict) and isinstance(new, dict):
        new = {name.replace("_renamed", ""): value for name, value in new.items()}
        is_unselected_union = len(old) > 1 and all(re.fullmatch(r"m\dr\d", name) for name in old)
        wanted = [name for name in old if not name.startswith("reserved") and (name in new or not is_unselected_union)]
        return all(name in new and keeps(old[name], new[name], numbers) for name in wanted)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(keeps(a, b, numbers) for a, b in zip(old, new))
    if isinstance(new, str) and not isinstance(old, str):
        return old == numbers.get(new)
    return old == (new.replace("_renamed", "") if isinstance(new, str) else new) or str(old).endswith("_COUNT")


@pytest.mark.parametrize("seed", range(4))
def test_compatible_keeps_every_value(seed):
    old, new = mutations.pairs(seed, COUNT)
    stream = make_stream(random.Random(seed))
    before, after = shown(old, stream, "old.xml"), shown(new, stream, "new.xml")
    changes = json.loads(structdb("diff", "old.xml", "new.xml", "--messages", "-f", "json", status=1).out)["changes"]
    failed = {int(re.search(r"\d+", change["type"])[0]) for change in changes if change["class"] != "compatible"}
    assert COUNT // 4 < len(failed) < COUNT * 3 // 4
    compared = [key for key in before if key[0] not in failed]
    assert len(compared) > 4 * (COUNT - len(failed))
    for key in compared:
        number = key[0]
        numbers = {name: value for items in new[number].enums.values() for value, name in enumerate(items)}
        assert keeps(before[key], after.get(key), numbers), f"{old[number].text()}\n{new[number].text()}\n{before[key]}\n{after.get(key)}"
