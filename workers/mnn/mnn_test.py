import json

from harness import ROOT, TestCase, main

HEADER = '<ir_version: 8, opset_import: ["": 17]>\n'


class MnnTest(TestCase):
    def check(self, graph, status):
        self.require_target("mnn@3.6.1")
        (self.folder / "model.onnxtxt").write_text(HEADER + graph)
        run = self.misfold("check", "model.onnxtxt", "--target=mnn@3.6.1", "--json", status=status)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["model.onnxtxt"])
        return json.loads(run.stdout)

    def test_a_correct_conversion_passes(self):
        case = self.check("g (float[2,3] x, float[3] w) => (float[2,3] y) { y = Sub(x, w) }", 0)
        self.assertGreater(case["elements"]["compared"], 0)

    def test_a_type_that_mnn_lacks_is_skipped(self):
        case = self.check("g (double[2] x) => (double[2] y) { y = Neg(x) }", 4)
        self.assertIn("MNN has no float64", case["skipped"])

    def test_a_crash_names_its_function(self):
        case = self.check("g (float[2] x) => (float[2] y) { y = Mean(x) }", 1)
        self.assertEqual((case["kind"], case["stage"]), ("crash", "convert"))
        self.assertIn("in MNN::", case["message"])

    def test_a_model_that_loses_an_output_is_a_defect(self):
        graph = """g () => (int32[1] y, int32[1] d) <int32[1] c = {5}, int32[1] e = {5}>
            { t = Identity(c) y = Identity(t) d = Identity(e) }"""
        case = self.check(graph, 1)
        self.assertEqual(case["kind"], "invalid-output")
        self.assertIn("has lost an output", case["message"])

    def test_the_script_of_a_wrong_value_fails(self):
        self.require_target("mnn@3.6.1")
        finding = ROOT / "reproducers/ScatterND_b13e9790"
        issue = json.loads(self.misfold("export", finding, "--format=issue", "--json").stdout)
        self.assertEqual(issue["runs"][-1]["end"], "failed")
        self.assertIn("expected 2, got 1", issue["runs"][-1]["output"])


if __name__ == "__main__":
    main()
