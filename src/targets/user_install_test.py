"""A worker runs what a user's install of its tool runs by default."""

from harness import ROOT, TestCase, main

WORKERS = ":".join(f"{ROOT}/workers/{name}" for name in ("common/python", "onnxruntime", "jax"))

JAX = """
import pathlib, re
import jax_worker, jax, numpy as np

x = np.random.default_rng(0).random((64, 64), "f")
compiler = jax_worker.Compiler("cpu", pathlib.Path("dumps"))
lowered = jax.jit(lambda x: jax.nn.softmax(jax.numpy.tanh(x @ x))[::2].sum(0)).lower(x)
users = lowered.compile()
optimized, ours = compiler._compile(lowered.as_text(), {}, executes=True)
stopped_early, _ = compiler._compile(lowered.as_text(), {}, executes=False)

def ops(text):
    return sorted(re.findall(r" ([a-z-]+)\\(", text))

assert ops(ours.hlo_modules()[0].to_string()) == ops(users.as_text())
assert ops(stopped_early) == ops(optimized)
np.testing.assert_array_equal(ours.execute([jax.device_put(x)])[0], users(x))
"""

ONNX_RUNTIME = """
import os
import onnxruntime_worker as worker, onnxruntime, numpy as np, onnx, onnx.parser

random = np.random.default_rng(0)
model = onnx.parser.parse_model('''<ir_version: 8, opset_import: ["": 18]>
    g (float[1,32,32,32] x) => (float[1,32,30,30] y) { c = Conv(x, k) y = Softmax(c) }''')
kernel = random.random((32, 32, 3, 3), "f")
model.graph.initializer.append(onnx.numpy_helper.from_array(kernel, "k"))
data, feed = model.SerializeToString(), {"x": random.random((1, 32, 32, 32), "f")}
options = onnxruntime.SessionOptions()
options.optimized_model_filepath = "users.onnx"
users = onnxruntime.InferenceSession(data, options)
runtime = worker.Runtime()
ours = runtime._session(worker.Request(model=data), "all", saves=True)

def ops(model):
    return [(node.domain, node.op_type) for node in model.graph.node]

saved = onnx.load_from_string(os.pread(runtime._saved, 1 << 20, 0))
assert ops(saved) == ops(onnx.load("users.onnx"))
assert ours.get_session_options().intra_op_num_threads > 1
np.testing.assert_array_equal(ours.run(None, feed), users.run(None, feed))
"""


class DefaultsTest(TestCase):
    def run_beside_worker(self, label, program):
        python = self.require_target(label) / "venv/bin/python"
        self.execute("env", f"PYTHONPATH={WORKERS}", python, "-B", "-c", program)

    def test_jax_compiles_as_jit_does(self):
        self.run_beside_worker("jax@0.10.2", JAX)

    def test_onnxruntime_runs_as_a_default_session_does(self):
        # This environment has both onnx and onnxruntime.
        self.run_beside_worker("onnxsim@0.8.1", ONNX_RUNTIME)


if __name__ == "__main__":
    main()
