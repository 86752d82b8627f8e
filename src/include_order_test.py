"""No include points upward in the order of the libraries in CMakeLists.txt."""

import re

from harness import ROOT, TestCase, main

SOURCES = ROOT / "src"


def upward_includes(order, folder, text):
    included = re.findall(r'^\s*#\s*include\s*["<]((\w+)/[^">]+)', text, re.M)
    later = [*order[order.index(folder) + 1 :], "testing"]
    return [header for header, other in included if other in later]


class IncludeOrderTest(TestCase):
    def setUp(self):
        libraries = (SOURCES / "CMakeLists.txt").read_text()
        self.order = re.findall(r"^misfold_library\((\w+)", libraries, re.M)

    def test_an_upward_include_is_seen(self):
        text = '#include "ir/op.h"\n#include "value/shape.h"\n#include "absl/time/time.h"\n'
        self.assertEqual(upward_includes(self.order, "value", text), ["ir/op.h"])

    def test_no_include_points_upward(self):
        found = []
        folders = set()
        for path in sorted(SOURCES.glob("*/**/*")):
            name = path.relative_to(SOURCES)
            folder = name.parts[0]
            is_test = folder == "testing" or path.name.endswith("_test.cc")
            if is_test or path.suffix not in (".cc", ".h", ".inc"):
                continue
            folders.add(folder)
            self.assertIn(folder, self.order, f"{name} is in no library")
            headers = upward_includes(self.order, folder, path.read_text())
            found += [f"{name} includes {header}" for header in headers]
        self.assertEqual(folders, set(self.order))
        self.assertFalse(found, "\n".join(found))


if __name__ == "__main__":
    main()
