"""A worker's own error is never the optimizer's."""

import json

from harness import TestCase, main

ABS = '<ir_version: 8, opset_import: ["": 13]> g (float[2] x) => (float[2] y) { y = Abs(x) }'

# Takes the place of onnxoptimizer.
OPTIMIZER = """
def get_fuse_and_elimination_passes():
    return ["first", "second"]

def optimize(model, passes):
    {body}
    return model

class C:
    def optimize(serialized, passes):
        import onnx
        return optimize(onnx.load_from_string(serialized), passes).SerializeToString()
"""


class OwnErrorsTest(TestCase):
    def check(self, body, status):
        """Checks an Abs with the real worker, around an optimizer that does `body`."""
        python = self.require_target("onnxoptimizer@0.4.2") / "venv/bin/python"
        (self.folder / "onnxoptimizer.py").write_text(OPTIMIZER.format(body=body))
        wrapper = self.folder / "python"
        wrapper.write_text(f'#!/bin/sh\nPYTHONPATH="{self.folder}" exec "{python}" "$@"\n')
        wrapper.chmod(0o755)
        (self.folder / "abs.onnxtxt").write_text(ABS)
        flags = ["--target=onnxoptimizer", f"--set=python={wrapper}", "--json"]
        return json.loads(self.misfold("check", "abs.onnxtxt", *flags, status=status).stdout)

    def test_an_error_on_one_graph_is_the_optimizers(self):
        verdict = self.check('assert model.graph.node[0].op_type != "Abs"', status=1)
        self.assertEqual(verdict["kind"], "invalid-output")

    def test_a_wrapped_error_shows_its_first_cause_on_a_line_of_its_own(self):
        wrapped = """if model.graph.node[0].op_type == "Abs":
        try:
            try:
                {}["shape"]
            except KeyError as error:
                raise ValueError("a rule failed") from error
        except ValueError as error:
            raise RuntimeError("a pass failed") from error"""
        self.assertEqual(
            self.check(wrapped, status=1)["message"].splitlines(),
            ["RuntimeError in optimize: a pass failed", "Caused by KeyError in optimize: 'shape'"],
        )

    def test_a_call_that_fails_on_any_graph_is_a_skip(self):
        verdict = self.check("optimize(model, passes, should_fold=False)", status=4)
        self.assertIn("even a trivial graph fails: TypeError", verdict["skipped"])

    def test_an_error_outside_the_optimizer_is_a_skip(self):
        breaks_the_checker = "import onnx; onnx.checker.check_model = None"
        verdict = self.check(breaks_the_checker, status=4)
        self.assertIn("misfold's own worker failed: TypeError", verdict["skipped"])


if __name__ == "__main__":
    main()
