"""The smallest published model is judged with no flag but the target."""

import sys

from harness import BUILD, ROOT, SKIPPED_STATUS, TestCase, main


class ModelsTest(TestCase):
    def test_quantized_minilm_keeps_its_values(self):
        self.require_target("onnxruntime@1.26.0")
        command = [sys.executable, "-B", ROOT / "scripts/bench", "models"]
        run = self.execute(
            "env",
            f"MISFOLD={BUILD / 'misfold'}",
            *command,
            "--parts=minilm-quantized",
            status=None,
        )
        self.require(run.returncode != SKIPPED_STATUS, f"a way to the model hub ({run.stdout})")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertRegex(run.stdout, r"minilm-quantized.onnx +onnxruntime\S* +none ")


if __name__ == "__main__":
    main()
