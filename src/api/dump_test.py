"""`diff` of one dump names the first wrong pass."""

import json

import harness

T = "tensor<2xi32>"
CALLER = f"""func.func @main(%a: {T}) -> {T} {{
  %0 = "func.call"(%a) <{{callee = @f}}> : ({T}) -> {T}
  return %0 : {T}
}}
"""
TWO_FUNCTIONS = f"""func.func @f(%a: {T}) -> {T} {{
  %0 = tosa.abs %a : ({T}) -> {T}
  %1 = tosa.abs %0 : ({T}) -> {T}
  return %1 : {T}
}}
func.func @g(%a: {T}) -> {T} {{
  %0 = tosa.identity %a : ({T}) -> {T}
  return %0 : {T}
}}
"""


def function(op, name="f", value="0", visibility=""):
    return f"""func.func {visibility}@{name}(%a: {T}) -> {T} {{
  %{value} = "stablehlo.{op}"(%a, %a) : ({T}, {T}) -> {T}
  return %{value} : {T}
}}
"""


def module(*functions):
    return (
        "module {\n" + "".join("  " + line for line in "".join(functions).splitlines(True)) + "}\n"
    )


def dumped(when, name, text):
    return f"// -----// IR Dump {when} {name.title()} ({name}) //----- //\n{text}\n"


class DumpTest(harness.TestCase):
    def diff(self, *parts, status):
        (self.folder / "dump.txt").write_text("".join(parts))
        return json.loads(self.misfold("diff", "dump.txt", "--json", status=status).stdout)

    def test_modules_after_each_pass(self):
        steps = [("one", "and"), ("two", "or"), ("three", "add"), ("four", "xor")]
        parts = [dumped("After", name, module(function(op))) for name, op in steps]
        result = self.diff(*parts, status=1)
        self.assertEqual((result["kind"], result["pass"]), ("wrong-value", "three"))
        self.assertIn("starts after one", self.diff(*parts[:2], status=0)["report"])

    def test_any_line_ends(self):
        text = "".join(dumped("After", op, module(function(op))) for op in ("and", "or", "add"))
        for end in ("\r\n", "\r"):
            self.assertEqual(self.diff(text.replace("\n", end), status=1)["pass"], "add")

    def test_before_each_pass(self):
        steps = [("one", "and"), ("two", "or"), ("three", "add")]
        parts = [dumped("Before", name, module(function(op))) for name, op in steps]
        self.assertEqual(self.diff(*parts, status=1)["pass"], "two")

    def test_a_pass_on_one_function(self):
        parts = [
            dumped("After", "one", module(CALLER, function("and", visibility="private "))),
            dumped("After", "two", CALLER.replace("%0", "%1")),
            dumped("After", "two", function("or", visibility="private ")),
        ]
        self.diff(*parts, status=0)
        wrong = dumped("After", "three", function("add", visibility="private "))
        self.assertEqual(self.diff(*parts, wrong, status=1)["pass"], "three")

    def test_a_pass_that_cannot_be_read_is_no_pass(self):
        steps = [("one", "and"), ("two", "or"), ("three", "novelty")]
        parts = [dumped("After", name, module(function(op))) for name, op in steps]
        self.assertIn("Not judged: three", self.diff(*parts, status=4)["report"])

    def test_a_split_file(self):
        text = "// -----\n".join(function(op) for op in ("and", "or", "add"))
        self.assertEqual(self.diff(text, status=1)["pass"], "part 3")

    def test_one_graph_is_no_dump(self):
        (self.folder / "a.mlir").write_text(function("and"))
        self.assertIn("Give two graphs", self.misfold("diff", "a.mlir", status=2).stderr)

    def test_a_folder_of_xla(self):
        for name, op in [
            ("module_0001.f.before_optimizations", "and"),
            ("module_0001.f.0000.simple.after_pipeline-start.before_cse", "and"),
            ("module_0001.f.0001.simple.after_cse.before_algsimp", "or"),
            ("module_0002.g.1.0000.simple.after_pipeline-start.before_cse", "xor"),
            ("module_0002.g.1.0001.simple.after_cse.before_algsimp", "subtract"),
            ("module_0002.g.1.0002.simple.after_algsimp.before_dce", "add"),
            ("module_0002.g.1.cpu_after_optimizations", "add"),
        ]:
            (self.folder / f"{name}.txt").write_text(
                f"ENTRY m {{ x = s32[2] parameter(0)\n ROOT y = {op}(x, x) }}"
            )
        result = json.loads(self.misfold("diff", ".", "--json", status=1).stdout)
        self.assertEqual(result["pass"], "algsimp")

    def test_what_mlir_opt_writes(self):
        tool = self.require_target("tosa@22") / "opt"
        (self.folder / "a.mlir").write_text(TWO_FUNCTIONS)
        flags = ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
        passes = "--pass-pipeline=builtin.module(func.func(canonicalize),cse)"
        for form in ([], ["--mlir-print-op-generic"]):
            dump = self.execute(tool, "a.mlir", passes, *flags, *form).stderr
            self.assertIn("Agrees: canonicalize", self.diff(dump, status=0)["report"])
            wrong = "tosa.clz".join(dump.rsplit("tosa.abs", 1))
            self.assertEqual(self.diff(wrong, status=1)["pass"], "cse")
        self.execute(tool, "a.mlir", "--emit-bytecode", "-o", "a.mlirbc")
        self.assertIn("Agrees: @f, @g", self.misfold("diff", "a.mlirbc", "a.mlir").stdout)


if __name__ == "__main__":
    harness.main()
