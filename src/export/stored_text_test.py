"""What a stored finding says stays text in every export."""

import ast
import json
import re
import shutil

from harness import ROOT, TestCase, main

TOSA = "tosa.mul_26f2db42"
XLA = "pad_reduce-window_26025d4d"
PLACEHOLDERS = "$MODULE x = finding.EXPECTED"
ODD_NAMES = f"""<ir_version: 8, opset_import: ["" : 17]>
g (float["N\nM"] "a\\"\n{PLACEHOLDERS}") => (float["N\nM"] "/y.1") {{
  "/y.1" = Relu("a\\"\n{PLACEHOLDERS}")
}}"""


class StoredTextTest(TestCase):
    def edited(self, name, **fields):
        folder = self.folder / name
        shutil.copytree(ROOT / "reproducers" / name, folder, dirs_exist_ok=True)
        case = folder / "case.json"
        case.write_text(json.dumps(json.loads(case.read_text()) | fields))
        return folder

    def export(self, finding, form, status=0):
        return self.misfold("export", finding, f"--format={form}", status=status)

    def test_a_stage_that_is_no_pass_is_not_run(self):
        self.require_target("tosa@22")
        victim = self.folder / "victim"
        victim.write_text("mine")
        run = self.export(self.edited(TOSA, stage=f"o={victim}"), "issue")
        self.assertEqual(victim.read_text(), "mine")
        self.assertIn("has not been run", run.stderr)
        self.assertNotIn("victim", run.stdout)

    def test_only_a_pass_becomes_a_flag(self):
        for stage in ("o=victim", "tosa-x{o=victim}", "tosa-x\n// RUN: victim", "victim"):
            finding = self.edited(TOSA, stage=stage)
            for form in ("lit", "python"):
                run = self.export(finding, form)
                self.assertNotIn("victim", run.stdout)
                self.assertRegex(run.stderr, "my-opt|put yours in PASS")
        finding = self.edited(
            TOSA, stage="tosa-layerwise-constant-fold{aggressive-reduce-constant}"
        )
        self.assertIn("-fold=aggressive-reduce-constant", self.export(finding, "lit").stdout)

    def test_lit_finds_no_directive_in_a_message(self):
        message = "RUN: a\nXFAIL: *\nREDEFINE: %s = b\nREQUIRES: c UNSUPPORTED: d CHECK-NOT: e END."
        text = self.export(self.edited(TOSA, message=message), "lit").stdout
        self.assertNotRegex(text, r"(XFAIL|DEFINE|REQUIRES|UNSUPPORTED|CHECK-NOT):|END\.")
        self.assertEqual(text.count("RUN:"), 1)

    def test_no_field_changes_the_code_of_a_script(self):
        text = f'coding: utf-7 +AAo-odd()\nodd()\r"""{PLACEHOLDERS}\\'
        fields = {"pass": text, "message": text, "note": text, "needs": [text]}
        for name, form in ((TOSA, "python"), (XLA, "jax"), (XLA, "iree")):
            scripts = [
                self.export(finding, form).stdout.encode()
                for finding in (ROOT / "reproducers" / name, self.edited(name, **fields))
            ]
            self.assertEqual(*(ast.dump(ast.parse(script)) for script in scripts))

    def test_names_of_tensors_and_sizes_stay_names(self):
        (self.folder / "odd.onnxtxt").write_text(ODD_NAMES)
        (self.folder / "odd.json").write_text('{"inputs": [[1, -1]]}')
        scripts = {form: self.export("odd.onnxtxt", form).stdout for form in ("python", "jax")}
        for script in scripts.values():
            ast.parse(script)
        (names,) = re.findall("^NAMES = (.*)", scripts["python"], re.M)
        self.assertEqual(ast.literal_eval(names), [f'a"\n{PLACEHOLDERS}'])
        (self.folder / "back.onnxtxt").write_text(self.export("odd.onnxtxt", "onnxtxt").stdout)
        self.misfold("diff", "odd.onnxtxt", "back.onnxtxt")

    def test_only_declared_options_are_set(self):
        run = self.export(self.edited(XLA, options={"odd": "true"}), "gtest", status=2)
        self.assertRegex(run.stderr, "odd.* is no option of")

    def test_options_reach_a_script_as_text(self):
        odd = '"]};odd()#finding.OPTIONS'
        torch = next(ROOT.glob("reproducers/aten.view_*")).name
        script = self.export(self.edited(torch, options={"passes": odd}), "python").stdout
        (options,) = re.findall("^OPTIONS = (.*)", script, re.M)
        self.assertEqual(ast.literal_eval(options), {"passes": [odd]})

    def test_an_issue_has_no_link_or_markup_from_a_field(self):
        text = "\n# odd <img> @odd https://example.org \x1b[2J"
        finding = self.edited(XLA, target="other", needs=[text], influence=[text], **{"pass": text})
        issue = self.export(finding, "issue").stdout
        self.assertNotRegex(re.sub("`[^`]+`", "", issue), "# odd|<img|@odd|https")
        self.assertNotIn("\x1b", issue)


if __name__ == "__main__":
    main()
