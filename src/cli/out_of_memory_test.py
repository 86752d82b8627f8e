"""Under `ulimit -v`, misfold says what it had no memory for, and a campaign goes on."""

import json

from harness import BUILD, TestCase, main

# 512 MB, however it is stored.
HUGE = "f64[8192,8192]"
LIMIT_MB = 400

# Its fifth graph gets the answer under test.
WORKER = """
import os, re
import misfold_worker

def with_huge_value(text):
    root = re.search(r"ROOT (\\S+) = (.*?) [\\w-]+\\(.*", text)
    name, shape = root.groups()
    return text.replace(root[0], root[0].removeprefix("ROOT ") + f'''
        huge = {huge} iota(), iota_dimension=0
        both = ({{shape}}, {huge}) tuple({{name}}, huge)
        ROOT first = {{shape}} get-tuple-element(both), index=0''')

def flood(text):
    os.write(4, b"graph %d\\n" % (500 << 20))
    for _ in range(500):
        os.write(4, bytes(1 << 20))

def optimize(text):
    with open("graphs", "a") as seen:
        seen.write(".")
        is_fifth = seen.tell() == 5
    return {answer}(text) if is_fifth else text

misfold_worker.serve(optimize)
"""


class OutOfMemoryTest(TestCase):
    def setUp(self):
        super().setUp()
        if b"__asan_init" in (BUILD / "misfold").read_bytes():
            self.skipTest("ASan reserves more address space than any limit allows")

    def limited(self, *arguments, status, megabytes=LIMIT_MB):
        script = f'ulimit -v {megabytes * 1024}; exec "$@"'
        return self.execute("bash", "-c", script, "-", BUILD / "misfold", *arguments, status=status)

    def write_graph(self, name, *lines):
        (self.folder / name).write_text("HloModule m\nENTRY main {\n" + "\n".join(lines) + "\n}\n")

    def test_a_value_that_is_computed(self):
        self.write_graph("a.hlo", f"ROOT big = {HUGE} iota(), iota_dimension=0")
        run = self.limited("eval", "a.hlo", status=2)
        self.assertRegex(run.stderr, r"out of memory: big = f64\[8192,8192\].* needs \d+ MB")
        self.assertIn("out of memory", self.limited("diff", "a.hlo", "a.hlo", status=4).stdout)

    def test_inputs_that_are_made_up(self):
        self.write_graph(
            "a.hlo", f"x = {HUGE} parameter(0)", "ROOT y = f64[1,1] slice(x), slice={[0:1],[0:1]}"
        )
        for command in (["eval"], ["check"], ["diff", "a.hlo"], ["reduce", "--out=out"]):
            with self.subTest(command[0]):
                run = self.limited(*command, "a.hlo", status=2)
                self.assertRegex(run.stderr, r"out of memory: .*a.hlo needs \d+ MB.* x = f64\[8192")
        self.assertIn(
            "not judged (out of memory)",
            self.limited("replay", ".", "--target=sample", status=4).stdout,
        )

    def test_a_file_that_is_read(self):
        (self.folder / "corpus").mkdir()
        self.write_graph("a.hlo", f"ROOT x = {HUGE} parameter(0)")
        header = (
            "{'descr': '<f8', 'fortran_order': False, 'shape': (8192, 8192), }".ljust(117) + "\n"
        )
        for name in ("x.npy", "corpus/huge.hlo"):
            with (self.folder / name).open("wb") as file:
                file.write(b"\x93NUMPY\x01\x00\x76\x00" + header.encode())
                file.truncate(128 + (512 << 20))
        run = self.limited("eval", "a.hlo", "--inputs=x.npy", status=2)
        self.assertRegex(run.stderr, r"out of memory: .*x.npy needs \d+ MB")
        run = self.limited("export", "corpus/huge.hlo", "--format=hlo", status=2)
        self.assertRegex(run.stderr, r"out of memory: `export` needs \d+ MB")
        run = self.limited("fuzz", "--corpus=corpus", "--runs=20", status=0)
        self.assertRegex(run.stderr, "out of memory: reading corpus/huge.hlo.*left out")

    def test_no_limit_aborts_a_comparison(self):
        shape = "f32[1024,1024]"
        self.write_graph("a.hlo", f"x = {shape} parameter(0)", f"ROOT y = {shape} negate(x)")
        self.write_graph("b.hlo", f"x = {shape} parameter(0)", f"ROOT y = {shape} abs(x)")
        for megabytes in range(120, 2000, 20):
            run = self.limited("diff", "a.hlo", "b.hlo", "--json", status=None, megabytes=megabytes)
            if run.returncode == 1:
                break
            self.assertIn(run.returncode, (2, 4), megabytes)
            self.assertIn("out of memory", run.stdout + run.stderr)
        self.assertEqual(json.loads(run.stdout)["kind"], "wrong-value")

    def test_it_costs_a_campaign_one_case(self):
        flags = ["--target=worker", "--set=run=/usr/bin/python3 worker.py", "--ops=negate"]
        for answer in ("with_huge_value", "flood"):
            with self.subTest(answer):
                (self.folder / "graphs").write_text("")
                (self.folder / "worker.py").write_text(WORKER.format(answer=answer, huge=HUGE))
                self.limited("fuzz", *flags, "--runs=40", "--seed=1", f"--out={answer}", status=0)
                summary = json.loads((self.folder / answer / "summary.json").read_text())
                self.assertEqual((summary["graphs"], summary["checked"]), (40, 39))
                self.assertIn("out of memory", str(summary["skip_examples"]))

    def test_too_many_jobs(self):
        run = self.limited("fuzz", "--jobs=256", "--time=10s", status=2)
        self.assertIn("out of memory", run.stderr)


if __name__ == "__main__":
    main()
