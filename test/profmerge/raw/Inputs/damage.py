"""damage.py FOLDER: cut the folder's raw file and build file short, and change their bytes, in many places.

profmerge must refuse each cut, and each change to what has a checksum, with status 2 and the file's name.
"""

import struct
import subprocess
import sys
from pathlib import Path

HEADER_CHECKED, USED_AT, RECORD_HEAD = 192, 192, 24
STEPS = 25

folder = Path(sys.argv[1])
raw, build = next(folder.glob("*.lpraw")), next(folder.glob("*.lpbuild"))


def sealed_offsets(data):
    offsets = list(range(HEADER_CHECKED))
    at, = struct.unpack_from("<I", data, 12)
    while at < struct.unpack_from("<Q", data, USED_AT)[0]:
        _, sealed, size = struct.unpack_from("<IIQ", data, at)
        offsets += range(at, at + RECORD_HEAD + sealed)
        at += size
    return offsets


def some_of(offsets):
    return offsets[::len(offsets) // STEPS + 1]


def check(path, length, offsets):
    whole = path.read_bytes()
    cuts = [(f"cut at {at}", whole[:at]) for at in [*some_of(range(length)), 5, 100, length - 1]]
    changes = [(f"changed at {at}", whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1:]) for at in some_of(offsets)]
    for what, data in cuts + changes:
        path.write_bytes(data)
        done = subprocess.run(["profmerge", "merge", folder], capture_output=True, text=True)
        if done.returncode != 2 or path.name not in done.stderr or done.stdout:
            sys.exit(f"{path.name} {what}: status {done.returncode}, {done.stderr}")
    path.write_bytes(whole)


check(raw, struct.unpack_from("<Q", raw.read_bytes(), USED_AT)[0], sealed_offsets(raw.read_bytes()))
check(build, build.stat().st_size, range(build.stat().st_size))
