"""Every switch of every worker works."""

import json
import re

from harness import ROOT, TestCase, main

HLO = "ENTRY main { x = f32[2] parameter(0) ROOT y = f32[2] negate(x) }"
ONNX = '<ir_version: 8, opset_import: ["": 13]> g (float[2] x) => (float[2] y) { y = Neg(x) }'


class SwitchesTest(TestCase):
    def switches(self, target):
        """Each flag the other way, and each member of a list alone and all together."""
        listing = self.misfold("targets", target).stdout
        for name, default, rest in re.findall(r"^  (\w+)=(\S*).*((?:\n {6}.+)*)", listing, re.M):
            members = rest.split()
            if default in ("true", "false"):
                yield {name: "true" if default == "false" else "false"}
            for value in [*members, ",".join(members)] if members else []:
                yield {name: value}

    def expect_each_switch_to_pass(self, target, graph, more=()):
        self.require_target(target)
        switches = [*self.switches(target), *more]
        self.assertTrue(switches)
        # One replay of a folder starts the worker only once.
        for number, options in enumerate(switches):
            case = self.folder / f"case{number}.{'hlo' if graph == HLO else 'onnxtxt'}"
            case.write_text(graph)
            fields = {"target": target, "options": options, "inputs": [[1, -2]]}
            case.with_suffix(".json").write_text(json.dumps(fields))
        table = self.misfold("replay", ".", status=None).stdout
        passed = set(map(int, re.findall(r"^case(\d+) .* none$", table, re.M)))
        self.assertEqual([s for number, s in enumerate(switches) if number not in passed], [])

    def test_xla(self):
        self.expect_each_switch_to_pass("xla@2.19.1", HLO)

    def test_jax(self):
        self.expect_each_switch_to_pass("jax@0.10.2", HLO, [{"disable": "algsimp,cse"}])

    def test_a_trace_of_jax_keeps_a_subnormal_constant(self):
        self.require_target("jax@0.10.2")
        (self.folder / "tiny.hlo").write_text(
            "ENTRY main { one = s32[] constant(1) ROOT y = f32[] bitcast-convert(one) }"
        )
        self.misfold("check", "tiny.hlo", "--target=jax@0.10.2")

    def test_onnxruntime(self):
        levels = [{"level": level} for level in ("load", "basic", "extended", "all")]
        self.expect_each_switch_to_pass("onnxruntime@1.26.0", ONNX, levels)
        self.assertIn("level=all or extended", self.misfold("targets", "onnxruntime@1.26.0").stdout)

    def test_a_mistyped_value_is_refused(self):
        for target, setting, message in [
            ("onnxruntime@1.26.0", "level=al", "level: 'al' is not one of load, basic, extended"),
            ("torch@2.14.1", "execute=ture", "execute: 'ture' is not one of some, true, only"),
            ("iree@3.14.0", "execute=yes", "execute: 'yes' is not one of some, true, only"),
        ]:
            with self.subTest(target):
                self.require_target(target)
                run = self.misfold(
                    "fuzz", "--target", target, "--set", setting, "--runs=1", status=2
                )
                self.assertIn(message, run.stderr)

    def test_onnxoptimizer(self):
        self.expect_each_switch_to_pass("onnxoptimizer@0.4.2", ONNX)

    def test_onnxscript(self):
        self.expect_each_switch_to_pass("onnxscript@0.7.2", ONNX)

    def test_onnxsim(self):
        self.expect_each_switch_to_pass("onnxsim@0.8.1", ONNX)

    def test_onnxslim(self):
        self.expect_each_switch_to_pass("onnxslim@0.1.98", ONNX)

    def test_a_defect_of_onnxscripts_folding_goes_with_its_switch(self):
        self.require_target("onnxscript@0.7.2")
        case = ROOT / "reproducers/Resize_4e8bbfe9/case.onnx"
        verdict = json.loads(self.misfold("check", case, "--json", status=1).stdout)
        self.assertEqual(verdict["pass"], "constant_folding")
        self.misfold("check", case, "--set=disable=constant_folding")

    def test_blame_has_public_names_and_ids_stay_as_released(self):
        for target, name, blamed in [
            ("onnxscript@0.7.2", "Clip_89d64850", "successive_clip_rule"),
            ("jax@0.10.2", "reduce-window_cf7519ce", "algsimp"),
        ]:
            self.require_target(target)
            case = ROOT / "reproducers" / name
            verdict = self.misfold("check", case, "--target", target, "--json", status=1).stdout
            self.assertEqual(json.loads(verdict)["pass"], blamed)
        clip = ROOT / "reproducers/Clip_89d64850"
        self.misfold("check", clip, "--set=disable=successive_clip_rule")
        self.assertIn(clip.name, self.misfold("reduce", clip, "--out=out", status=1).stdout)


if __name__ == "__main__":
    main()
