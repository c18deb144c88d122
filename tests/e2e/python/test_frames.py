"""Streams, as frames and as tables."""
import gzip
import io
import os
import resource
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pandas
import pytest
import serial
from captures import pcap, udp
from links import CONFIG, configure, fix, frame, free_port, note
from package import structdb
from support import BUILD, M4, R4_BIG, SANITIZED, compiled_bytes, decode, run, scan, write

UNCHECKED = CONFIG.replace("    checksum: {kind: fletcher8, from: 2}\n", "")


def test_sources_and_counts():
    configure(CONFIG + "    gaps: allowed\n")
    db = structdb.open("db.xml")
    data = (fix(1) + b"noise" + fix(2)[:-1] + b"\0" + frame(9, b"?") + note(b"hi")) * 2000
    expected = decode("link", data).records
    for source in (data, bytearray(data), write("a.bin", data), "a.bin", io.BytesIO(data), gzip.open(write("a.gz", gzip.compress(data)))):
        frames = db.frames("link", source)
        assert [{"type": each.type, "id": each.id, "header": each.header, "payload": each.payload} for each in frames] == expected
        assert frames.counts == structdb.Counts(frames=4000, bad_checksums=2000, unknown_ids=2000, skipped_bytes=2000 * 21)
    first, second = db.frames("link", note(b"hi") + fix(3))
    assert (second.offset, db.encode("link", first), db.encode("link", {"type": "note", "payload": {"level": 1}})) == (11, note(b"hi"), note(b""))


def test_damage_is_a_warning_or_an_error():
    configure()
    db = structdb.open("db.xml")
    data = fix(1) + fix(2)[:-1] + b"\0" + fix(3)
    with pytest.warns(RuntimeWarning, match="first is at byte offset 16"):
        assert list(db.tables("link", data)["fix"]["speed"]) == [1, 3]
    with pytest.raises(structdb.Error, match="checksum"):
        list(db.frames("link", data, strict=True))
    with open("db.xml") as text, pytest.raises(structdb.Error, match="'rb'"):
        db.frames("link", text)


@pytest.mark.parametrize("config, cut", [(CONFIG, None), (UNCHECKED, -2)])
def test_each_frame_of_a_live_source_comes_at_once(config, cut):
    configure(config)
    db = structdb.open("db.xml")
    ours, theirs = socket.socketpair()
    ours.settimeout(60)
    master, device = os.openpty()
    port, loop = serial.Serial(os.ttyname(device), timeout=0.01), serial.serial_for_url("loop://", timeout=0.01)
    for source, send in [(ours.makefile("rb"), theirs.send), (port, lambda data: os.write(master, data)), (loop, loop.write)]:
        frames = db.frames("link", source)
        for speed in range(3):
            threading.Timer(0.1, send, [fix(speed)[:cut]]).start()
            assert next(frames).payload["speed"] == speed
    theirs.close()
    assert list(db.frames("link", ours.makefile("rb"))) == []


def test_a_socket_that_does_not_block_or_times_out():
    configure()
    db = structdb.open("db.xml")
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    theirs.send(fix(1))
    threading.Timer(0.3, lambda: (theirs.send(fix(2)), theirs.close())).start()
    assert [each.payload["speed"] for each in db.frames("link", ours.makefile("rb"))] == [1, 2]
    ours, theirs = socket.socketpair()
    ours.settimeout(0.01)
    frames = db.frames("link", ours.makefile("rb", 0))
    with pytest.raises(structdb.Error, match="timed out"):
        next(frames)
    ours.close()


def test_a_frame_can_be_changed_and_sent_on():
    configure()
    db = structdb.open("db.xml")
    (received,) = db.frames("link", fix(1))
    received.payload["speed"] = numpy.uint16(9)
    assert db.encode("link", received) == fix(9)


def test_memory_is_constant():
    configure()
    db = structdb.open("db.xml")
    piece = note(b"x" * 1000) * 60

    class Source:
        left = 0

        def read(self, _):
            self.left -= 1
            return piece if self.left >= 0 else b""

    peaks = []
    for Source.left in (6000, 3000):  # the first fills a sanitizer's quarantine
        assert sum(1 for _ in db.frames("link", Source())) == Source.left * 60
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    assert peaks[1] - peaks[0] < 40 << 10


def test_threads_and_a_source_that_calls_back():
    configure()
    db = structdb.open("db.xml")
    data = b"".join(fix(speed) for speed in range(20000))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: int(db.tables("link", data)["fix"]["speed"].sum()), range(8))) == {sum(range(20000))}

    class Source:
        def read(self, _):
            return next(frames)

    frames = db.frames("link", Source())
    with pytest.raises(structdb.Error, match="being read already"):
        next(frames)


SAMPLE = """#include <stdint.h>
struct head { uint8_t sync, id, length, sequence; };
/* structdb: id=1 */
struct sample { int64_t time; uint8_t on : 1; int8_t trim : 5; _Bool ok; uint16_t duty; /* structdb: scale=0.1 */ float amps[2]; char name[4];
  uint8_t kind, count; union { /* structdb: select=kind */ int16_t a; /* structdb: case=0 */ uint16_t b; /* structdb: case=1 */ };
  int16_t more[2]; /* structdb: count=count */ };
"""


@pytest.mark.parametrize("cc", [M4, R4_BIG])
def test_tables_hold_the_compilers_values(cc):
    configure("protocols:\n  link: {header: head, sync: {sync: 7}, id: id, length: length}\n", SAMPLE, cc)
    payloads = compiled_bytes(SAMPLE + 'struct sample x = {-1LL << 60, 1, -9, 1, 125, {0.1f, 2}, "\\xc3\\xa9\\xff", 0, 1, {-5}, {6, 7}},'
                              'y = {3, 0, 15, 0, 3, {3, 4}, "four", 1, 2, {.b = 65535}, {8, 9}};', cc, "x", "y")
    data = b"".join(bytes([7, 1, len(payload), 40 + i]) + payload for i, payload in enumerate(payloads))
    db = structdb.open("db.xml")
    tables = db.tables("link", data)
    rows, nan = tables["sample"], float("nan")
    expected = {"header.sequence": ("u1", [40, 41]), "time": ("i8", [-1 << 60, 3]), "on": ("u1", [1, 0]), "trim": ("i1", [-9, 15]), "ok": ("?", [1, 0]),
                "duty": ("f8", [12.5, 0.3]), "amps[0]": ("f4", [0.1, 3]), "name": ("U4", ["éÿ", "four"]), "a": ("f8", [-5, nan]),
                "b": ("f8", [nan, 65535]), "more[1]": ("f8", [nan, 9])}
    for name, (kind, values) in expected.items():
        assert rows.dtype[name] == numpy.dtype(kind)
        numpy.testing.assert_array_equal(rows[name], numpy.array(values, kind))
    assert (list(tables), tables.counts.frames, list(pandas.DataFrame(rows)["duty"])) == (["sample"], 2, [12.5, 0.3])
    assert list(db.tables("sample", b"".join(payloads), raw=True)["sample"]["duty"]) == [125, 3]
    Path("plain.bin").write_bytes(b"".join(payloads) * 3)
    at_once, fed = db.tables("sample", "plain.bin"), db.tables("sample", io.BytesIO(b"".join(payloads) * 3))
    assert at_once["sample"].tobytes() == fed["sample"].tobytes() and at_once.counts == fed.counts == (6, 0, 0, 0)
    with pytest.raises(structdb.Error, match="short"):
        db.tables("sample", b"".join(payloads)[:-1])


def test_open_text_is_one_column():
    configure()
    tables = structdb.open("db.xml").tables("link", note(b"a") + fix(1) + note(b"longer"), only="note")
    assert (list(tables), list(tables["note"]["words"])) == (["note"], ["a", "longer"])


LISTS = """#include <stdint.h>
struct head { uint8_t sync, id; uint16_t length; };
struct __attribute__((packed)) burst { int64_t when; /* structdb: none=-1 */
  struct { uint8_t id, level; } seen[]; }; /* structdb: id=1 */
"""
LISTS_LINK = "protocols:\n  link: {header: head, sync: {sync: 7}, id: id, length: length}\n"


def burst(when, data):
    return b"\7\1" + (8 + len(data)).to_bytes(2, "little") + when.to_bytes(8, "little", signed=True) + data


def test_a_list_is_a_table_and_a_missing_number_is_nan():
    configure(LISTS_LINK, LISTS)
    tables = structdb.open("db.xml").tables("link", burst(2 ** 62 + 1, b"\1\2" * 30000) + burst(-1, b"") * 400 + burst(5, b"\3\4"))
    frames, seen = tables["burst"], tables["burst.seen"]
    assert int(frames["when"][0]) == 2 ** 62 + 1 and numpy.isnan(frames["when"][1])
    assert seen.dtype.names == ("frame", "index", "id", "level") and seen[-2:].tolist() == [(0, 29999, 1, 2), (401, 0, 3, 4)]
    assert frames.nbytes + seen.nbytes < 10 ** 6


@pytest.mark.parametrize("room", ["[4]", "[]"])
def test_a_table_keeps_the_nuls_that_end_a_counted_text(room):
    scan(f"struct label {{ unsigned char size; char text{room}; /* structdb: count=size */\n}};")
    texts = ["ab\0\0", "a\0b", "\0", ""]
    data = b"".join(bytes([len(text)]) + text.encode().ljust(4 if room == "[4]" else 0, b"\0") for text in texts)
    db = structdb.open("db.xml")
    assert [frame.payload["text"] for frame in db.frames("label", data)] == texts
    assert list(db.tables("label", data)["label"]["text"]) == texts
    assert db.tables("label", b"\4a\0bc")["label"].dtype["text"] == numpy.dtype("U4")


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's own address space is beyond any limit")
def test_running_out_of_memory_is_an_error():
    configure(LISTS_LINK, LISTS)
    write("frame.bin", burst(1, bytes(60000)))
    done = run(sys.executable, "-c", f"""
import itertools, resource, sys
sys.path.insert(0, "{BUILD}/python")
import numpy, structdb
db, frame = structdb.open("db.xml"), open("frame.bin", "rb").read()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2 ** 27, used + 2 ** 27))
try:
    db.tables("link", itertools.repeat(frame, 10000))
except (MemoryError, structdb.Error):
    print("refused")""")
    assert done.out == "refused\n"


def test_a_capture_by_path_bytes_or_file():
    configure()
    db = structdb.open("db.xml")
    data = pcap([udp(fix(1)), udp(fix(2)), udp(fix(3), ("10.0.0.7", 7), ("10.0.0.1", 8))])
    for source in (write("in.pcap", data), data, open("in.pcap", "rb")):
        assert [(each.time, each.channel) for each in db.frames("link", source, port=5760)] == [
            (1700000000.0, "10.0.0.2:5760"), (1700000000.001, "10.0.0.2:5760")]
    assert list(db.tables("link", data, port=8, time=True)["fix"][["time", "speed"]][0]) == [1700000000.002, 3]
    with pytest.raises(structdb.Error, match="several ports"):
        list(db.frames("link", data))
    (plain,) = db.frames("link", fix(1))
    assert (plain.time, plain.channel, len(plain)) == (None, None, 5)


def test_packets_from_an_iterable_or_from_text():
    configure()
    db = structdb.open("db.xml")
    for source, options in [(iter([b"\1ab", bytearray(b"\2"), b"\3c"]), {}), (b"016162\n02\n0363", {"hex": True, "packets": True})]:
        assert [each.payload["words"] for each in db.frames("note", source, **options)] == ["ab", "", "c"]


@pytest.mark.parametrize("form", ["address", "socket", "file"])
def test_datagrams(form):
    configure()
    place = ("127.0.0.1", free_port(socket.SOCK_DGRAM))
    with socket.socket(type=socket.SOCK_DGRAM) as listener, socket.socket(type=socket.SOCK_DGRAM) as sender:
        if form != "address":
            listener.bind(place)
        source = {"address": f"udp://127.0.0.1:{place[1]}", "socket": listener, "file": listener.makefile("rb")}[form]
        frames = structdb.open("db.xml").frames("link", source)
        for datagram in (fix(1), b"", fix(2)):
            sender.sendto(datagram, place)
        first, second = next(frames), next(frames)
        frames.close()
        assert (second.payload["speed"], first.channel) == (2, f"127.0.0.1:{sender.getsockname()[1]}") and 0 < first.time <= second.time
