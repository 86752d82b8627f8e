"""Every link in the manual, and every page that the source names, exists."""

import re
import shutil
from pathlib import Path

from harness import ROOT, TestCase, main

LINK = re.compile(r"\]\((?!https?:)([^)\s]+)\)")
# A path with more in front of it, as in an address, belongs to another project.
NAMED_PAGE = re.compile(r"(?<![\w/.-])docs/[\w-]+\.md(?:#[\w-]+)?")
# What earlier releases wrote stays as it is.
STORED = (":!cmake/release_*", ":!reproducers")


def without_fences(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.*)$", without_fences(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, folder: Path) -> bool:
    name, _, anchor = link.partition("#")
    path = folder / name
    return path.exists() and (not anchor or anchor in anchors(path))


def dead_links(page: Path) -> list[str]:
    links = LINK.findall(without_fences(page))
    whole = [page.name + link if link.startswith("#") else link for link in links]
    return [f"{page.name}: {link}" for link in whole if not resolves(link, page.parent)]


class LinksTest(TestCase):
    def test_a_missing_page_or_anchor_is_dead(self):
        page = self.folder / "a.md"
        page.write_text("# A C++ pass\n[1](#a-c-pass) [2](a.md) [3](#gone) [4](b.md)\n")
        self.assertEqual(dead_links(page), ["a.md: a.md#gone", "a.md: b.md"])

    def test_the_manual_has_no_dead_link(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        self.assertIn(ROOT / "README.md", pages)
        self.assertEqual([dead for page in pages for dead in dead_links(page)], [])

    def test_the_source_names_only_pages_that_exist(self):
        self.require(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
        search = ("git", "-C", ROOT, "grep", "--untracked", "-In", "docs/", "--", *STORED)
        dead = [
            f"{':'.join(line.split(':')[:2])}: {name}"
            for line in self.execute(*search).stdout.splitlines()
            for name in NAMED_PAGE.findall(line)
            if not resolves(name, ROOT)
        ]
        self.assertEqual(dead, [])


if __name__ == "__main__":
    main()
