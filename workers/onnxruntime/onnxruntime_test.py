"""The worker runs what a user's install of ONNX Runtime runs by default, and names its rules."""

# ruff: noqa: E402
import os

from harness import TestCase, import_as_worker, main

# That install has both onnx and onnxruntime.
import_as_worker("onnxruntime", python_of="onnxsim")

import numpy as np
import onnx.parser
import onnxruntime
import onnxruntime_worker
from misfold_worker import Request
from onnxruntime_rules import fired_rules

LEVEL1 = "Level1_RuleBasedTransformer"


def parse(graph):
    return onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 18]> g ' + graph)


def ops(model):
    return [(node.domain, node.op_type) for node in model.graph.node]


class OnnxRuntimeTest(TestCase):
    def test_it_runs_as_a_default_session_does(self):
        random = np.random.default_rng(0)
        model = parse(
            "(float[1,32,32,32] x) => (float[1,32,30,30] y) { c = Conv(x, k) y = Softmax(c) }"
        )
        kernel = random.random((32, 32, 3, 3), "f")
        model.graph.initializer.append(onnx.numpy_helper.from_array(kernel, "k"))
        data, feed = model.SerializeToString(), {"x": random.random((1, 32, 32, 32), "f")}
        options = onnxruntime.SessionOptions()
        options.optimized_model_filepath = str(self.folder / "users.onnx")
        users = onnxruntime.InferenceSession(data, options)
        runtime = onnxruntime_worker.Runtime()
        ours = runtime._session(Request(model=data), "all", saves=True)
        saved = onnx.load_from_string(os.pread(runtime._saved, 1 << 20, 0))
        self.assertEqual(ops(saved), ops(onnx.load(self.folder / "users.onnx")))
        self.assertGreater(ours.get_session_options().intra_op_num_threads, 1)
        np.testing.assert_array_equal(ours.run(None, feed), users.run(None, feed))

    def test_the_op_that_went_away_tells_the_rule(self):
        before, after = (
            parse(f"(float x) => (float y) {{ {body} }}").SerializeToString()
            for body in ("a = Identity(x) y = Neg(a)", "y = Neg(x)")
        )
        rules = fired_rules([LEVEL1, "ConstantFolding"], before, after, without=self.fail)
        self.assertEqual(list(rules), ["EliminateIdentity", "ConstantFolding"])


if __name__ == "__main__":
    main()
