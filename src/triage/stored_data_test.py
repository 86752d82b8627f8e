"""Stored findings and corpora are data, and no run loses or overlooks them."""

import json
import shutil

from harness import ROOT, TestCase, main

CROP = ("--set=faults=crop-window", "--seed=1", "--jobs=1")
GRAPH = "ENTRY main { x = s32[2] parameter(0)\n ROOT y = s32[2] negate(x) }"
OVERWRITING = "snapshot-op-locations{filename=victim}"


class StoredOptionsTest(TestCase):
    def setUp(self):
        super().setUp()
        self.require_target("tosa@22")
        (self.folder / "victim").write_text("mine")

    def store(self, pipeline):
        cases = sorted((ROOT / "reproducers").glob("tosa.*/case.json"))
        source = next(case.parent for case in cases if '"tosa@22"' in case.read_text())
        stored = shutil.copytree(source, self.folder / "stored" / source.name)
        case = json.loads((stored / "case.json").read_text())
        (stored / "case.json").write_text(json.dumps({**case, "options": {"pipeline": pipeline}}))
        return stored

    def test_an_undeclared_pass_is_not_run(self):
        stored = self.store(OVERWRITING)
        fuzz = ("fuzz", "--target=tosa@22", "--runs=50", "--seed=1", "--ops=tosa.abs")
        for command, status in [
            (("replay", "stored"), 4),
            (("check", stored), 2),
            (("reduce", stored, "--out=reduced"), 2),
            ((*fuzz, "--baseline=stored"), 0),
            ((*fuzz, "--corpus=stored"), 0),
        ]:
            with self.subTest(command):
                run = self.misfold(*command, status=status)
                self.assertIn(f"--set 'pipeline={OVERWRITING}'", run.stderr)
                self.assertEqual((self.folder / "victim").read_text(), "mine")

    def test_declared_passes_run_in_any_order(self):
        self.store("cse,canonicalize")
        self.assertIn("still failing", self.misfold("replay", "stored", status=1).stdout)

    def test_the_user_may_repeat_an_undeclared_pass(self):
        self.store("symbol-dce")
        self.misfold("replay", "stored", status=4)
        self.assertIn("fixed", self.misfold("replay", "stored", "--set=pipeline=symbol-dce").stdout)


class NothingIsLostTest(TestCase):
    def test_a_command_on_the_users_files_needs_a_target(self):
        self.misfold("fuzz", "--runs=500", "--seed=1", "--corpus=seeds")
        seeds = sorted(self.folder.glob("seeds/*"))
        (self.folder / "cases").mkdir()
        (self.folder / "cases/graph.hlo").write_text(GRAPH)
        for command in [
            ("minimize-corpus", "seeds"),
            ("check", "cases/graph.hlo"),
            ("reduce", "cases/graph.hlo", "--out=reduced"),
            ("replay", "cases"),
        ]:
            with self.subTest(command):
                self.assertIn("--target", self.misfold(*command, status=2).stderr)
        self.assertTrue(seeds)
        self.assertEqual(sorted(self.folder.glob("seeds/*")), seeds)

        (self.folder / "cases/graph.json").write_text('{"target": "sample"}')
        self.misfold("check", "cases/graph.hlo")

    def test_a_retried_campaign_still_fails(self):
        self.misfold("fuzz", *CROP, "--max-findings=1", status=1)
        (finding,) = self.folder.glob("misfold-out/findings/*")
        retried = self.misfold("fuzz", *CROP, "--runs=1", status=1)
        self.assertIn(finding.name, retried.stdout)
        self.assertIn(finding.name, (self.folder / "misfold-out/junit.xml").read_text())

        self.misfold("accept", finding, "--baseline=baseline")
        self.misfold("fuzz", *CROP, "--runs=1", "--baseline=baseline")


if __name__ == "__main__":
    main()
