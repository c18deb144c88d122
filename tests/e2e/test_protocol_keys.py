"""Framings, checksums and the other keys of a protocol, and the options that choose what is printed."""
import json
import os
import struct
import zlib

import pytest
from crccheck.crc import Crc8DvbS2
from links import CONFIG, configure, fix, frame, note, speeds
from support import decode, encode, structdb, write

TYPES = """#include <stdint.h>
struct head { uint8_t start, id, length; };
struct level { uint16_t value; }; // structdb: id=5
"""
LEVEL = {"type": "level", "payload": {"value": 0xFE7E}}
BODY = b"\xaa\5\2\x7e\xfe"


def link(keys, base="header: head, sync: {start: 0xaa}, id: id, length: length", **options):
    return configure(f"protocols: {{p: {{{base}, {keys}}}}}", TYPES, **options)


def values(done):
    return [each["payload"]["value"] for each in done.records]


def internet(data):
    return (~(sum(struct.unpack(f">{(len(data) + 1) // 2}H", data + bytes(len(data) % 2))) % 0xFFFF) & 0xFFFF).to_bytes(2, "big")


def fletcher16(data):
    return struct.pack("<BB", sum(data) % 255, sum(byte * (len(data) - i) for i, byte in enumerate(data)) % 255)


@pytest.mark.parametrize("keys, sent", [
    ("checksum: {kind: sum16}", BODY + struct.pack("<H", sum(BODY))),
    ("checksum: {kind: sum32, order: be, final: invert}", BODY + struct.pack(">i", ~sum(BODY))),
    ("checksum: {kind: sum8, final: negate, from: 1}", BODY + bytes([-sum(BODY[1:]) % 256])),
    ("checksum: {kind: fletcher16}", BODY + fletcher16(BODY)),
    ("checksum: {kind: adler32, order: be}", BODY + struct.pack(">I", zlib.adler32(BODY))),
    ("checksum: {kind: internet, order: be}", BODY + internet(BODY)),
    ("end: [0x0d, 0x0a]", BODY + b"\r\n"),
    ("end: 0x55, checksum: {kind: sum8}", BODY + bytes([sum(BODY) % 256, 0x55])),
    ("framing: hdlc, checksum: {kind: sum8}", b"\x7e\xaa\5\2\x7d\x5e\xfe\x2d\x7e"),
    ("framing: {flag: 0xfe, escape: 0x1b, xor: 0x40}, checksum: {kind: sum8}", b"\xfe\xaa\5\2\x7e\x1b\xbe\x2d\xfe"),
])
def test_each_key_reads_writes_and_refuses(keys, sent):
    assert link(keys).db.get("version") == "3"
    assert encode("p", LEVEL).stdout == sent
    assert values(decode("p", sent * 2)) == [0xFE7E] * 2
    broken = sent[:-2] + bytes([sent[-2] ^ 1]) + sent[-1:]
    assert values(decode("p", sent + broken + sent * 2, status=2)) == [0xFE7E] * 3
    os.rename("db.xml", "new.xml")
    link("gaps: allowed")
    structdb("diff", "db.xml", "new.xml", status=1)
    exported = structdb("export", "wireshark", "new.xml", "p", status=None)
    assert not exported.returncode or "does not support" in exported.err


def test_several_sync_values_require_defaults_and_counter():
    configure("""declare: "struct top { uint8_t start, node, count; };"
protocols:
  p: {header: top, sync: {start: [0xaa, 0xab]}, require: node < 9, defaults: {node: 3}, counter: count, messages: [{type: level}]}""", TYPES)
    assert encode("p", LEVEL, {**LEVEL, "header": {"start": 0xAB, "count": 255}}, LEVEL).stdout == bytes.fromhex("aa03007efe ab03ff7efe aa03007efe")
    done = decode("p", bytes.fromhex("aa03000100 aa09010200 ab03020300"), status=2)
    assert values(done) == [1, 3] and "node < 9" in done.err
    assert "node < 9" in encode("p", {**LEVEL, "header": {"node": 9}}, status=2).err


@pytest.mark.parametrize("keys, words", [
    ("messages: [{type: level, id: 0x105}]", "does not fit"), ("framing: zigzag", "cobs"), ("framing: cobbs", "did you mean 'cobs'"),
    ("checksum: {kind: crc-8/smbus, final: invert}", "final"), ("checksum: {kind: sum16, in: id}", "id"), ("counter: nothing", "nothing"),
    ("defaults: {id: 256}", "does not fit"), ("end: 256", "no byte"), ("carries: [q]", "cannot have an id"),
    ("messages: [{type: level, id: 5}, {name: poll, id: 5}]", "5"),
])
def test_mistakes_fail_the_scan(keys, words):
    error = link(keys, status=2).err
    assert words in error and ("did you mean" in error) == ("did you mean" in words)


def test_damage_says_what_would_have_been_right():
    configure()
    assert "0x" in decode("link", fix(1)[:-1] + b"\0", status=2).err
    configure(CONFIG, "#define START 0xb562\n#define FIX_ID 0x107\n#define NOTE_ID 1\ntypedef struct { char a; int latitude; } fix;"
              "struct note { char level, words[]; };")
    assert "packed" in decode("link", frame(0x107, bytes(5)), status=2).err


def test_unknown_ids_are_listed():
    configure()
    summary = decode("link", frame(0x999, b"ab") + frame(0x999, b"abcd") + fix(1)).err
    assert "2  unknown id 2457 (0x999), with 2 to 4 bytes" in summary


def test_a_none_value_is_no_number_and_no_time():
    configure("protocols:\n  link: {header: head, sync: {sync: 0xaa}, time: at, messages: [{type: probe}]}\n", """#include <stdint.h>
struct head { uint8_t sync; uint8_t at; /* structdb: none=255 */
};
struct probe { uint8_t celsius; /* structdb: none=255 */
};""")
    data = bytes.fromhex("aa 07 c8  aa ff 05  aa 09 ff")
    assert [each["time"] for each in decode("link", data, "--time").records] == [7, None, 9]
    for condition, values in [("celsius > 100", [200]), ("celsius != 5", [200]), ("header.at > 8", [None])]:
        assert [each["payload"]["celsius"] for each in decode("link", data, "--where", condition).records] == values


def test_only_where_and_header():
    configure()
    data = fix(1) + note(b"hi") + fix(2)
    assert [each["type"] for each in decode("link", data, "--only", "fix", "--only", "note").records] == ["fix", "note", "fix"]
    assert decode("link", data, "--only", "note", "--header").records[0]["header"]["group"] == 4
    assert decode("link", data, "--only", "note", "--fields", "header.group,level").records == [{"header.group": 4, "level": 1}]
    assert speeds(decode("link", data, "--where", "speed > 1 && latitude < 12.35")) == [2]
    assert [each["type"] for each in decode("link", data, "--where", "header.group == 4").records] == ["note"]
    assert "sped" in decode("link", data, "--where", "sped > 1", status=2).err


def test_erased_records_are_passed_over():
    configure()
    assert [each["speed"] for each in decode("fix", b"\xff" * 7 + b"\0" + b"\xff" * 16 + bytes(8) + b"\xff" * 3, "--erased", "0xff").records] == [65535, 0]
    assert speeds(decode("link", fix(1) + b"\xff" * 21 + fix(2) + b"\xff" * 99, "--erased", "255")) == [1, 2]


def test_split_leaves_no_earlier_table_and_no_two_columns_of_one_name():
    configure(source="#define START 0xb562\n#define FIX_ID 0x107\n#define NOTE_ID 0x402\nstruct note { char level, words[]; };"
              "typedef struct { int latitude; short time; struct { char group, pad; } header; } fix;")
    write("out/mine.csv", "kept")
    structdb("decode", "db.xml", "link", "--split", "out", stdin=note(b"hi"))
    structdb("decode", "db.xml", "link", "--split", "out", "--time", stdin=fix(1))
    assert sorted(os.listdir("out")) == ["fix.csv", "mine.csv"]
    titles = open("out/fix.csv").readline().strip().split(",")
    assert len(set(titles)) == len(titles) == 9


MSP2 = b"\0\5\0\2\0\x7e\xfe"
CRSF = b"\5\x7e\xfe"


@pytest.mark.parametrize("file, name, sent, payload", [
    ("ubx", "ubx", frame(5, b"\x7e\xfe"), 0xFE7E), ("msp", "msp1", b"$M<\2\5\x7e\xfe" + bytes([2 ^ 5 ^ 0x7E ^ 0xFE]), 0xFE7E),
    ("msp", "msp2", b"$X<" + MSP2 + bytes([Crc8DvbS2.calc(MSP2)]), 0xFE7E), ("crsf", "crsf", b"\xc8\4" + CRSF + bytes([Crc8DvbS2.calc(CRSF)]), 0x7EFE),
])
def test_ready_made_protocols(file, name, sent, payload):
    configure(f"use: [{file}]", TYPES)
    assert values(decode(name, sent)) == [payload]
    assert structdb("encode", "db.xml", name, stdin=json.dumps({"type": "level", "payload": {"value": payload}})).stdout == sent
