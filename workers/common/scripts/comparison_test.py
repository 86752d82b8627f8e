import contextlib
import io
import sys
from math import nan
from types import SimpleNamespace

from harness import TestCase, main

finding = sys.modules["finding"] = SimpleNamespace(IS_ABOUT_SPECIAL_VALUES=False)

from comparison import compare, is_allowed  # noqa: E402


class ComparisonTest(TestCase):
    def compare(self, output, expected):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            return compare("x", [output], [expected]), printed.getvalue()

    def test_a_value_a_range_or_anything(self):
        expected = ((2, 2), [1, (0.5, 1.5), None, nan])
        self.assertEqual(self.compare(((2, 2), [1, 1.5, 9, nan]), expected), (0, "x: correct\n"))
        self.assertEqual(
            self.compare(((2, 2), [1, nan, 9, nan]), expected),
            (1, "x: output 0 at [0, 1]: expected (0.5, 1.5), got nan\n"),
        )

    def test_a_wrong_shape(self):
        self.assertEqual(
            self.compare(((), [1]), ((1,), [1])), (1, "x: output 0: expected shape (1,), got ()\n")
        )

    def test_the_sign_of_zero_counts_only_if_the_finding_is_about_it(self):
        self.assertTrue(is_allowed(-0.0, 0.0))
        finding.IS_ABOUT_SPECIAL_VALUES = True
        self.addCleanup(setattr, finding, "IS_ABOUT_SPECIAL_VALUES", False)
        self.assertFalse(is_allowed(-0.0, 0.0))


if __name__ == "__main__":
    main()
