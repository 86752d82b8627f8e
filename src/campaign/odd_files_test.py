"""A damaged or oddly named file is named, and costs no other."""

import shutil
from xml.etree import ElementTree

from harness import ROOT, TestCase, main

FUZZ = ["fuzz", "--set=faults=direction-kernel,direction-lower", "--runs=1500", "--seed=1"]


class DamagedFindingTest(TestCase):
    def setUp(self):
        super().setUp()
        self.misfold(*FUZZ, "--out=out", status=1)
        self.damaged, self.sound, *_ = sorted(self.folder.glob("out/findings/*"))
        (self.damaged / "case.json").write_text('{"kind": ')

    def run_on(self, *arguments, status):
        run = self.misfold(*arguments, status=status)
        self.assertIn(f"{self.damaged.name}/case.json:1:", run.stdout + run.stderr)
        return run.stdout

    def test_triage_and_replay_go_on(self):
        self.assertIn(self.sound.name, self.run_on("triage", "out", status=0))
        self.assertIn(self.sound.name, self.run_on("replay", "out", status=1))
        self.run_on("triage", self.damaged, status=2)

    def test_replay_does_not_call_everything_fixed(self):
        self.assertIn("fixed", self.run_on("replay", "out", "--set=faults=", status=4))

    def test_merge_and_accept_take_the_others(self):
        self.run_on("merge", "out", "--out=all", status=1)
        self.assertTrue((self.folder / "all/findings" / self.sound.name).exists())
        self.run_on("accept", self.damaged, "out", "--baseline=known", status=2)
        self.assertTrue((self.folder / "known" / self.sound.name).exists())

    def test_a_baseline_keeps_its_other_findings(self):
        printed = self.run_on(*FUZZ, "--baseline=out", "--out=next", status=1)
        self.assertRegex(printed, f"in the baseline.*{self.sound.name}")

    def test_a_campaign_resumes(self):
        self.assertIn(self.sound.name, self.run_on(*FUZZ, "--out=out", status=1))


class OddNameTest(TestCase):
    def setUp(self):
        super().setUp()
        (self.folder / "corpus/dumps").mkdir(parents=True)
        shutil.copy(ROOT / "corpus/models/dense.hlo", self.folder / "corpus/X.HLO")
        shutil.copy(ROOT / "reproducers/Clip_89d64850/case.onnx", self.folder / "corpus/Y.ONNX")

    def test_upper_case_graphs_are_cases(self):
        self.assertRegex(
            self.misfold("replay", "corpus", "--target=sample").stdout, r"\nX +none.*\nY +none"
        )

    def test_no_graph_of_a_corpus_is_passed_over_in_silence(self):
        (self.folder / "corpus/dumps/CASE.HLO").write_text("no graph")
        warnings = self.misfold("fuzz", "--corpus=corpus", "--runs=20").stderr
        self.assertRegex(warnings, "are not run.*corpus/Y.ONNX")
        self.assertRegex(warnings, "corpus/dumps/CASE.HLO.*left out")
        self.assertNotIn("X.HLO", warnings)

    def test_junit_xml_is_valid_whatever_a_name_holds(self):
        (self.folder / "worker.py").write_text(
            "import misfold_worker\n"
            r"misfold_worker.serve(lambda text: text, 'a\uffff\ufffe\x00\x1b\U0001ffff<z')"
        )
        self.misfold("fuzz", "--target=worker", "--set=run=/usr/bin/python3 worker.py", "--runs=5")
        case = ElementTree.parse(self.folder / "misfold-out/junit.xml").find("testcase")
        self.assertEqual(case.get("classname"), "worker@a" + "\ufffd" * 4 + "\U0001ffff<z")


if __name__ == "__main__":
    main()
