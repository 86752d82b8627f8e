"""Drives the triage page in headless Chromium."""

import html
import json
import re
import shutil

from harness import ROOT, TestCase, main

MARKUP = '<img src=x onerror="document.title=1"></script>&amp;$ROWS'

PROBE = """<script>
const shown = () => [...document.querySelectorAll("#list tbody tr")].filter((row) => !row.hidden);
const hits = () => shown().map((row) => Number(row.cells[5].textContent));
const seen = {rows: shown().length, images: document.images.length};
document.querySelectorAll("#list th")[5].click();
seen.sorted = hits();
const filter = document.querySelector("#filter");
filter.value = "IMG SRC";
filter.dispatchEvent(new Event("input"));
seen.filtered = shown().map((row) => row.cells[2].textContent);
const section = document.querySelector("section:not([hidden])");
seen.text = section.textContent;
seen.wrong = section.querySelectorAll("td.wrong").length;
seen.changed = section.querySelectorAll(".after .changed").length;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script>"""


class PageTest(TestCase):
    def test_lists_sorts_filters_and_keeps_markup_as_text(self):
        browser = shutil.which("chromium") or shutil.which("google-chrome")
        self.require(browser, "chromium")
        findings = shutil.copytree(ROOT / "reproducers", self.folder / "findings")
        marked = (findings / "pad_reduce-window_26025d4d").rename(findings / "<b>bold")
        case = json.loads((marked / "case.json").read_text())
        case |= {"target": MARKUP, "pass": MARKUP, "note": MARKUP, "needs": [MARKUP]}
        (marked / "case.json").write_text(json.dumps(case))
        page = self.folder / "page.html"
        self.misfold("triage", findings, "--html", page)
        page.write_text(page.read_text() + PROBE)

        dom = self.execute(
            browser,
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            f"--user-data-dir={self.folder / 'profile'}",
            "--dump-dom",
            page.as_uri(),
        ).stdout
        seen = json.loads(html.unescape(re.search("SEEN(.*)SEEN", dom)[1]))
        self.assertEqual(seen["rows"], len(list(findings.glob("*/case.json"))))
        self.assertEqual(seen["images"], 0)
        self.assertEqual(seen["sorted"], sorted(seen["sorted"]))
        self.assertEqual(seen["filtered"], [MARKUP])
        self.assertIn("<b>bold", seen["text"])
        self.assertEqual(seen["text"].count(MARKUP), 4)
        self.assertEqual(seen["wrong"], 2 * len(case["wrong"]))
        self.assertGreater(seen["changed"], 0)


if __name__ == "__main__":
    main()
