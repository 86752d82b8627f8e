"""Reads and writes files as users have them."""

import json
import math
import os
import shlex
import struct
import subprocess
import zipfile

from harness import BUILD, ROOT, TestCase, main

FINDING = ROOT / "reproducers/pad_reduce-window_26025d4d"
MODEL = ROOT / "reproducers/Add_68be9eff/case.onnx"

HLO = """HloModule m

add {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = f32[] add(a, b)
}

ENTRY main {
  x = f32[3] parameter(0)
  zero = f32[] constant(0)
  ROOT y = f32[] reduce(x, zero), dimensions={0}, to_apply=add
}
"""
CLIP = """<ir_version: 8, opset_import: ["" : 17]>
g (float[3] x) => (float[3] y) <float hi = {2}> {
  t, "" = Dropout(x)  # ""
  y = Clip(t, "", hi)
}
"""


def npy(value):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + struct.pack("<f", value)


def prefixed(text, prefix):
    lines = text.splitlines(keepends=True)
    return "".join(prefix.format(7**i % 1000) + line for i, line in enumerate(lines))


def field(number, content):
    """A protobuf field of up to 127 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content


def model_with_external_data(location):
    """y = Neg(w), where the scalar w lies in another file."""
    entry = field(1, b"location") + field(2, location.encode())
    weight = b"\x10\x01" + field(8, b"w") + field(13, entry) + b"\x70\x01"
    node = field(1, b"w") + field(2, b"y") + field(4, b"Neg")
    graph = field(1, node) + field(5, weight) + field(12, field(1, b"y"))
    return b"\x08\x08" + field(7, graph) + field(8, b"\x10\x11")


class FilesTest(TestCase):
    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def shell(self, line, status=0):
        misfold = shlex.quote(str(BUILD / "misfold"))
        return self.execute("bash", "-c", line.replace("misfold ", misfold + " "), status=status)

    def outputs(self, *arguments):
        return json.loads(self.misfold("eval", *arguments, "--json").stdout)["outputs"]


class StreamsTest(FilesTest):
    def test_a_graph_of_each_format_comes_from_standard_input(self):
        self.write("in.json", "[[1, 2, 3]]")
        for text, result in ((HLO, "6"), (CLIP, "[1, 2, 2]")):
            self.write("graph", text)
            self.assertIn(result, self.shell("cat graph | misfold eval - --inputs in.json").stdout)
        self.write("model", MODEL.read_bytes())
        self.shell("misfold diff model - < model")

    def test_inputs_come_from_standard_input(self):
        self.write("a.hlo", "ENTRY e { x = f32[1] parameter(0) }")
        for content in ("[[5]]", npy(5)):
            self.write("inputs", content)
            self.assertIn("[5]", self.shell("cat inputs | misfold eval a.hlo --inputs -").stdout)

    def test_errors_name_standard_input(self):
        self.assertIn("<stdin>:1:", self.shell("echo 'ENTRY e {' '}' | misfold eval -", 2).stderr)
        self.assertIn("only one file", self.shell("misfold diff - - < /dev/null", 2).stderr)
        self.assertIn(
            "takes a folder", self.misfold("fuzz", "--runs=1", "--out=-", status=2).stderr
        )

    def test_results_go_to_standard_output(self):
        text = self.misfold("export", FINDING, "--format", "hlo").stdout
        self.assertEqual(self.misfold("export", FINDING, "--format=hlo", "--out", "-").stdout, text)
        page = self.misfold("triage", FINDING, "--html", "-").stdout
        self.assertTrue(page.rstrip().endswith("</html>"), page[-200:])
        self.assertEqual(os.listdir(self.folder), [])


class OutputLinksTest(FilesTest):
    def test_an_output_is_written_through_its_link(self):
        self.write("real/old", "old")
        for name, command in (
            ("old", ["export", FINDING, "--format=hlo", "--out"]),
            ("new", ["triage", FINDING, "--html"]),
        ):
            link = self.folder / name
            link.symlink_to(f"real/{name}")
            self.misfold(*command, name)
            self.assertTrue(link.is_symlink())
            self.assertIn("reduce-window", (self.folder / "real" / name).read_text())

    def test_a_link_to_a_descriptor_adds_to_what_the_shell_opened(self):
        # A link of the test's own, so that a failure cannot replace /dev/stdout.
        text = self.misfold("export", FINDING, "--format", "hlo").stdout
        finding = shlex.quote(str(FINDING))
        for number in (1, 3):
            log = self.write("log", "earlier\n")
            (self.folder / f"fd{number}").symlink_to(f"/proc/self/fd/{number}")
            self.shell(f"misfold export {finding} --format hlo --out fd{number} {number}>> log")
            self.assertEqual(log.read_text(), "earlier\n" + text)

    def test_a_circle_of_links_is_refused(self):
        (self.folder / "loop").symlink_to("loop")
        run = self.misfold("export", FINDING, "--format=hlo", "--out=loop", status=2)
        self.assertIn("circle", run.stderr)


class PastedHloTest(FilesTest):
    WRAPPINGS = (
        "## Repro\nThis HloModule fails:\n\n```hlo\n" + HLO + "```\nRun:\n```\nmake\n```\n",
        ("~~~\n" + HLO + "~~~\n").replace("\n", "\r\n"),
        prefixed("```\n" + HLO + "```\n", "> "),
        "I0102 12:00:00.1 77 pass.cc:12] Before: " + HLO + "I0102 12:00:01.5 77 a.cc:1] Done\n",
        prefixed("start\n" + HLO + "done\n", "I0102 12:00:00.{0} {0:5} pass.cc:12] "),
        prefixed(HLO, "2025-01-02 12:00:00.{}: I xla/service/dump.cc:12] "),
        prefixed(HLO.partition("\n")[2], "2025-01-02T12:00:00.{}Z "),
        prefixed(HLO, "E   "),
        HLO.replace("  a =", "\u00a0\u00a0a ="),
    )

    def test_the_module_is_found(self):
        self.write("a.json", '{"inputs": [[1, 2, 3]]}')
        for text in self.WRAPPINGS:
            self.assertEqual(self.outputs(self.write("a.txt", text)), [6], text)
            self.misfold("diff", self.write("plain.hlo", HLO), "a.txt")

    def test_an_error_keeps_its_line_and_column(self):
        for text in self.WRAPPINGS:
            broken = text.replace("(x, zero)", "(x, nil)")
            lines = broken[: broken.index("nil")].split("\n")
            error = self.misfold("eval", self.write("a.txt", broken), status=2).stderr
            self.assertIn(f"a.txt:{len(lines)}:{len(lines[-1]) + 1}: nil is not defined", error)

    def test_two_modules_are_refused(self):
        for text in (f"```\n{HLO}```\n" * 2, prefixed(HLO * 2, "[{}] ")):
            error = self.misfold("eval", self.write("a.txt", text), status=2).stderr
            self.assertIn("a second module starts here", error)


class ModelFilesTest(FilesTest):
    def test_any_line_end_ends_a_comment(self):
        inputs = self.write("in.json", "[[1, 2, 3]]")
        program = '# A sum.\ndef f(x: "f32[3]"):\n    y = x + x  # Twice.\n    return y,\n'
        for name, text, result in (
            ("a.onnxtxt", "# A clip.\n" + CLIP, [1, 2, 2]),
            ("a.py", program, [2, 4, 6]),
        ):
            for end in ("\n", "\r\n", "\r"):
                graph = self.write(name, text.replace("\n", end))
                self.assertEqual(self.outputs(graph, "--inputs", inputs), [result], (name, end))

    def test_a_model_may_be_named_pb(self):
        self.write("model.pb", MODEL.read_bytes())
        self.misfold("diff", "model.pb", "model.pb")
        error = self.misfold("eval", self.write("other.pb", b"\x0a\x01x"), status=2).stderr
        self.assertIn("no ONNX model", error)

    def test_a_model_named_pb_counts_in_a_folder(self):
        self.write("cases/model.pb", MODEL.read_bytes())
        self.write("cases/input_0.pb", b"")
        run = self.misfold("replay", "cases", "--target=sample", status=None)
        self.assertEqual((run.stdout.split()[3], run.stderr), ("model", ""))
        self.write("cases/broken.pb", b"")
        run = self.misfold("fuzz", "--runs=1", "--corpus=cases", status=None)
        self.assertIn("broken.pb", run.stderr)
        self.assertNotIn("input_0.pb", run.stderr)

    def test_an_omitted_input_may_be_an_empty_string(self):
        self.write("a.json", '{"inputs": [[1, 2, 3]]}')
        self.assertEqual(self.outputs(self.write("a.onnxtxt", CLIP)), [[1, 2, 2]])

    def test_names_as_onnx_printer_writes_them(self):
        text = """<ir_version: 8, opset_import: ["" : 17], producer_name: "a/b">
        "main graph" (float[3] "x:0", float[3] ___) => (float[3] "/a/y") <float "0" =  {2}> {
           ["/a/Clip[0]"] "/a/t" = Clip ("x:0", "", "0")
           [n1] "/a/y" = Sub ("/a/t", "___")
        }"""
        self.write("a.json", '{"inputs": [[1, 1, 1], [1, 2, 3]], "input_names": ["___", "x:0"]}')
        run = self.misfold("eval", self.write("a.onnxtxt", text))
        self.assertEqual(run.stdout, "/a/y = f32[3] [0, 1, 1]\n")

    def test_external_data_cannot_leave_the_folder_through_a_link(self):
        self.write("private/data", struct.pack("<f", 5))
        for location, link, target in (
            ("file", "file", "private/data"),
            ("folder/data", "folder", "private"),
        ):
            model = self.write("model/a.onnx", model_with_external_data(location))
            (model.parent / link).symlink_to(f"../{target}")
            error = self.misfold("eval", model, status=2).stderr
            self.assertIn(f"{location} leads through a symbolic link", error)

    def test_a_hugging_face_cache_works_and_is_no_way_out(self):
        self.write("blobs/1", model_with_external_data("data"))
        self.write("blobs/2", struct.pack("<f", 5))
        self.write("token", struct.pack("<f", 6))
        snapshot = self.folder / "snapshots/abc"
        snapshot.mkdir(parents=True)
        (snapshot / "model.onnx").symlink_to("../../blobs/1")
        (snapshot / "data").symlink_to("../../blobs/2")
        self.assertEqual(self.outputs(snapshot / "model.onnx"), [-5])
        (snapshot / "data").unlink()
        (snapshot / "data").symlink_to("../../token")
        self.misfold("eval", snapshot / "model.onnx", status=2)


class InputsTest(FilesTest):
    def test_nan_and_infinity_as_python_writes_them(self):
        self.write("a.hlo", "ENTRY e { x = f32[4] parameter(0) }")
        case = {"note": 'NaN \\" Infinity', "inputs": [[math.nan, -math.inf, math.inf, -1]]}
        self.write("a.json", json.dumps(case))
        self.assertEqual(self.outputs("a.hlo"), [["nan", "-inf", "inf", -1]])
        for text, place in (("[[NaN, Infinity, 1, true]]", 21), ("[[1NaN, 1, 1, 1]]", 6)):
            run = self.misfold("eval", "a.hlo", "--inputs", self.write("in.json", text), status=2)
            self.assertIn(f"in.json:1:{place}: ", run.stderr)

    def test_a_refusal_names_its_cause(self):
        self.write("a.hlo", "ENTRY e { x = f32[1] parameter(0) }")
        for text, cause in (
            ("[[1],\n]", "no comma may follow"),
            ("// mine\n[[1]]", "cannot have comments"),
            ("```json\n[[1]]\n```", "Markdown fence"),
            ("\n", "the file is empty"),
        ):
            run = self.misfold("eval", "a.hlo", "--inputs", self.write("in.json", text), status=2)
            self.assertIn(cause, run.stderr)
        run = self.misfold("eval", "a.hlo", "--inputs", self.write("in.npz", ""), status=2)
        self.assertIn("is empty", run.stderr)
        for name in ("a.onnx", "a.onnxtxt"):
            self.assertIn("is empty", self.misfold("eval", self.write(name, ""), status=2).stderr)

    def test_a_count_may_have_a_point(self):
        case = json.loads((FINDING / "case.json").read_text(), parse_int=float)
        self.write("f/case.hlo", (FINDING / "case.hlo").read_text())
        self.write("f/case.json", json.dumps(case | {"hits": 412.0}))
        self.assertIn("412 hits", self.misfold("triage", "f").stdout)

    def test_numbered_arrays_are_taken_in_numeric_order(self):
        lines = "".join(f"x{i} = f32[1] parameter({i})\n" for i in range(12))
        operands = ", ".join(f"x{i}" for i in range(12))
        root = f"y = f32[12] concatenate({operands}), dimensions={{0}}"
        self.write("a.hlo", f"ENTRY e {{\n{lines}{root}\n}}")
        with zipfile.ZipFile(self.folder / "in.npz", "w") as archive:
            for i in sorted(range(12), key=str):
                archive.writestr(f"arr_{i}.npy", npy(i))
                self.write(f"unpacked/arr_{i}.npy", npy(i))
        for inputs in ("in.npz", "unpacked"):
            self.assertEqual(self.outputs("a.hlo", "--inputs", inputs), [list(range(12))])

    def test_json_is_read_without_a_tree_of_its_elements(self):
        count = 2_000_000
        self.write(
            "a.onnxtxt",
            '<ir_version: 8, opset_import: ["" : 17]> g (float[N,M] x) => (int64[2] y)'
            " { y = Shape(x) }",
        )
        self.write("a.json", '{"inputs": [[' + ",".join(["[1,2]"] * (count // 2)) + "]]}")
        with subprocess.Popen(
            [BUILD / "misfold", "eval", "a.onnxtxt"], cwd=self.folder, stdout=subprocess.PIPE
        ) as process:
            self.assertIn(b"[1000000, 2]", process.stdout.read())
            peak_bytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024
        self.assertLess(peak_bytes / count, 100)


if __name__ == "__main__":
    main()
