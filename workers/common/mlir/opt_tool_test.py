import textwrap

from harness import TestCase, main
from opt_tool import MODULE_START, Job, joined, modules_of, parts_of, renumbered


def module(op):
    return f'{MODULE_START}  %0 = "{op}"() : () -> i1\n}}) : () -> ()\n'


class JobsTest(TestCase):
    def test_only_jobs_with_the_same_passes_share_a_part(self):
        a, b, c, d = Job("a", "cse"), Job("b", "other"), Job("c", "cse"), Job("d", "cse")
        unverified = Job("e", "cse", verifies=False)
        self.assertEqual(parts_of([a, b, c, d, unverified], 2), [[a, c], [d], [b], [unverified]])

    def test_joined_modules_come_apart_as_the_tool_prints_them(self):
        modules = [module("a.x"), module("a.y")]
        job = joined([Job(text, "cse") for text in modules])
        self.assertEqual(job.passes, "builtin.module(cse)")
        printed = job.module.replace("".join(modules), textwrap.indent("".join(modules), "  "))
        self.assertEqual(modules_of(printed), modules)

    def test_values_are_numbered_by_first_use(self):
        self.assertEqual(renumbered("%7 = f(%arg0, %7, %3)"), "%0 = f(%1, %0, %2)")


if __name__ == "__main__":
    main()
