"""Sharded graphs on the target jax, from a file to the exported script."""

import json

import harness

TARGET = "jax@0.10.2"
# No device owns a start that must be clamped, so the update is lost.
LOST_UPDATE = """HloModule m, num_partitions=4{more}
ENTRY main {{
  x = s32[8,2] parameter(0), sharding={{devices=[2,2]<=[4]}}
  u = s32[1,2] parameter(1), sharding={{replicated}}
  i = s32[] parameter(2), sharding={{replicated}}
  z = s32[] constant(0)
  n = s32[8,2] negate(x), sharding={{devices=[2,2]<=[4]}}
  ROOT y = s32[8,2] dynamic-update-slice(n, u, i, z), sharding={{devices=[2,2]<=[4]}}
}}
"""


class DevicesTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.install = self.require_target(TARGET)

    def case(self, start, more=""):
        (self.folder / "a.hlo").write_text(LOST_UPDATE.format(more=more))
        inputs = [[[k, -k] for k in range(8)], [[70, 80]], start]
        (self.folder / "a.json").write_text(json.dumps({"inputs": inputs}))
        return "a.hlo"

    def test_a_right_partition_passes(self):
        for more in ("", ", input_output_alias={ {}: (0, {}, may-alias) }"):
            self.misfold("check", self.case(5, more), "--target", TARGET)

    def test_a_scalar_result_in_bfloat16(self):
        (self.folder / "a.hlo").write_text("""ENTRY main {
            x = bf16[2] parameter(0), sharding={devices=[2]<=[2]}
            y = bf16[] dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={0} }""")
        self.misfold("check", "a.hlo", "--target", TARGET)

    def test_a_wrong_one_is_reduced_blamed_and_exported(self):
        report = self.misfold("reduce", self.case(9), "--target", TARGET, "--out", "out", status=1)
        self.assertIn("pass spmd-partitioning", report.stdout)
        self.assertIn("2 devices", report.stdout)
        self.assertRegex(report.stdout, r"axis 0 of\s+\w+\s+split\s+in\s+2")
        (finding,) = self.folder.glob("out/**/case.json")
        self.misfold("export", finding.parent, "--format", "jax", "--out", "script.py")
        run = self.execute(self.install / "venv/bin/python", "script.py", status=1)
        self.assertIn("device 0", run.stdout)
        self.assertNotIn("Traceback", run.stderr)

    def test_a_script_shows_shards_of_a_wrong_shape(self):
        finding = harness.ROOT / "reproducers/clamp_concatenate_slice_109d55ea"
        self.misfold("export", finding, "--format", "jax", "--out", "script.py")
        run = self.execute(self.install / "venv/bin/python", "script.py", status=1)
        self.assertIn("expected shape (8,), got (7,)", run.stdout)

    def test_a_crash_in_a_batch_has_its_own_message(self):
        known = harness.ROOT / "reproducers/pad_407c2858"
        flags = ["--target", TARGET, "--like", known / "case.hlo", "--ops", "pad", "--seed", "1"]
        run = self.misfold("fuzz", *flags, "--set", "devices=2", "--runs", "40", status=1)
        self.assertIn("Check failed", run.stdout)
        self.assertNotIn("symbolize", run.stdout)

    def test_our_collectives_agree_with_the_execution(self):
        flags = ["--set", "devices=4", "--set", "execute=all", "--set", "reference=optimized"]
        flags += ["--ops", "add,dot,transpose,reverse", "--dtypes", "s32", "--no-feedback"]
        self.misfold("fuzz", "--target", TARGET, *flags, "--runs", "64", "--seed", "1")
        summary = json.loads((self.folder / "misfold-out/summary.json").read_text())
        self.assertGreater(summary["checked"], 55)

    def test_a_missing_gpu_is_named(self):
        flags = ["--target", TARGET, "--set", "platform=gpu", "--runs", "1"]
        self.assertIn("gpu", self.misfold("fuzz", *flags, status=3).stderr)


if __name__ == "__main__":
    harness.main()
