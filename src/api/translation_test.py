"""A target's translation of StableHLO to HLO is judged too."""

import json
import sys

from harness import TestCase, main

PROGRAM = """func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = OP
  return %0 : tensor<2xf32>
}"""
GENERIC = PROGRAM.replace("OP", '"stablehlo.negate"(%a) : (tensor<2xf32>) -> tensor<2xf32>')
HLO = "ENTRY main { x = f32[2] parameter(0)\n ROOT y = f32[2] abs(x) }"

# It translates every program to an abs.
WORKER = f"""
import misfold_worker

def handle(request, reply):
    reply.add("stage", "import")
    reply.add("graph", {HLO!r})
    if request.is_stablehlo:
        reply.add("generic", {GENERIC!r})

misfold_worker.serve_requests(lambda: handle, [("reads", "stablehlo")])
"""


class TranslationTest(TestCase):
    def check(self, op, *target, status):
        (self.folder / "a.mlir").write_text(PROGRAM.replace("OP", op))
        return json.loads(self.misfold("check", "a.mlir", *target, "--json", status=status).stdout)

    def test_a_wrong_translation_fails(self):
        (self.folder / "worker.py").write_text(WORKER)
        target = ("--target=worker", f"--set=run='{sys.executable}' worker.py")
        result = self.check("stablehlo.negate %a : tensor<2xf32>", *target, status=1)
        self.assertEqual((result["kind"], result["stage"]), ("wrong-value", "import"))

    def test_a_pass_says_if_it_is_only_on_the_translation(self):
        self.require_target("jax@0.10.2")
        target = "--target=jax@0.10.2"
        result = self.check("stablehlo.abs %a : tensor<2xf32>", target, status=0)
        self.assertNotIn("message", result)
        result = self.check("chlo.digamma %a : tensor<2xf32> -> tensor<2xf32>", target, status=0)
        self.assertIn("on its translation", result["message"])


if __name__ == "__main__":
    main()
