"""Payloads that are not `sizeof` bytes of a struct: hints for their values, lists as tables, and a real Modbus library."""
import csv
import json
import os
import pty
import select
import subprocess
import tty
from pathlib import Path

import pytest
from crccheck.crc import Crc16Modbus, Crc32
from links import configure
from support import M4, R4_BIG, compiled_bytes, decode, encode, run, scan, structdb, write


def struct_of(members, before=""):
    return f"#include <stdint.h>\n{before}\nstruct s {{\n{members}\n}};\n"


@pytest.mark.parametrize("before, members, data, value", [
    ("", "uint8_t size;\nuint16_t v[]; /* structdb: count=(size/2) */", b"\4\0\1\0\2\0", {"size": 4, "v": [1, 2]}),
    ("#define HEAD 1", "uint8_t size;\nuint8_t v[]; /* structdb: bytes=(size - HEAD) */", b"\3\1\2", {"size": 3, "v": [1, 2]}),
    ("", "uint8_t v[2][3]; /* structdb: as=le-signed */", b"\xfe\xff\xff\xff\xff\x7f", {"v": [-2, 0x7FFFFF]}),
    ("", "float v[2]; /* structdb: none=-1 */", b"\0\0\x80\xbf\0\0\x80\x3f", {"v": [None, 1]}),
    ("", "int8_t v[2]; /* structdb: none=-1 */", b"\xf9\xff", {"v": [-7, None]}),
    ("", "uint8_t v; /* structdb: none=-1 scale=2 */", b"\xff", {"v": None}),
    ("#define E_A 1\n#define E_B (E_A << 2)\n#define E_F(x) 2", "uint8_t v[3]; /* structdb: enum=E_* */", b"\1\4\2", {"v": ["E_A", "E_B", 2]}),
    ("typedef int16_t tenths; /* structdb: scale=0.1 none=-32768 */", "tenths a, b[1];\ntenths c; /* structdb: scale=2 */", b"\x0f\0\0\x80\1\0",
     {"a": 1.5, "b": [None], "c": 2}),
])
def test_hints_decode_and_encode(before, members, data, value):
    assert scan(struct_of(members, before)).db.get("version") == "3"
    assert decode("s", data).records == [value]
    assert encode("s", value).stdout == data


def test_a_count_that_is_left_out_is_worked_out():
    scan(struct_of("uint8_t size;\nuint16_t v[]; /* structdb: bytes=(size - 1) */"))
    assert encode("s", {"v": [1, 2]}).stdout == b"\5\0\1\0\2\0"
    assert "do not end there" in decode("s", b"\4\0\1\0\2\0", status=2).err


@pytest.mark.parametrize("cc, order", [(M4, "little"), (R4_BIG, "big")])
def test_a_stored_checksum(cc, order):
    scan(struct_of("uint8_t a[4];\nuint32_t crc; /* structdb: checksum=crc-32/iso-hdlc */", ""), cc)
    data = b"\1\2\3\4" + Crc32.calc(b"\1\2\3\4").to_bytes(4, order)
    assert encode("s", {"a": [1, 2, 3, 4]}).stdout == data
    done = decode("s", b"\0" + data[1:] + data, status=2)
    assert [each["a"] for each in done.records] == [[1, 2, 3, 4]] and "crc" in done.err


@pytest.mark.parametrize("cc", [M4, R4_BIG])
@pytest.mark.parametrize("kind, stored", [("internet", b"\xfb\xf9"), ("fletcher8", b"\x0a\x14")])
def test_a_checksum_that_is_a_pair_of_bytes(cc, kind, stored):
    scan(struct_of(f"uint8_t a[4];\nuint16_t sum; /* structdb: checksum={kind} */"), cc)
    assert encode("s", {"a": [1, 2, 3, 4]}).stdout == b"\1\2\3\4" + stored


def test_null_and_empty_input_write_nothing():
    scan(struct_of("uint8_t a;"))
    write("kept.bin", b"old")
    assert "null" in encode("s", {"a": None}, status=2).err
    encode("s", options=["-o", "kept.bin"], status=2)
    assert Path("kept.bin").read_bytes() == b"old"


@pytest.mark.parametrize("hint, words", [("none=300", "no value that it can hold"), ("enum=NO_*", "matches no macro"), ("checksum=crc-99", "no kind"),
                                         ("checksum=crc-16/modbus", "wide enough"), ("bytes=a", "needs an array")])
def test_a_hint_that_cannot_hold(hint, words):
    assert words in scan(struct_of(f"uint8_t a;\nuint8_t b; /* structdb: {hint} */")).err


def test_mavlink_is_little_endian_and_unpadded_on_any_target():
    source = ("#include <stdint.h>\n#define MAVLINK_MSG_ID_BEAT 0\n#define MAVLINK_MSG_ID_BEAT_CRC 50\n#define MAVLINK_MSG_ID_BEAT_MIN_LEN 5\n"
              "#define MAVLINK_MSG_ID_BEAT_LEN 5\ntypedef struct { uint32_t mode; uint8_t kind; } mavlink_beat_t;")
    frames = []
    for cc in (M4, R4_BIG):
        configure("use: [mavlink]", source, cc)
        frames.append(encode("mavlink2", {"type": "mavlink_beat_t", "payload": {"mode": 0x01020304, "kind": 9}}).stdout)
        assert decode("mavlink2", frames[0]).records[0]["payload"] == {"mode": 0x01020304, "kind": 9}
    assert frames[0] == frames[1] and frames[0][1] == 5 and frames[0][10:15] == b"\4\3\2\1\x09"
    assert "   5  mavlink_beat_t" in structdb("show", "db.xml", "mavlink2").out


SKY = """declare: |
  struct satellite { uint8_t id; uint16_t signal; };
  struct sky { uint8_t used; struct satellite seen[8]; uint8_t fix; };
  struct head { uint8_t start, length; };
hints: {sky.seen: count=used}
protocols:
  p: {header: head, sync: {start: 0xaa}, length: length, wire: le, messages: [{type: sky}]}
"""


def test_a_macro_with_two_values_is_no_constant():
    for number in (1, 2):
        write(f"unit{number}.c", f"#define ERR_A {number}\nstruct fault {{ char code; /* structdb: enum=ERR_* */\n}};\nstruct plain {{ char x; }};")
    structdb("scan", "--cc", M4, "unit1.c", "unit2.c", "-o", "db.xml")
    assert "ERR_A" in decode("plain", b"\1\2", "--where", "x == ERR_A", status=2).err


@pytest.mark.parametrize("cc", [M4, R4_BIG])
def test_each_element_of_a_list_prints_its_own_values(cc):
    source = """struct item { signed char low : 4; unsigned char high : 4; short level; /* structdb: none=-1 */
  float gain; char tag[2]; struct { char on; } pins[2]; };
struct list { char n; struct item items[3]; /* structdb: count=n */
  char m; struct { char only; } short_items[2]; /* structdb: count=m */
};
struct list sample = {2, {{-3, 9, -1, 0.5f, "a", {{1}, {2}}}, {7, 0, 300, -2.25f, "bc", {{3}, {4}}}}, 2, {{5}, {6}}};"""
    scan(source, cc)
    (data,) = compiled_bytes(source, cc, "sample")
    assert decode("list", data).records == [{
        "n": 2, "items": [{"low": -3, "high": 9, "level": None, "gain": 0.5, "tag": "a", "pins": [{"on": 1}, {"on": 2}]},
                          {"low": 7, "high": 0, "level": 300, "gain": -2.25, "tag": "bc", "pins": [{"on": 3}, {"on": 4}]}],
        "m": 2, "short_items": [{"only": 5}, {"only": 6}]}]


def test_a_list_has_a_table_of_its_own():
    configure(SKY, "")
    structdb("decode", "db.xml", "p", "--hex", "--split", "out", stdin="aa 08 02 07 30 00 09 31 01 03  aa 02 00 01  aa 05 01 04 02 00 02")
    rows = {path.name: list(csv.DictReader(path.open())) for path in Path("out").iterdir()}
    assert [(row["frame"], row["fix"]) for row in rows["sky.csv"]] == [("0", "3"), ("1", "1"), ("2", "2")]
    assert [list(row.values()) for row in rows["sky.seen.csv"]] == [["0", "0", "7", "48"], ["0", "1", "9", "305"], ["2", "0", "4", "2"]]
    assert "under 'wire'" in structdb("export", "wireshark", "db.xml", "p", status=2).err


def test_a_member_does_not_take_the_title_of_an_outer_lists_index():
    configure("", """struct inner { struct { char index; } a; };
struct outer { char k; struct inner b[]; /* structdb: count=k */
};
struct top { char n; struct outer a[]; /* structdb: count=n */
};""")
    structdb("decode", "db.xml", "top", "--hex", "--split", "out", stdin="01 01 07")
    assert Path("out/top.a.b.csv").read_text().splitlines() == ["frame,a.index,index,payload.a.index", "0,0,0,7"]


def test_a_member_named_payload_keeps_its_own_column():
    configure("", """struct item { char index; struct { char index; } payload; };
struct top { char time; struct { char time; } payload; char n; struct item items[]; /* structdb: count=n */
};""")
    structdb("decode", "db.xml", "top", "--hex", "--time", "--split", "out", stdin="05 06 01 07 08")
    (row,), (item,) = (csv.DictReader(Path(f"out/{name}.csv").open()) for name in ("top", "top.items"))
    assert (row["payload.time"], row["payload.payload.time"]) == ("5", "6")
    assert (item["index"], item["payload.index"], item["payload.payload.index"]) == ("0", "7", "8")


MODBUS = """declare: |
  struct head { uint8_t unit, function; };
  struct read_request { uint16_t first, count; };
  struct read_reply { uint8_t size; uint16_t registers[125]; };
  struct write_request { uint16_t first, count; uint8_t size; uint16_t registers[123]; };
  struct refusal { uint8_t code; };
hints: {read_reply.registers: bytes=size, write_request.registers: count=count}
protocols:
  requests:
    header: head
    id: function
    wire: be
    checksum: {kind: crc-16/modbus, order: le}
    messages: [{type: read_request, id: 3}, {type: write_request, id: 16}]
  replies:
    header: head
    id: function
    wire: be
    checksum: {kind: crc-16/modbus, order: le}
    messages: [{type: read_reply, id: 3}, {type: read_request, id: 16}, {type: refusal, id: 0x83}]
"""
PEER = """#include <modbus/modbus.h>
int main(int count, char **words) {
  modbus_t *bus = modbus_new_rtu(words[1], 115200, 'N', 8, 1);
  uint16_t values[3] = {1, 0x1234, 65535};
  uint8_t request[MODBUS_RTU_MAX_ADU_LENGTH];
  modbus_mapping_t *map = modbus_mapping_new(0, 0, 10, 0);
  if (modbus_set_slave(bus, 17) || modbus_set_response_timeout(bus, 60, 0) || modbus_connect(bus))
    return 1;
  for (int i = 0; count > 2 && i < 3; i++)
    modbus_reply(bus, request, modbus_receive(bus, request), map);
  return count == 2 && (modbus_write_registers(bus, 2, 3, values) != 3 || modbus_read_registers(bus, 1, 3, values) != 3 ||
                        modbus_read_registers(bus, 9, 3, values) != -1);
}
"""


def test_an_exchange_of_libmodbus():
    configure(MODBUS, "")
    write("peer.c", PEER)
    run("gcc peer.c -o peer -lmodbus")
    lines = [pty.openpty(), pty.openpty()]
    for _, device in lines:
        tty.setraw(device)
    client, server = (subprocess.Popen(["./peer", os.ttyname(device), *words]) for (_, device), words in zip(lines, ([], ["serve"])))
    ends = [end for end, _ in lines]
    heard = dict.fromkeys(ends, b"")
    while client.poll() is None:
        for end in select.select(ends, [], [], 0.05)[0]:
            data = os.read(end, 256)
            heard[end] += data
            os.write(ends[1 - ends.index(end)], data)
    assert (client.returncode, server.wait(60)) == (0, 0)

    requests, replies = (decode(name, heard[end]) for name, end in zip(("requests", "replies"), ends))
    assert [each["payload"] for each in requests.records] == [
        {"first": 2, "count": 3, "size": 6, "registers": [1, 0x1234, 65535]}, {"first": 1, "count": 3}, {"first": 9, "count": 3}]
    assert [each["payload"] for each in replies.records] == [{"first": 2, "count": 3}, {"size": 6, "registers": [0, 1, 0x1234]}, {"code": 2}]
    assert structdb("encode", "db.xml", "replies", stdin=replies.out).stdout == heard[ends[1]]
    made = structdb("encode", "db.xml", "replies", stdin=json.dumps({"type": "read_reply", "payload": {"registers": [5]}})).stdout
    assert made[:-2] == b"\0\3\2\0\5" and Crc16Modbus.calc(made) == 0
