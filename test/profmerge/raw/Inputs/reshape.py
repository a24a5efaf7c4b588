"""reshape.py CHANGE FROM TO: copy a run's folder, with its raw files as another release might have written them."""

import shutil
import struct
import sys
from pathlib import Path

# From include/lineprof/raw.h.
HEADER_SIZE_AT, USED_AT, RECORD_HEAD = 12, 192, 24
THREAD, CONTEXTS, TALLIES, SAMPLES, UNKNOWN = 6, 9, 10, 11, 1000
ENTRY_SIZES = {CONTEXTS: 8, TALLIES: 88, SAMPLES: 72}


def record(kind, sealed, body):
    head = struct.pack("<IIQ", kind, sealed, RECORD_HEAD + len(body))
    check = 0xcbf29ce484222325
    for byte in head + body[:sealed]:
        check = (check ^ byte) * 0x100000001b3 % 2**64
    return head + struct.pack("<Q", check) + body


def with_entry_size(body, new_size, filler=b"\xff"):
    """A table's body, with each entry cut to the size or filled up, by default with bytes that spoil any figure."""
    size, count = struct.unpack_from("<II", body)
    entries = [body[8 + i * size:][:size].ljust(new_size, filler)[:new_size] for i in range(count)]
    table = struct.pack("<II", new_size, count) + b"".join(entries)
    return table + bytes(-len(table) % 8)


def reshaped(change, kind, sealed, body):
    if change == "longer" and kind in ENTRY_SIZES:
        body = with_entry_size(with_entry_size(body, ENTRY_SIZES[kind], b"\0"), ENTRY_SIZES[kind] + 16)
    elif change.startswith("tally=") and kind == TALLIES:
        body = with_entry_size(body, int(change.removeprefix("tally=")))
    elif change == "overfull" and kind == TALLIES:
        body = with_entry_size(body, 64)[:-8]
    elif change == "short-thread" and kind == THREAD:
        body = body[:64]
    extra = record(UNKNOWN, 8, b"\xff" * 40) if change == "unknown" else b""
    return record(kind, sealed, body) + extra


def main(change, source, target):
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
    for path in Path(target).glob("*.lpraw"):
        old = path.read_bytes()
        at, = struct.unpack_from("<I", old, HEADER_SIZE_AT)
        new = bytearray(old[:at])
        while at < struct.unpack_from("<Q", old, USED_AT)[0]:
            kind, sealed, size = struct.unpack_from("<IIQ", old, at)
            new += reshaped(change, kind, sealed, old[at + RECORD_HEAD:at + size])
            at += size
        struct.pack_into("<Q", new, USED_AT, len(new))
        assert new != old[:at], f"{change} changed nothing in {path}"
        path.write_bytes(new)


main(*sys.argv[1:])
