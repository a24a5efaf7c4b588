"""Uses the reports of the sample profile, to which 9 s with no line were added in `grow`."""

from page import PageTest, main


class NoLine(PageTest):
    def assert_shown(self, selector, pattern):
        self.assertRegex("\n".join(self.texts(selector)), pattern)

    def test_it_ranks_among_the_hottest_lines(self):
        self.open("with.html", "")
        self.assert_shown("tr", r"9\.00 s.*tree\.c \(no line\).*in grow")
        self.assert_shown(".footnote", r"9\.00 s is in optimized code")

    def test_its_function_has_it(self):
        self.open("with.html", "view=source&file=src/tree.c&line=2")
        self.assert_shown(".caption-text", r"grow.*CPU 9\.38 s.*9\.00 s of CPU on no line")

    def test_it_ranks_among_the_changes(self):
        self.open("diff.html", "")
        self.assert_shown("tr", r"9\.00 s.*tree\.c \(no line\).*in grow")


main()
