"""Writes the programs of odd-profiles.test."""

from pathlib import Path

MARKUP_PATH = Path("<") / "script><img src=x onerror=alert(1)> & #é%20=" / "main.cpp"
MARKUP = """\
// </script><script>alert(1)</script> <!-- <script> &amp; @REPORT@
template <class T> struct Box {
    T *value = new T;
    bool operator<(const Box &other) const { return value < other.value; }
};
const char *text = "<img src=x onerror=alert(1)>"; // \x1b[31m \u202e
int main() {
    Box<int> a, b;
    return (a < b) == (b < a);
}
"""
LONG_COMMENT_LINES = 3000
MAIN_AND_FAR_LINE = ["int far(void);", "int main(void) {", "    far();", "    return 0;", "}",
                     '#line 2000000000 "far.y"', "int far(void) { return 1; }"]


def write_programs():
    MARKUP_PATH.parent.mkdir(parents=True)
    MARKUP_PATH.write_text(MARKUP)
    comment = ['const char *opener = "/*";', *["extern int declared;"] * 200, "/*",
               *["return in a comment;"] * LONG_COMMENT_LINES, "*/"]
    Path("long.c").write_text("\n".join([*comment, *MAIN_AND_FAR_LINE, ""]))
    Path("killed.c").write_text("#include <signal.h>\n/* before */\nint main(void) {\n    raise(SIGKILL);\n}\n")


if __name__ == "__main__":
    write_programs()
