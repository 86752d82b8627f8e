"""Every public function of an MLIR file is judged."""

import harness

T = "tensor<2xi32>"
SPLIT = "// -----\n"


def function(name, op="tosa.add", visibility=""):
    return f"""func.func {visibility} @{name}(%a: {T}, %b: {T}) -> {T} {{
  %0 = "{op}"(%a, %b) : ({T}, {T}) -> {T}
  return %0 : {T}
}}
"""


MAIN, OTHER, WRONG = function("main"), function("other"), function("other", "tosa.sub")


class FunctionsTest(harness.TestCase):
    def diff(self, before, after, status):
        (self.folder / "a.mlir").write_text(before)
        (self.folder / "b.mlir").write_text(after)
        return self.misfold("diff", "a.mlir", "b.mlir", status=status).stdout

    def test_each_is_compared_by_name(self):
        self.assertIn("Agrees: @main, @other", self.diff(MAIN + WRONG, WRONG + MAIN, 0))
        for join in ("{}{}", "{}" + SPLIT + "{}", "module {{{}}} module {{{}}}"):
            with self.subTest(join):
                report = self.diff(join.format(MAIN, OTHER), join.format(MAIN, WRONG), 1)
                self.assertIn("wrong-value", report)
                self.assertIn("The first wrong function is @other.", report)

    def test_parts_may_repeat_a_name(self):
        report = self.diff(OTHER + SPLIT + OTHER, OTHER + SPLIT + WRONG, 1)
        self.assertIn("is @other (2).", report)

    def test_a_lost_function_is_invalid_unless_it_was_private(self):
        self.assertIn("invalid-output", self.diff(MAIN + OTHER, MAIN, 1))
        self.diff(MAIN + function("other", visibility="private"), MAIN, 0)

    def test_a_function_that_cannot_be_read_is_no_pass_and_hides_nothing(self):
        odd = function("odd", "tosa.novelty")
        self.assertIn("Not judged: @odd", self.diff(odd + OTHER, odd + OTHER, 4))
        self.diff(odd + OTHER, odd + WRONG, 1)

    def test_a_target_gets_each(self):
        for dialect, op in (("tosa", "tosa.maximum"), ("stablehlo", "stablehlo.maximum")):
            (self.folder / "a.mlir").write_text(
                function("main", f"{dialect}.add") + function("other", op)
            )
            flags = ["a.mlir", "--target", "cmd", "--set", f"format={dialect}"]
            flags += ["--set", "run=sh -c 'sed s/maximum/minimum/ $0 > $1' {in} {out}"]
            self.assertIn("is @other.", self.misfold("check", *flags, status=1).stdout)

    def test_other_commands_name_them(self):
        (self.folder / "a.mlir").write_text(OTHER + MAIN)
        self.assertIn("this is @main", self.misfold("eval", "a.mlir").stderr)
        run = self.misfold("fuzz", "--like", "a.mlir", "--runs", "9", "--out", "out", status=4)
        self.assertIn("@other", run.stderr)


if __name__ == "__main__":
    harness.main()
