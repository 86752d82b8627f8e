"""A mistake in how a target is run is an error, and neither a finding nor a pass."""

import re
import signal
import subprocess
import sys

from harness import BUILD, TestCase, main

GRAPH = "ENTRY main { x = s32[2] parameter(0)\n ROOT y = s32[2] negate(x) }"
MODEL = """<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,?] x) => (float[batch,?] y) { y = Neg(x) }"""

# It keeps each graph that it gets, and turns every maximum into a minimum.
RECORDING = """
import misfold_worker

def handle(request, reply):
    print(request.graph, file=open("graphs", "a"))
    reply.add("stage", "optimize")
    reply.add("graph", request.graph.replace(" maximum(", " minimum("))

misfold_worker.serve_requests(lambda: handle, [("types", "f16"), ("batch", "32")])
"""

# It runs the version that its argument names, and takes that argument for itself.
CONVERTER = """
import sys, misfold_converter

version = sys.argv.pop() if len(sys.argv) > 1 else "other"
misfold_converter.serve(lambda model: lambda feeds: [-feeds["x"]], version=version)
"""


class BadOptionsTest(TestCase):
    def setUp(self):
        super().setUp()
        (self.folder / "graph.hlo").write_text(GRAPH)
        (self.folder / "model.onnxtxt").write_text(MODEL)

    def worker(self, text, python=sys.executable, arguments=""):
        (self.folder / "worker.py").write_text(text)
        return ("--target=worker", f"--set=run='{python}' worker.py {arguments}")

    def assert_suggests(self, word, *command):
        self.assertIn(f"the nearest is '{word}'", self.misfold(*command, status=2).stderr)

    def test_a_mistyped_word_names_the_nearest(self):
        self.assert_suggests("batch", "diff", "model.onnxtxt", "model.onnxtxt", "--dim=bacth=3")
        self.assert_suggests("x:1", "eval", "model.onnxtxt", "--dim=batch=3", "--dim=x:2=3")
        self.assert_suggests("faults", "fuzz", "--set=fault=all")
        self.assert_suggests("crop-window", "fuzz", "--set=faults=crop-widow")
        self.assert_suggests("onnxruntime", "fuzz", "--target=onnxrutime")
        self.assert_suggests("subtract", "fuzz", "--ops=substract")

    def test_a_size_for_a_graph_without_open_sizes_is_refused(self):
        self.assertIn("'n'", self.misfold("eval", "graph.hlo", "--dim=n=3", status=2).stderr)

    def test_a_mistyped_pass_of_jax(self):
        self.require_target("jax@0.10.2")
        check = ("check", "graph.hlo", "--target=jax@0.10.2")
        self.assert_suggests("algsimp", *check, "--set=disable=cse,algsimpp")
        self.misfold(*check, "--set=disable=cse,algsimp,simplification")

    def test_a_mistyped_pipeline(self):
        for target in ("tosa@22", "iree@3.14.0"):
            self.require_target(target)
            fuzz = ("fuzz", f"--target={target}", "--runs=1")
            self.assert_suggests(
                "canonicalize", *fuzz, "--set=pipeline=func.func(cse),canonicalise"
            )

    def test_a_crash_is_seen_although_sigchld_is_ignored(self):
        (self.folder / "crash").write_text(
            "#!/bin/sh\ncp $1 $2\n! grep -q negate $1 || kill -SEGV $$"
        )
        (self.folder / "crash").chmod(0o755)
        run = subprocess.run(
            [
                BUILD / "misfold",
                "check",
                "graph.hlo",
                "--target=cmd",
                "--set=run=./crash {in} {out}",
            ],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        )
        self.assertEqual((run.returncode, run.stdout.split()[0]), (1, "crash"))

    def test_a_worker_that_raises_on_every_graph_cannot_start(self):
        target = self.worker("import misfold_worker\nmisfold_worker.serve(lambda _: no_such_name)")
        for command in (("fuzz", "--runs=50"), ("check", "graph.hlo")):
            self.assertIn("no_such_name", self.misfold(*command, *target, status=3).stderr)
        self.assertEqual(list(self.folder.glob("misfold-out/findings/*")), [])

    def test_a_worker_that_raises_on_its_first_graph_has_a_finding(self):
        raising = "lambda text: 1 / 0 if 'negate' in text else text"
        target = self.worker(f"import misfold_worker\nmisfold_worker.serve({raising})")
        self.assertIn(
            "invalid-output", self.misfold("check", "graph.hlo", *target, status=1).stdout
        )

    def test_a_worker_gets_only_its_types(self):
        self.misfold("fuzz", *self.worker(RECORDING), "--runs=1500", "--seed=1", status=1)
        graphs = (self.folder / "graphs").read_text().split("HloModule")[1:]
        types = [set(re.findall(r"\b(\w+)\[[\d,]*\] ", graph)) for graph in graphs]
        self.assertEqual(set().union(*types), {"f16", "pred", "s32"})
        (case,) = self.folder.glob("misfold-out/findings/maximum_*/case.hlo")
        self.assertIn("f16[", case.read_text())

    def test_a_converter_is_started_once(self):
        python = self.require_target("mnn@3.6.1") / "venv/bin/python"
        run = self.misfold("check", "model.onnxtxt", *self.worker(CONVERTER, python, "mine"))
        self.assertIn("worker@mine", run.stdout)


if __name__ == "__main__":
    main()
