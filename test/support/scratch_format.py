"""The lit format of the suite: shell tests that each start in an empty folder."""

import lit.formats
import lit.Test
import lit.TestRunner

ENTER_SCRATCH = 'rm -rf "%t.dir" && mkdir -p "%t.dir" && cd "%t.dir"'


class ScratchTest(lit.formats.ShTest):
    """Runs `commands`, then the test's own RUN lines. One of the two must be there."""

    def __init__(self, commands=()):
        super().__init__(execute_external=True, preamble_commands=[ENTER_SCRATCH, *commands])
        self.commands = commands

    def execute(self, test, lit_config):
        with open(test.getSourcePath(), "rb") as source:
            if not self.commands and b"RUN:" not in source.read():
                return lit.Test.Result(lit.Test.UNRESOLVED, "The test has no RUN line. Helpers belong in Inputs/.")
        return super().execute(test, lit_config)
