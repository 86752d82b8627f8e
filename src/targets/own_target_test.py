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
            for command in (["fuzz", "--runs=20"], ["check", ROOT / "corpus/dense.hlo"]):
                with self.subTest(ending=ending, command=command[0]):
                    run = self.misfold(*command, *flags, status=3)
                    self.assertIn("fails on every graph", run.stderr)
                    self.assertIn("no flag --fsat\nTry --help.", run.stderr)
        self.assertEqual(list(self.folder.glob("misfold-out/findings/*")), [])

    def test_a_command_that_fails_on_some_graphs_has_a_defect(self):
        flags = self.script('! grep -q \'dot(\' "$1" && cat "$1"')
        run = self.misfold("check", ROOT / "corpus/dense.hlo", *flags, "--json", status=1)
        self.assertEqual(json.loads(run.stdout)["kind"], "invalid-output")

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
