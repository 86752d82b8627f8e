"""The reader of PyTorch programs against eager PyTorch."""

import re
from pathlib import Path

from harness import BUILD, TestCase, main


class EagerTest(TestCase):
    def test_a_program_is_refused_or_gives_what_eager_pytorch_gives(self):
        python = self.require_target("torch@2.14.1") / "venv" / "bin" / "python"
        script = Path(__file__).with_name("compare_with_eager.py")
        report = self.execute(python, "-B", script, "--misfold", BUILD / "misfold").stdout
        counts = {word: int(count) for count, word in re.findall(r"(\d+) (\w+)", report)}
        self.assertEqual(counts["misread"], 0, report)
        floors = {
            "signatures": 240,
            "samples": 3500,
            "spellings": 800,
            "programs": 750,
            "expressions": 750,
        }
        for word, floor in floors.items():
            self.assertGreaterEqual(counts[word], floor, report)


if __name__ == "__main__":
    main()
