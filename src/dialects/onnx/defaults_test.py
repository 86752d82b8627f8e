"""An ONNX input with an initializer is a default, which a caller may override."""

import json
import sys

from harness import TestCase, main

# Right as long as b keeps its default of zero.
CARELESS_WORKER = """
import misfold_worker

def handle(request, reply):
    reply.add("stage", "optimize")
    reply.add("onnx", request.model.replace(b"Add", b"Sub"))

misfold_worker.serve_requests(lambda: handle, [("reads", "onnx")])
"""


def model(body, inputs="float[2] x, float[2] b", defaults="float[2] b = {0,0}", ir=8):
    initializers = f"<{defaults}>" if defaults else ""
    return (
        f'<ir_version: {ir}, opset_import: ["" : 17]>\n'
        f"g ({inputs}) => (float[2] y)\n{initializers}\n{{ {body} }}\n"
    )


def large_model(body):
    size = 20_000
    weights = f"float[{size}] w = {{{','.join(['0'] * size)}}}"
    return model(body, f"float[2] x, float[{size}] w", weights)


ADD = "y = Add(x, b)"
ADD_LARGE = "s = ReduceMax(w)  y = Add(x, s)"


class DefaultsTest(TestCase):
    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def evaluate(self, text, inputs, status=0):
        self.write("a.onnxtxt", text)
        self.write("in.json", json.dumps(inputs))
        run = self.misfold("eval", "a.onnxtxt", "--inputs", "in.json", "--json", status=status)
        return json.loads(run.stdout)["outputs"] if status == 0 else run.stderr

    def diff(self, before, after, *flags):
        files = self.write("a.onnxtxt", before), self.write("b.onnxtxt", after)
        return json.loads(self.misfold("diff", *files, "--json", *flags, status=None).stdout)

    def check(self, text, target, *flags):
        self.require_target(target)
        path = self.write("a.onnxtxt", text)
        run = self.misfold("check", path, "--target", target, "--json", *flags, status=None)
        return json.loads(run.stdout)

    def test_a_default_is_overridden_or_left_out(self):
        text = model("y = Sub(x, b)", "float[2] b, float[2] x", "float[2] b = {1,1}")
        self.assertEqual(self.evaluate(text, [[10, 20], [1, 2]]), [[-9, -18]])
        self.assertEqual(self.evaluate(text, [[1, 2]]), [[0, 1]])

    def test_inputs_may_be_named(self):
        text = model(
            "t = Add(x, b)  y = Mul(t, c)",
            "float[2] x, float[2] b, float[2] c",
            "float[2] b = {1,1}, float[2] c = {2,2}",
        )
        named = {"inputs": [[3, 3], [1, 2]], "input_names": ["c", "x"]}
        self.assertEqual(self.evaluate(text, named), [[6, 9]])
        named["input_names"] = ["c", "b"]
        self.assertIn("expected a list of 3", self.evaluate(text, named, status=2))

    def test_before_ir_version_4_it_is_a_constant(self):
        after = "y = Identity(x)"
        self.assertEqual(self.diff(model(ADD, ir=3), model(after, ir=3))["kind"], "none")
        self.assertEqual(self.diff(model(ADD, ir=4), model(after, ir=4))["kind"], "wrong-value")

    def test_folding_a_default_is_wrong_unless_the_inputs_leave_it_out(self):
        folded = model(ADD, "float[2] x")
        self.assertEqual(self.diff(model(ADD), folded)["kind"], "wrong-value")
        given = self.write("in.json", "[[1, 2]]")
        self.assertEqual(self.diff(model(ADD), folded, "--inputs", given)["kind"], "none")

    def test_a_default_must_stay_what_it_was(self):
        changed = self.diff(model(ADD), model(ADD, defaults="float[2] b = {0,1}"))
        self.assertEqual(changed["message"], "the default of input b changed")
        lost = self.diff(model(ADD), model(ADD, defaults=""))
        self.assertEqual(lost["message"], "input b lost its default")

    def test_a_large_default_is_fed_only_when_the_rewrite_ignores_it(self):
        kept = self.diff(large_model(ADD_LARGE), large_model(ADD_LARGE))
        self.assertEqual((kept["kind"], len(kept["inputs"])), ("none", 1))
        ignored = self.diff(large_model(ADD_LARGE), large_model("y = Identity(x)"))
        self.assertEqual((ignored["kind"], ignored["input_names"]), ("wrong-value", ["x", "w"]))

    def test_a_default_that_decides_a_shape_is_not_varied(self):
        text = model(
            "t = Reshape(x, s)  y = Add(t, b)",
            "float[1,2] x, int64[1] s, float[2] b",
            "int64[1] s = {2}, float[2] b = {0,0}",
        )
        result = self.diff(text, text)
        self.assertEqual((result["kind"], result["input_names"]), ("none", ["x", "b"]))

    def test_a_rewrite_that_relies_on_the_default_is_reduced_and_replays(self):
        worker = self.write("worker.py", CARELESS_WORKER)
        target = "--target", "worker", "--set", f"run={sys.executable} {worker}"
        self.write("a.onnxtxt", model(ADD))
        self.misfold("reduce", "a.onnxtxt", *target, "--out", "out", status=1)
        self.assertIn("still failing", self.misfold("replay", "out", *target, status=1).stdout)

    def test_an_export_keeps_defaults_whether_fed_or_not(self):
        self.write("a.onnxtxt", model(ADD, defaults="float[2] b = {3,4}"))
        for inputs in ("[[1, 2]]", "[[1, 2], [5, 6]]"):
            self.write("a.json", f'{{"inputs": {inputs}}}')
            text = self.misfold("export", "a.onnxtxt", "--format", "onnxtxt").stdout
            self.assertIn("(float[2] x, float[2] b)", text)
            self.assertIn("float[2] b = {3.0, 4.0}", text)

    def test_a_runtime_and_an_exported_script_are_fed_by_name(self):
        target = "onnxruntime@1.26.0"
        text = model("y = Sub(x, b)", "float[2] b, float[2] x")
        self.write("a.json", '{"inputs": [[10, 20], [1, 2]]}')
        result = self.check(text, target)
        self.assertEqual((result["kind"], result["actual"]), ("none", [[-9, -18]]))
        self.misfold("export", "a.onnxtxt", "--format", "python", "--out", "script.py")
        self.execute(self.require_target(target) / "venv/bin/python", "script.py")

    def test_an_optimizer_that_folds_a_default_unannounced_is_reported(self):
        target = "onnxslim@0.1.98"
        python = self.require_target(target) / "venv/bin/python"
        path = self.write("a.onnxtxt", model(ADD))
        self.misfold("reduce", path, "--target", target, "--out", "out", status=1)
        (finding,) = (self.folder / "out/findings").iterdir()
        self.misfold("export", finding, "--format", "python", "--out", "script.py")
        self.assertNotIn("Traceback", self.execute(python, "script.py", status=1).stderr)

    def test_onnxsim_documents_that_it_folds_defaults(self):
        result = self.check(model(ADD), "onnxsim@0.8.1")
        self.assertEqual((result["kind"], result["allowances"]), ("none", ["constant-defaults"]))


if __name__ == "__main__":
    main()
