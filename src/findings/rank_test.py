"""Who a finding hurts, whether it is known, and how a terminal shows that."""

import contextlib
import fcntl
import json
import os
import pty
import shutil
import struct
import subprocess
import termios

from harness import BUILD, ROOT, TestCase, main

# Turns `subtract` into `add` under the condition in its argument. Its pipeline has a pass before
# that one, which hides the bug for u32, and one after, which undoes it for f32.
WORKER = """
import sys
import misfold_worker

def handle(request, reply):
    text = request.graph
    reply.add("stage", "optimize")
    reply.add("unchanged")
    passes = request.listed("passes") or ["fold"]
    if eval(sys.argv[1]) and not ("early" in passes and "u32" in text):
        reply.add("pass", "fold")
        reply.add("graph", text.replace(" subtract(", " add("))
    if "late" in passes and "f32" in text:
        reply.add("pass", "late")
        reply.add("graph", text)

GREETING = [("list", "passes=fold|early|fold|late"), ("option", "fast=false|true"),
            ("preset", "real passes=early,fold,late")]
misfold_worker.serve_requests(lambda: handle, GREETING)
"""

SUBTRACT = """ENTRY main {{ x = {0}[2] parameter(0) w = {0}[2] parameter(1)
ROOT y = {0}[2] subtract(x, w) }}"""
EMPTY = "ENTRY main { x = s32[0] parameter(0) ROOT y = s32[0] negate(x) }"
CROP = ROOT / "reproducers/pad_reduce-window_26025d4d"


class RankTest(TestCase):
    def reduce(self, graph, condition, name, *flags):
        """Returns case.json, and keeps the finding as all/NAME."""
        (self.folder / "worker.py").write_text(WORKER)
        (self.folder / "graph.hlo").write_text(graph)
        run = f'--set=run=python3 worker.py "{condition}"'
        self.misfold("reduce", "graph.hlo", "--target=worker", run, *flags, "--out", name, status=1)
        (found,) = (self.folder / name / "findings").iterdir()
        shutil.copytree(found, self.folder / "all" / name)
        return json.loads((found / "case.json").read_text())

    def test_triage_sorts_by_who_is_hurt(self):
        for name, dtype, condition, shows, *flags in [
            ("a", "u32", "'u32' in text", "pass alone"),
            ("b", "f32", "'f32' in text", "pass alone"),
            ("c", "s32", "'fast' in request.options", "option", "--set=fast=true"),
            ("e", "s32", "True", "default"),
        ]:
            case = self.reduce(SUBTRACT.format(dtype), condition, name, *flags)
            self.assertEqual((case["shows"], case["degenerate"]), (shows, False), name)
        self.assertTrue(self.reduce(EMPTY, "'[0]' in text and 1 / 0", "d")["degenerate"])
        table, report = self.misfold("triage", "all").stdout.split("\n\n", 1)
        self.assertEqual([line[0] for line in table.splitlines()[1:]], list("edcab"))
        self.assertRegex(table, r"\nd .* default, degenerate\n")
        self.assertIn("end to end with default settings, on an ordinary graph", report)

    def test_an_ordinary_case_is_preferred(self):
        grown = self.reduce(EMPTY, "('[0]' in text or '[4]' in text) and 1 / 0", "grown")
        self.assertEqual(grown["input_shapes"], ["s32[4]"])
        self.assertFalse(grown["degenerate"])


class KnownTest(TestCase):
    def test_every_reproducer_is_known(self):
        cases = list(ROOT.glob("reproducers/*/case.json"))
        rows = self.misfold("triage", ROOT / "reproducers").stdout.partition("\n\n")[0]
        self.assertEqual([row for row in rows.splitlines() if " known" not in row], [])
        self.assertEqual(rows.count("\n"), len(cases))

    def test_the_same_id_on_another_product_is_not_known(self):
        copy = shutil.copytree(CROP, self.folder / CROP.name)
        case = json.loads((copy / "case.json").read_text())
        (copy / "case.json").write_text(json.dumps(case | {"target": "onnxsim@0.8.1"}))
        self.assertNotIn("48715", self.misfold("triage", copy).stdout)

    def test_two_targets_can_share_an_id(self):
        name = "pad_reduce-window_414230ff"
        copy = shutil.copytree(ROOT / f"reproducers/{name}_jax", self.folder / name)
        self.assertIn(f"as reproducers/{name}:", self.misfold("triage", copy).stdout)

    def test_a_known_finding_has_its_report_and_still_fails_the_run(self):
        self.require_target("xla@2.19.1")
        flags = ["--target=xla@2.19.1", "--set=passes=algsimp", "--runs=3000", "--seed=1"]
        text = self.misfold("fuzz", *flags, "--ops=pad,reduce-window", status=1).stdout
        self.assertRegex(text, rf"{CROP.name} .* known: https://\S+/48715")
        case = json.loads(
            (self.folder / "misfold-out/findings" / CROP.name / "case.json").read_text()
        )
        self.assertEqual(case["known"]["id"], CROP.name)


class TerminalTest(TestCase):
    def on_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        output = b""
        with subprocess.Popen([BUILD / "misfold", *arguments], stdout=theirs, cwd=self.folder):
            os.close(theirs)
            with contextlib.suppress(OSError):
                while data := os.read(ours, 1 << 16):
                    output += data
        os.close(ours)
        return output.decode()

    def test_reports_fit_and_lose_no_word(self):
        for arguments in (["triage", CROP], ["targets"], ["fuzz", "--help"]):
            text = self.on_terminal(*arguments)
            self.assertEqual([line for line in text.splitlines() if len(line) > 60], [])
            self.assertEqual(text.split(), self.misfold(*arguments).stdout.split())

    def test_an_export_is_not_wrapped(self):
        arguments = ["export", CROP, "--format=jax"]
        self.assertEqual(
            self.on_terminal(*arguments).splitlines(), self.misfold(*arguments).stdout.splitlines()
        )


if __name__ == "__main__":
    main()
