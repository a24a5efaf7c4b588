"""Runs the tests of the pages that reading.test wrote. They share one start of each browser."""

import unittest

from reading_callers import Callers, FlameFigures  # noqa: F401
from reading_moved import MovedAndEdited  # noqa: F401
from reading_places import Keyboard, Places  # noqa: F401
from reading_search import Search  # noqa: F401
from reading_widths import Widths  # noqa: F401

unittest.main()
