"""usage: follow.py PAGE

Runs the commands of a page's console blocks in one shell. Each must succeed, and print the lines that the page shows
below it, in that order. Figures may differ, and so may the lines in between.
"""

import re
import subprocess
import sys
from pathlib import Path

END = "-- end of a command --"
FIGURE = re.compile(r"(?<!\S)[-+(<]*\d[\d.]*(?:[kMG%]| (?:[KMG]iB|B|[mun]?s)\b)?[,);]*(?!\S)")


def words(line):
    return FIGURE.sub("", line).replace("*", "").split()


steps = []
for block in re.findall(r"^```console\n(.*?)^```", Path(sys.argv[1]).read_text(), re.M | re.S):
    for line in block.splitlines():
        if line.startswith("$ "):
            steps.append((line[2:], []))
        elif line != "...":
            steps[-1][1].append(line)
assert steps, "the page has no commands"

script = "".join(f"{{ {command}\n}} 2>&1 || exit\necho '{END}'\n" for command, _ in steps)
outputs = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, text=True).stdout.split(END)
assert len(outputs) > len(steps), f"{steps[len(outputs) - 1][0]} failed:\n{outputs[-1]}"
for (command, shown), output in zip(steps, outputs):
    printed = map(words, output.splitlines())
    for line in shown:
        assert words(line) in printed, f"{command} did not print\n{line}\nbut:\n{output}"
