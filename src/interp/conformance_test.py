"""StableHLO's interpreter tests, as HLO. They are no part of the project, so even CI may skip."""

import sys

from harness import BUILD, ROOT, TestCase, main

CASES = ROOT.parent / "shared/conformance/stablehlo"


class ConformanceTest(TestCase):
    def test_stablehlo_cases(self):
        if not CASES.is_dir():
            self.skipTest(f"{CASES} is missing")
        script = [sys.executable, ROOT / "scripts/conformance", CASES]
        report = self.execute("env", f"MISFOLD={BUILD / 'misfold'}", *script).stdout
        self.assertEqual(report, "622 passed, 0 failed\n")


if __name__ == "__main__":
    main()
