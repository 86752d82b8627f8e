"""Every motif in corpus/ is read, and the real optimizers rewrite it correctly."""

import json
import re
import shutil

from harness import ROOT, TestCase, main

# Ordinary graphs on which a release has a defect.
MISCOMPILED = {
    "onnxruntime@1.26.0": {"attention_distilbert", "weight_only_blocks"},
    "onnxoptimizer@0.4.2": {"qkv"},
    "torch@2.14.1": {"attention_padding"},
}
# They have a LayerNormalization from before opset 17, which only ONNX Runtime knows.
FOR_ONNX_RUNTIME = {"attention_bert", "embedding_bert"}
SIZES = {"batch": 2, "length": 3, "rows": 5}


class MotifsTest(TestCase):
    def judge(self, dialect, target, unjudged=(), flags=()):
        self.require_target(target)
        expected = {}
        for motif in ROOT.glob(f"corpus/*/{dialect}/*"):
            shutil.copy(motif, self.folder)
            text = motif.read_text()
            dims = {
                name: size for name, size in SIZES.items() if re.search(rf"[\[,]{name}[,\]]", text)
            }
            (self.folder / f"{motif.stem}.json").write_text(json.dumps({"dims": dims}))
            expected[motif.stem] = "not judged" if motif.stem in unjudged else "none"
        self.assertGreater(len(expected), 5 if dialect == "tfl" else 30)
        expected.update(dict.fromkeys(MISCOMPILED.get(target, ()), "still failing"))

        run = self.misfold("replay", ".", "--target", target, *flags, status=None)
        rows = re.findall(r"^(\w+) +none +(none|still failing|not judged)", run.stdout, re.M)
        self.assertEqual(set(rows), set(expected.items()), run.stderr)

    def test_xla(self):
        self.judge("hlo", "xla@2.19.1")

    def test_onnxruntime(self):
        self.judge("onnx", "onnxruntime@1.26.0")

    def test_onnxoptimizer(self):
        self.judge("onnx", "onnxoptimizer@0.4.2", FOR_ONNX_RUNTIME)

    def test_onnxslim(self):
        self.judge("onnx", "onnxslim@0.1.98", FOR_ONNX_RUNTIME)

    def test_onnxscript(self):
        self.judge("onnx", "onnxscript@0.7.2", FOR_ONNX_RUNTIME)

    def test_torch(self):
        self.judge("aten", "torch@2.14.1", flags=["--set=execute=false"])

    def test_litert(self):
        self.judge("tfl", "litert@0.5.0")

    def test_tosa(self):
        self.judge("tosa", "tosa@22")


if __name__ == "__main__":
    main()
