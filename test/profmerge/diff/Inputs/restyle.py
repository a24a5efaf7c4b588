"""Rewrites stb_image.h and stb_image_write.h in a folder without changing what they do.

It indents with tabs, adds comments above and beside statements, moves a function within its file and another into a
new file, and renames a file.
"""

import pathlib
import re
import sys


def restyle(text):
    lines = []
    for number, line in enumerate(text.splitlines()):
        line = re.sub(r"^(   )+", lambda spaces: "\t" * (len(spaces[0]) // 3), line)
        if line.startswith("\t") and line.endswith(";") and not lines[-1].endswith("\\"):
            if number % 7 == 0:
                lines += ["", f"\t// Step {number}."]
            if number % 11 == 0:
                line += " // as before"
        lines.append(line)
    return "\n".join(lines) + "\n"


def cut_function(text, name):
    """The text with the function's prototype in its place, and the function."""
    found = re.search(rf"^([^\s#/].*\b{name}\(.*\))\n\{{\n(?:.*\n)*?\}}\n", text, re.MULTILINE)
    return text.replace(found[0], found[1] + ";\n"), found[0]


folder = pathlib.Path(sys.argv[1])
image = restyle((folder / "stb_image.h").read_text())
image, moved_down = cut_function(image, "stbi__zbuild_huffman")
image, moved_out = cut_function(image, "stbi__jpeg_decode_block")
(folder / "jpeg_block.h").write_text(moved_out)
(folder / "stb_image.h").write_text(image + moved_down + '#include "jpeg_block.h"\n')
(folder / "writer.h").write_text(restyle((folder / "stb_image_write.h").read_text()))
(folder / "stb_image_write.h").write_text('#include "writer.h"\n')
