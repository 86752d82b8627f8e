"""What holds for every folder of workers/. A new product needs no change here."""

import ast
import json
import re

from harness import ROOT, TestCase, main, product_facts, tested_label

NAMES = sorted(path.parent.name for path in ROOT.glob("workers/*/product.json"))
OUR_MODULES = {path.stem for path in ROOT.glob("workers/**/*.py*")}


def wrong_value_in(label):
    """The first reproducer whose export was seen to fail there, if there is one."""
    for path in sorted(ROOT.glob("reproducers/*/replays.json")):
        replay = json.loads(path.read_text()).get(label, {})
        is_own = json.loads(path.with_name("case.json").read_text())["target"] == label
        if is_own and (replay.get("kind"), replay.get("export")) == ("wrong-value", "failed"):
            return path.parent
    return None


class ProductsTest(TestCase):
    def test_each_folder_is_a_target(self):
        listing = self.misfold("targets").stdout
        self.assertEqual(re.findall(r"^([\w-]+) .* (?:ready|run): ", listing, re.M), NAMES)

    def test_each_reproducer_stands_alone_and_shows_a_defect(self):
        cases = {name: wrong_value_in(tested_label(name)) for name in NAMES}
        self.assertTrue(any(cases.values()))
        for name in filter(cases.get, NAMES):
            with self.subTest(name):
                script = product_facts(name)["scripts"][0]
                text = self.misfold("export", cases[name], f"--format={script['format']}").stdout
                nodes = list(ast.walk(ast.parse(text)))
                imported = {x.name for n in nodes if isinstance(n, ast.Import) for x in n.names}
                imported |= {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
                self.assertEqual(imported & OUR_MODULES, set())
                # Other tests run these. PyTorch is slow, and another runner may hide the defect.
                if name == "torch" or "runner" in script:
                    continue
                runner = tested_label(name)
                self.require_target(runner)
                flags = ["--format=issue", f"--target={runner}", "--json"]
                issue = json.loads(self.misfold("export", cases[name], *flags).stdout)
                self.assertEqual([run["end"] for run in issue["runs"]], ["failed"], issue["runs"])


if __name__ == "__main__":
    main()
