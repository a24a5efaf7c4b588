"""Writes two versions of the program of reading.test: long names, deep calls, many callers and many equal functions."""

from pathlib import Path

DEPTH = 60
STAGES = 230
NAPPERS = 6
LONG_CLASS = "a_class_whose_name_is_much_too_long_for_any_column_of_a_table"
LONG_METHOD = "and_a_method_that_differs_only_at_its_very_end"
LONG_FILE = "a_header_whose_name_is_much_too_long_for_a_column.hpp"

lines = "\n".join

SCALE = """\
inline int scale(int value) {
    int doubled = value * 2;
    int more = doubled + 3;
    int less = more - 1;
    int other = less ^ 5;
    return other;
}
"""
EDITED_SCALE = SCALE.replace("doubled + 3", "doubled + 4")
SHIFT = "inline int shift(int value) {\n    return value << 1;\n}\n"
LEXER = """\
namespace lib::detail {
template <class T> struct lexer {
    T *get_string() { return new T[5000]; }
    T *get() {
        return new T[1000]; // get
    }
};
}
""" + "".join(f"inline int filler{at}() {{\n    return {at};\n}}\n" for at in range(20))

LONG_NAMES = f"""\
template <class T> struct {LONG_CLASS} {{
    static void {LONG_METHOD}() {{ delete[] new T[123456]; }} // {"a comment that is long. " * 8}The end
}};
"""

MAIN = f"""\
#include "{LONG_FILE}"
#include "detail/to_json.hpp"
#include "json.hpp"
#include <unistd.h>

char *kept[2];

void nap(int milliseconds) {{
    for (volatile int spin = 0; spin < 5000000; spin = spin + 1) {{}}
    usleep(1000 * milliseconds); // waits
}}

char *fetch(int size) {{
    return new char[size]; // leaks
}}

{lines(f"void napper{at}() {{ nap({400 if at == 3 else 1}); }}" for at in range(NAPPERS))}

void level{DEPTH}() {{ delete[] new char[400000]; }}
{lines(f"void level{at}() {{ level{at + 1}(); }}" for at in reversed(range(DEPTH)))}

{lines(f"void stage{at}() {{ delete[] new char[{1 + at % 3}]; }}" for at in range(STAGES))}

int main() {{
    delete[] fetch(300000); // frees
    kept[0] = fetch(200000); // keeps little
    kept[1] = fetch(250000); // keeps most
    lib::detail::lexer<char> lexer;
    delete[] lexer.get_string();
    delete[] lexer.get();
    {LONG_CLASS}<char>::{LONG_METHOD}();
    level0();
{lines(f"    napper{at}();" for at in range(NAPPERS))}
{lines(f"    stage{at}();" for at in range(STAGES))}
    return shift(scale(1)) + {" + ".join(f"filler{at}()" for at in range(20))} == to_json();
}}
"""


def write_program(folder, header):
    (folder / "detail").mkdir(parents=True)
    (folder / "detail" / "to_json.hpp").write_text("\n" * 120 + "inline int to_json() { return 0; }\n")
    (folder / "json.hpp").write_text(header)
    (folder / LONG_FILE).write_text(LONG_NAMES)
    (folder / "json.cpp").write_text(MAIN)


if __name__ == "__main__":
    write_program(Path("old"), SCALE + SHIFT + LEXER)
    write_program(Path("new"), LEXER + SHIFT + EDITED_SCALE)
