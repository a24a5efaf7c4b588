"""Edits the source inside a profile at random, and checks that `profmerge diff` finds each surviving line again.

usage: random_edits.py PROFILE.json FIRST_SEED SEEDS EDITS

The edits are made to the profile and not to files, so they need not compile, and the truth is known for every line.
Inserted lines are copies of other lines, which is the hardest case. Odd seeds drop the text as source=omit does, and
every other pair of seeds scrambles the counts, so that equal counts cannot give a line away.
"""

import functools
import json
import random
import subprocess
import sys
from dataclasses import dataclass, replace

WANTED_SHARE = 0.99


@dataclass(eq=False)
class Line:
    text: str
    origin: tuple = None  # (file, line) in the old profile
    function: int = None  # the outermost one that spans it
    counted: bool = False


@functools.cache
def fingerprint(text):
    """lineprof_line_fingerprint of source_text.h"""
    data = text.strip(" \t\f\v").encode()
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{((value ^ value >> 32) % 2**32 or 1) if data else 0:08x}"


def read_files(profile):
    files = [[Line(text, (index, number)) for number, text in enumerate(file["text"], 1)]
             for index, file in enumerate(profile["files"])]
    for index, function in enumerate(profile["functions"]):
        for line in files[function["file"]][function["first_line"] - 1:function["last_line"]]:
            line.function = index if line.function is None else line.function
    for piece in profile["pieces"]:
        files[piece["file"]][piece["line"] - 1].counted = True
    for function in profile["functions"]:
        files[function["file"]][function["line"] - 1].counted = False  # a function keeps its name
    return files


class Editor:
    def __init__(self, files, seed):
        self.files = [list(lines) for lines in files]
        self.random = random.Random(seed)

    def pick(self):
        """A counted line inside a function's body, as its file's list and its index."""
        while True:
            lines = self.random.choices(self.files, [len(lines) for lines in self.files])[0]
            at = self.random.randrange(1, len(lines) - 1)
            if self.is_statement(lines, at):
                return lines, at

    @staticmethod
    def is_statement(lines, at):
        line = lines[at]
        return (line.counted and "/*" not in line.text and "*/" not in line.text and line.function is not None
                and lines[at - 1].function == line.function == lines[at + 1].function)

    @staticmethod
    def span(lines, at):
        first = last = at
        while first > 0 and lines[first - 1].function == lines[at].function:
            first -= 1
        while last + 1 < len(lines) and lines[last + 1].function == lines[at].function:
            last += 1
        return first, last + 1

    def insert(self):
        source, origin = self.pick()
        lines, at = self.pick()
        text = self.random.choice([source[origin].text, source[origin].text, "    // a remark", ""])
        lines.insert(at, Line(text, function=lines[at].function, counted=text == source[origin].text))

    def delete(self):
        lines, at = self.pick()
        del lines[at]

    def reindent(self):
        lines, at = self.pick()
        indent = self.random.choice(["", "\t", "        "])
        for index in range(*self.span(lines, at)):
            lines[index] = replace(lines[index], text=indent + lines[index].text.lstrip())

    def move_function(self):
        lines, at = self.pick()
        first, end = self.span(lines, at)
        moved = lines[first:end]
        del lines[first:end]
        lines, at = self.pick()
        first, _ = self.span(lines, at)
        lines[first:first] = moved

    def move_statements(self):
        lines, at = self.pick()
        first, end = self.span(lines, at)
        last = at + 1
        while last < min(at + self.random.randint(1, 5), end - 1) and self.is_statement(lines, last):
            last += 1
        targets = [index for index in range(first + 1, end - 1) if index < at and self.is_statement(lines, index)]
        if targets:
            target = self.random.choice(targets)
            lines[target:last] = lines[at:last] + lines[target:at]

    def edit(self, count):
        for _ in range(count):
            self.random.choice([self.insert, self.delete, self.reindent, self.move_function, self.move_statements])()


def edited_profile(old, files, count_of):
    """The profile of the edited files, and each surviving line's new place."""
    places, spans, inserted = {}, {}, []
    for index, lines in enumerate(files):
        for number, line in enumerate(lines, 1):
            if line.origin:
                places[line.origin] = {"file": index, "line": number}
            elif line.counted:
                inserted.append({"function": line.function, "file": index, "line": number, "count": 1})
            if line.function is not None:
                spans.setdefault(line.function, {"first_line": number})["last_line"] = number

    def moved(rows):
        return [row | places[row["file"], row["line"]] for row in rows if (row["file"], row["line"]) in places]

    new = old | {"functions": moved(old["functions"])}
    assert len(new["functions"]) == len(old["functions"])
    for index, function in enumerate(new["functions"]):
        function |= spans.get(index, {"first_line": function["line"], "last_line": function["line"]})
    new["pieces"] = [piece | {"count": count_of(piece)} for piece in moved(old["pieces"])] + inserted
    new["loops"] = [loop | {"last_line": loop["line"]} for loop in moved(old["loops"])]
    new["files"] = [{"path": "/elsewhere" + file["path"], "version": f"{index + 1:016x}",
                     "text": [line.text for line in lines],
                     "fingerprints": "".join(fingerprint(line.text) for line in lines)}
                    for index, (file, lines) in enumerate(zip(old["files"], files))]
    return new, places


def write(profile, path, with_text):
    files = [{key: value for key, value in file.items() if with_text or key != "text"} for file in profile["files"]]
    with open(path, "w") as out:
        out.write(json.dumps(profile | {"files": files}))


def check(old, files, seed, edits):
    editor = Editor(files, seed)
    editor.edit(edits)
    scramble, with_text = seed // 2 % 2, seed % 2 == 0
    new, places = edited_profile(old, editor.files, lambda p: editor.random.randrange(4) if scramble else p["count"])
    write(old, "old.json", with_text)
    write(new, "new.json", with_text)
    command = ["profmerge", "diff", "old.json", "new.json", "--format", "json", "--annotate", "-n", "1"]
    rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["lines"]
    index_of = {file["path"]: index for profile in (old, new) for index, file in enumerate(profile["files"])}
    survivors = found = 0
    for row in rows:
        truth = row["old"] and places.get((index_of[row["old"]["file"]], row["old"]["line"]))
        if truth:
            survivors += 1
            found += row["status"] == "same" and truth == {"file": index_of[row["new"]["file"]],
                                                           "line": row["new"]["line"]}
    print(f"seed {seed}: {found} of {survivors} lines, {found / survivors:.2%}")
    return survivors > 1000 and found >= WANTED_SHARE * survivors


def main():
    with open(sys.argv[1]) as file:
        old = json.load(file)
    first_seed, seeds, edits = map(int, sys.argv[2:])
    files = read_files(old)
    results = [check(old, files, seed, edits) for seed in range(first_seed, first_seed + seeds)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
