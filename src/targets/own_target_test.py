"""The targets that run the user's own program."""

import json

from harness import ROOT, TestCase, main


class OwnTargetTest(TestCase):
    def script(self, text):
        (self.folder / "opt.sh").write_text(text)
        return ["--target=cmd", "--set=run=sh opt.sh {in}"]

    def test_a_command_that_fails_on_every_graph_cannot_start(self):
        for ending in ("exit 2", "kill -ABRT $$", "echo usage"):
            flags = self.script(f"printf 'no flag --fsat\\nTry --help.\\n' >&2; {ending}")
            for command in (["fuzz", "--runs=20"], ["check", ROOT / "corpus/models/dense.hlo"]):
                with self.subTest(ending=ending, command=command[0]):
                    run = self.misfold(*command, *flags, status=3)
                    self.assertIn("fails on every graph", run.stderr)
                    self.assertIn("no flag --fsat\nTry --help.", run.stderr)
        self.assertEqual(list(self.folder.glob("misfold-out/findings/*")), [])

    def test_a_command_that_fails_on_some_graphs_has_a_defect(self):
        flags = self.script('! grep -q \'dot(\' "$1" && cat "$1"')
        run = self.misfold("check", ROOT / "corpus/models/dense.hlo", *flags, "--json", status=1)
        self.assertEqual(json.loads(run.stdout)["kind"], "invalid-output")

    def assert_finds_onnx_slip(self, *flags):
        """The program turns Sub into Add. Both names have three letters, so it needs no parser."""
        flags = [*flags, "--set=format=onnx"]
        search = ["--ops=Sub,Mul", "--seed=1", "--runs=100", "--max-findings=1"]
        self.misfold("fuzz", *flags, *search, status=1)
        (finding,) = self.folder.glob("misfold-out/findings/*")
        case = json.loads((finding / "case.json").read_text())
        self.assertEqual([entry["op"] for entry in case["pattern"]], ["Sub"])
        self.assertEqual(case["kind"], "wrong-value")
        self.assertTrue((finding / "optimized.onnx").exists())
        self.assertIn("still failing", self.misfold("replay", finding, *flags, status=1).stdout)
        self.misfold("fuzz", *flags, "--ops=Mul", "--runs=10", "--out=clean")
        refusal = self.misfold("check", ROOT / "corpus/models/dense.hlo", *flags, status=2).stderr
        self.assertIn("takes ONNX models", refusal)

    def test_a_command_takes_onnx(self):
        flags = self.script("""LC_ALL=C exec sed 's/"\\x03Sub/"\\x03Add/g' "$1" """)
        self.assert_finds_onnx_slip(*flags)

    def test_a_worker_takes_onnx(self):
        (self.folder / "worker.py").write_text(
            "import misfold_worker\n"
            """misfold_worker.serve(lambda model: model.replace(b'"\\3Sub', b'"\\3Add'))"""
        )
        self.assert_finds_onnx_slip("--target=worker", "--set=run=/usr/bin/python3 worker.py")

    def test_an_unknown_format_is_refused(self):
        run = self.misfold("fuzz", *self.script("cat $1"), "--set=format=tflite", status=2)
        self.assertIn("there is no format 'tflite'", run.stderr)

    def test_their_settings_are_listed_without_a_program(self):
        for name in ("cmd", "worker"):
            listing = self.misfold("targets", name).stdout
            for setting in ("run=COMMAND", "timeout=20s", "memory_mb=4096"):
                self.assertIn(setting, listing)

    def test_a_worker_adds_its_own_options(self):
        (self.folder / "worker.py").write_text(
            "import misfold_worker\n"
            "misfold_worker.serve_requests(lambda: None, [('option', 'level=1|2')])"
        )
        listing = self.misfold("targets", "worker", "--set=run=/usr/bin/python3 worker.py").stdout
        self.assertIn("timeout=20s", listing)
        self.assertIn("level=1", listing)


if __name__ == "__main__":
    main()
