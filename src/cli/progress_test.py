"""Slow work shows its progress on standard error, and quick work shows nothing."""

import json

from harness import ROOT, TestCase, main


class ProgressTest(TestCase):
    def check(self, seconds):
        (self.folder / "opt.sh").write_text(f'sleep {seconds}; cat "$1"')
        flags = ["--target=cmd", "--set=run=sh opt.sh {in}", "--json"]
        run = self.misfold("check", ROOT / "corpus/rules/rescale.hlo", *flags)
        self.assertEqual(json.loads(run.stdout)["kind"], "none")
        return run.stderr

    def test_a_log_gets_plain_lines(self):
        self.assertRegex(self.check(4.5), r"\A(\d+s  [\w /.]+\n)+\Z")

    def test_a_quick_run_is_silent(self):
        self.assertEqual(self.check(0), "")


if __name__ == "__main__":
    main()
