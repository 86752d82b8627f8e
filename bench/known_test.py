"""docs/findings.md is what scripts/findings makes of reproducers/."""

import json
import shutil

from harness import ROOT, TestCase, main

SCRIPT = ROOT / "scripts/findings"
WRONG = {"kind": "wrong-value", "shows": "default", "degenerate": False, "export": "failed"}
# LLVM 22 folds this product in 8 bits.
SQUARE = """func.func @main() -> tensor<i32> {
  %x = "tosa.const"() {values = dense<100> : tensor<i8>} : () -> tensor<i8>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.mul %x, %x, %shift : (tensor<i8>, tensor<i8>, tensor<1xi8>) -> tensor<i32>
  return %y : tensor<i32>
}"""


class PageTest(TestCase):
    def add(self, name, newest, about=None, **case):
        folder = self.folder / "reproducers" / name
        folder.mkdir(parents=True)
        case = {"kind": "wrong-value", "target": "opt@1.9", "stage": "a", "pass": "", **case}
        files = {
            "case": case,
            "about": about or {"defect": "A | B."},
            "replays": {"opt@1.10": newest},
        }
        for stem, content in files.items():
            (folder / f"{stem}.json").write_text(json.dumps(content))

    def test_the_page_has_not_drifted(self):
        self.execute(SCRIPT, "check")

    def test_a_result_of_xla_needs_the_real_pipeline(self):
        (self.folder / "docs").mkdir()
        self.add("imitated", {"kind": "none"}, **WRONG, target="xla@9")
        self.add("real", {"kind": "none"}, **WRONG, target="jax@9")
        self.execute(SCRIPT, "page", "--root=.")
        page = (self.folder / "docs/findings.md").read_text()
        self.assertIn("| XLA | jax 9, xla 9 | 1 | 1 | 1 | 1 | 0 |", page)

    def test_each_defect_counts_once_in_its_group(self):
        self.add("wrong", WRONG, wrong=[[0, 1]], expected=[[[1, 2]]], actual=[[[1, 7]]])
        self.add("again", WRONG, {"same_as": "wrong"})
        self.add("empty", WRONG | {"degenerate": True, "export": "passed"})
        self.add("option", WRONG | {"shows": "option"})
        self.add("crash", WRONG | {"kind": "crash"})
        self.add("kernel", WRONG, stage="execute", stages=["basic"])
        self.add("library", WRONG, {"defect": "C.", "cause": "a library"})
        self.add("fixed", {"kind": "none"})
        self.add("untried", {"kind": "skipped"})
        page = self.folder / "docs/findings.md"
        page.parent.mkdir()
        readme = self.folder / "README.md"
        readme.write_text("<!-- scripts/findings -->\n- 9 defects\n<!-- End -->\n")
        self.execute(SCRIPT, "page", "--root=.")
        self.assertIn("-->\n[2 distinct wrong results]", readme.read_text())
        self.assertIn("| opt | opt 1.10 | 2 | 1 | 1 | 1 | 1 | 2 | 1 | 1 | 8 |", page.read_text())
        self.assertIn(r"| A \| B. Its case gives 7, not 2. |", page.read_text())
        self.add("another", WRONG)
        self.assertIn("does not match", self.execute(SCRIPT, "check", "--root=.", status=1).stderr)


class AddTest(TestCase):
    def test_findings_are_added_together_or_not_at_all(self):
        self.require_target("tosa@22")
        (self.folder / "docs").mkdir()
        (self.folder / "reproducers").mkdir()
        (self.folder / "square.mlir").write_text(SQUARE)
        self.misfold("reduce", "square.mlir", "--target=tosa@22", "--out=out", status=1)
        (found,) = (self.folder / "out/findings").iterdir()
        passing = shutil.copytree(found, self.folder / "passing")
        case = json.loads((found / "case.json").read_text())
        case |= {"id": "passing", "options": {"pipeline": "cse"}}
        (passing / "case.json").write_text(json.dumps(case))
        command = [SCRIPT, "add", "--root=.", found, "A product wraps. https://example.org/1"]

        refused = self.execute(*command, passing, f"same as {found.name}", status=1)
        self.assertIn("passing does not fail on tosa@22", refused.stderr)
        self.assertEqual(list((self.folder / "reproducers").iterdir()), [])

        self.assertIn("wrong-value default (export failed)", self.execute(*command).stdout)
        page = (self.folder / "docs/findings.md").read_text()
        self.assertRegex(page, r"\| A product wraps\. .* \| <https://example.org/1> \|")
        self.assertIn("exists already", self.execute(*command, status=1).stderr)


if __name__ == "__main__":
    main()
