"""The campaign folders that releases wrote keep working."""

import json
import os
import shutil

from harness import ROOT, TestCase, main

RELEASES = ROOT / "src/findings/testdata"


def read_json(path):
    return json.loads(path.read_text())


class ReleaseTest(TestCase):
    def assert_opens_whole(self, finding, copy):
        """`copy` is what misfold wrote after reading the finding."""
        old, new = read_json(finding / "case.json"), read_json(copy / "case.json")
        # A repair is no longer among the traits, and reproducers/ decides what is known.
        for field in old.keys() - {"pattern", "known"}:
            self.assertEqual(new[field], old[field], field)
        self.assertEqual(sorted(os.listdir(copy)), sorted(os.listdir(finding)))
        report = self.misfold("triage", finding).stdout
        self.assertEqual(self.misfold("triage", copy).stdout, report)
        for text in [old["kind"], old["pass"], *old["needs"]]:
            self.assertIn(text, report)

    def assert_keeps_working(self, campaign, target, ops):
        """`ops` lets a campaign take the stored cases as seeds, so that it meets their defects."""
        old = shutil.copytree(RELEASES / campaign, self.folder / "old")
        findings = sorted(old.glob("findings/*"))
        ids = [finding.name for finding in findings]
        seeds = set(old.glob("corpus/*"))
        earlier = read_json(old / "summary.json")
        self.assertEqual(ids, sorted(earlier["findings"]))

        self.misfold("accept", "old", "--baseline=copies")
        for finding in findings:
            self.assert_opens_whole(finding, self.folder / "copies" / finding.name)
        for seed in seeds:
            self.misfold("eval", seed)

        replayed = self.misfold("replay", "old", *target, status=1).stdout
        self.assertEqual(replayed.count("still failing\n"), len(ids))

        # In a new folder, an id is worked out afresh.
        for finding in findings:
            self.misfold("reduce", finding, *target, "--out=new", status=1)
        self.assertEqual(sorted(path.name for path in self.folder.glob("new/findings/*")), ids)

        def fuzz(out, *flags, status):
            run = self.misfold(
                "fuzz", *target, f"--ops={ops}", "--seed=1", f"--out={out}", *flags, status=status
            )
            self.assertNotIn("left out", run.stderr)
            return read_json(self.folder / out / "summary.json")

        cases = shutil.copytree(old / "findings", self.folder / "cases")
        meet = (f"--corpus={cases}", f"--runs={len(ids)}")
        summary = fuzz("with-baseline", *meet, "--baseline=old", status=0)
        self.assertEqual((sorted(summary["known"]), summary["fixed"]), (ids, []))
        self.assertTrue(all(summary["known"].values()), summary["known"])

        for finding in findings:
            shutil.copytree(finding, old / "corpus" / finding.name)
        summary = fuzz("old", f"--runs={len(ids) + len(seeds)}", status=1)
        self.assertEqual(summary["resumed_after"], earlier["graphs"])
        self.assertEqual(sorted(summary["findings"]), ids)
        self.assertTrue(any(summary["findings"].values()), "no stored defect was hit again")
        self.assertLessEqual(seeds, set(old.glob("corpus/*")))

    def assert_816fd92_keeps_working(self, target, ops):
        self.require_target(target)
        self.assert_keeps_working(f"816fd92/{target.split('@')[0]}", [f"--target={target}"], ops)

    def test_369e598_hlo(self):
        self.assert_keeps_working("369e598/hlo", ["--set=faults=direction-import"], "add,subtract")

    def test_369e598_onnx(self):
        shutil.copy(RELEASES / "369e598/onnx_worker.py", self.folder)
        target = ["--target=worker", "--set=run=python3 onnx_worker.py"]
        self.assert_keeps_working("369e598/onnx", target, "Add,Sub,Mul")

    def test_816fd92_onnxscript(self):
        self.assert_816fd92_keeps_working("onnxscript@0.7.2", "Clip,Relu")

    def test_816fd92_onnxruntime(self):
        self.assert_816fd92_keeps_working(
            "onnxruntime@1.26.0", "Sub,ReduceMean,Pow,Add,Sqrt,Div,Mul"
        )

    def test_816fd92_torch(self):
        self.assert_816fd92_keeps_working(
            "torch@2.14.1", "aten.matmul,aten.mul,aten.softmax,aten.transpose"
        )

    def test_816fd92_tosa(self):
        self.assert_816fd92_keeps_working("tosa@22", "tosa.negate,tosa.clamp,tosa.mul")


if __name__ == "__main__":
    main()
