"""Damaged databases, files as people save them, and writes that fail."""
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from support import M4, REPO, decode, load, record, run, scan, structdb, write

VERSION1 = REPO / "tests/compat/v1"
GOOD = (VERSION1 / "database.xml").read_text()


def changed(old, new):
    assert re.search(old, GOOD)
    return re.sub(old, new, GOOD, count=1)


def nested(depth, width=1):
    def level(i):
        held = f'type="t" baseType="3" ref="u{i - 1}"' if i else 'type="char" baseType="0" encoding="unsigned"'
        fields = "".join(f'<field name="m{k}" {held} offset="0" size="8"/>' for k in range(width))
        return f'<union id="u{i}" size="1" align="1" fieldCount="{width}">{fields}</union>\n'

    return changed("</structs>", "".join(level(i) for i in reversed(range(depth))) + "</structs>")


DAMAGE = {
    "empty": ("", "not well-formed"),
    "cut short": (GOOD[:len(GOOD) // 2], "not well-formed"),
    "binary": ("\x7fELF\0\0", "not well-formed"),
    "other XML": ("<html/>", "not a StructDB database"),
    "newer": (changed('structdb version="1"', 'structdb version="4"'), "newer StructDB"),
    "dangling": (changed('ref="struct endpoint"', 'ref="struct gone"'), "'struct gone' names no type"),
    "holds itself": (changed('ref="struct endpoint"', 'ref="struct sample"'), "holds itself"),
    "outside": (changed('offset="288"', 'offset="9000"'), "lies outside"),
    "overflow": (changed('count="6"', 'count="18446744073709551615"'), "not a number from 0 to"),
    "product overflows": (changed(r'count="6"(.*) encoding="\S*" bits="8"', r'count="72057594037927936"\1 encoding="opaque" bits="4096"'), "overflows"),
    "too few bits": (changed('count="6"', 'count="7"'), "size given"),
    "negative": (changed('size="48" align', 'size="-48" align'), "not a number"),
    "wide bit-field": (changed('width="5"', 'width="9"'), "impossible width"),
    "lost field": (changed(r'<field name="serial".*', ""), "fieldCount"),
    "same id": (changed('id="struct note"', 'id="struct endpoint"'), "two types have the id"),
    "external entity": (changed("<structdb ", '<!DOCTYPE structdb [<!ENTITY x SYSTEM "secret">]><structdb a="&x;" '), "DOCTYPE"),
    "deep": (nested(20000), "limit of 1000 levels"),
    "merge conflict": (changed("<enums>", "<<<<<<< HEAD\n<enums>"), "not well-formed"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_database(name):
    text, words = DAMAGE[name]
    write("db.xml", text)
    for command in (["show", "db.xml"], ["decode", "db.xml", "sample"], ["merge", "db.xml"], ["diff", "db.xml", "db.xml"]):
        done = structdb(*command, status=2)
        assert re.fullmatch(r"structdb: error: db\.xml:\d+: .*\n", done.err) and words in done.err and not done.out


def test_limits_on_decoding():
    write("db.xml", nested(900))
    assert decode("u899", b"\1").out.count("{") == 900
    write("db.xml", nested(64, width=2))
    assert "limit of 1048576 members" in decode("u63", b"\1", status=2).err
    scan("struct huge { char v[1 << 30]; }; struct none {}; struct many { struct none v[1 << 30]; char c; };"
         "struct counted { unsigned n; struct none v[]; /* structdb: count=n */\n}; struct wide { short v[70000]; };")
    for name in ("huge", "many", "counted"):
        assert "limit" in decode(name, b"\xff" * 4, status=2).err
    assert "no bytes" in decode("none", b"x", status=2).err
    assert "CSV columns" in structdb("decode", "db.xml", "wide", "-f", "csv", status=2).err


def test_a_database_that_could_not_be_read_is_not_written():
    write("unit.c", "struct s0 { char c; };" + "".join(f"struct s{i + 1} {{ struct s{i} m; }};" for i in range(1001)))
    assert "limit of 1000" in structdb("scan", "--cc", M4, "unit.c", "-o", "db.xml", status=2).err


@pytest.mark.parametrize("save", [
    lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    lambda text: run("xmllint", "--c14n", "-", stdin=text).stdout,
    lambda text: run("xmllint", "--pretty", "2", "-", stdin=text).stdout,
    lambda text: re.sub(r">\s+<", "><!-- x --><", text).encode(),
])
def test_a_database_as_people_save_it(save):
    write("db.xml", save(GOOD))
    assert structdb("merge", "db.xml").out == GOOD


@pytest.mark.parametrize("encoding, comment", [("gbk", "电机转速"), ("latin-1", "Drehzahl über"), ("utf-8-sig", "\x01\x1b \ufffe é")])
def test_a_source_as_people_save_it(encoding, comment):
    source = "/* First. */\nstruct s {\n  char n;\n  char v[]; /* %s structdb: count=n */\n};\n"
    clean = scan(source % "").db
    saved = scan((source % comment).replace("\n", "\r\n").encode(encoding)).db
    assert saved.get("fingerprint") == clean.get("fingerprint") and record(saved, "s").get("description") == "First."


def test_a_failed_write_is_never_success():
    write("db.xml", GOOD)
    for command in (["merge", "db.xml"], ["report", "db.xml"], ["show", "db.xml"], ["decode", "db.xml", "endpoint", "/dev/zero"]):
        assert "No space left" in run(f"structdb {' '.join(command)} > /dev/full", status=2).err
    assert "No space left" in structdb("merge", "db.xml", "-o", "/dev/full", status=2).err
    closed_pipe = "structdb decode db.xml endpoint /dev/zero | head -c 1; exit ${PIPESTATUS[0]}"
    assert not run(closed_pipe, status=128 + signal.SIGPIPE).err
    assert "Broken pipe" in run(f"trap '' PIPE; {closed_pipe}", status=2).err

    write("old.xml", "precious")
    structdb("merge", "db.xml", "-o", "old.xml", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert Path("old.xml").read_text() == "precious" and sorted(os.listdir()) == ["db.xml", "old.xml"]


def test_a_kill_in_mid_write_keeps_the_old_file():
    write("db.xml", GOOD)
    write("page.html", "precious")
    killed = subprocess.run(["structdb", "report", "db.xml", "-o", "page.html"], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert killed.returncode == -signal.SIGXFSZ and Path("page.html").read_text() == "precious"


def test_writing_keeps_a_link_and_its_mode():
    write("real.xml", GOOD).chmod(0o640)
    os.symlink("real.xml", "link.xml")
    structdb("merge", "link.xml", "-o", "link.xml")
    assert Path("link.xml").is_symlink() and Path("real.xml").stat().st_mode & 0o777 == 0o640 and load("real.xml")


@pytest.mark.parametrize("text, words", [("", "not valid JSON"), ("{}", "not a JSON list"), ("[]", "no C"), ("[{}]", "entry 1"),
                                         ('[{"directory": ".", "file": "gone.c", "command": "gcc gone.c"}]', "does not exist"),
                                         ('[{"directory": ".", "file": "a.c", "command": "gcc @gone a.c"}]', "response file")])
def test_a_damaged_compile_database(text, words):
    write("a.c", "")
    write("compile_commands.json", text)
    assert words in structdb("scan", "-p", ".", status=2).err


@pytest.mark.parametrize("words, cause", [
    ("decode db.xml a --erased 256", "--erased takes 0 to 255, not '256'"),
    ("decode db.xml a --port 65536", "--port takes 0 to 65535"),
    ("decode db.xml a --baud 0", "--baud takes 1 to 4294967295"),
    ("decode db.xml a --baud 4294967296", "--baud takes 1 to 4294967295"),
    ("decode db.xml a --count=-1", "not negative"),
    ("decode db.xml a --timeout 0", "--timeout takes 0.001 to"),
    ("decode db.xml a --timeout nan", "--timeout takes 0.001 to"),
    ("decode db.xml a -f yaml", "it takes text, json, csv"),
    ("decode db.xml a -- more", "nothing after '--'"),
    ("migrate db.xml db.xml a --offset x", "--offset takes a number"),
    ("diff db.xml db.xml -f csv", "it takes text, json, markdown"),
    ("peek db.xml f.elf v --gdb 127.0.0.1:1 --watch 2s", "--watch takes 0.001 to"),
    ("export wireshark db.xml a --udp 0", "--udp takes 1 to 65535")])
def test_an_option_out_of_its_range_is_refused(words, cause):
    scan("struct a { char v; };")
    result = structdb(*words.split(), status=2)
    assert cause in result.err and not result.out
