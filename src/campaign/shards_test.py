"""`merge` names each shard that does not do its part."""

import json
from xml.etree import ElementTree

from harness import BUILD, ROOT, TestCase, main


class ShardsTest(TestCase):
    def shard(self, name, share, *flags):
        self.misfold("fuzz", "--runs=50", "--seed=1", f"--shard={share}", f"--out={name}", *flags)

    def merge(self, *folders, status):
        run = self.misfold("merge", *folders, "--out=all", status=status)
        return run.stdout + run.stderr

    def test_merge_does_not_flush_each_finding(self):
        # A flush can take 20 ms, and all else that a finding needs a hundredth of that.
        (self.folder / "flush.c").write_text('int fsync(int f) { return write(2, "#", 1) < 0; }')
        self.execute("cc", "-w", "-std=c89", "-shared", "-fPIC", "flush.c", "-o", "flush.so")
        merge = [BUILD / "misfold", "merge", ROOT / "reproducers", "--out=all"]
        run = self.execute("env", "LD_PRELOAD=./flush.so", *merge, status=1)
        self.assertGreater(len(list(self.folder.glob("all/findings/*"))), 100)
        self.assertIn(run.stderr.count("#"), range(1, 10))

    def edit_summary(self, name, edit):
        path = self.folder / name / "summary.json"
        summary = json.loads(path.read_text())
        edit(summary)
        path.write_text(json.dumps(summary))

    def assert_no_pass(self, cause):
        printed = self.merge("first", "second", status=4)
        self.assertIn(cause, printed)
        self.assertNotIn("no new findings", printed)
        error = ElementTree.parse(self.folder / "all/junit.xml").find("testcase/error")
        self.assertIn(cause, error.get("message"))
        self.assertIn("second", (self.folder / "all/summary.md").read_text())

    def test_whole_sets_pass_in_silence_counted_from_0_or_from_1(self):
        for number in range(3):
            self.shard(f"s{number}", f"{number}/2")
        for folders in (["s0", "s1"], ["s1", "s2", "s1/"]):
            run = self.misfold("merge", *folders, "--out=all")
            self.assertEqual(run.stderr, "")
            self.assertIn("checked", run.stdout)
            self.assertIn("of 100 graphs", run.stdout)
            self.assertIn("no new findings", run.stdout)

    def test_an_empty_shard(self):
        self.shard("first", "0/2")
        (self.folder / "second").mkdir()
        self.assert_no_pass("second has no summary.json")

    def test_a_shard_that_skipped_everything(self):
        self.shard("first", "0/2")
        self.shard("second", "1/2")
        self.edit_summary("second", lambda summary: summary.update(checked=0))
        self.assert_no_pass("second checked only 0 of 50 graphs")

    def test_a_damaged_summary(self):
        self.shard("first", "0/2")
        self.shard("second", "1/2")
        (self.folder / "second/summary.json").write_text('{"graphs": ')
        self.assert_no_pass("second/summary.json:1:")

    def test_a_shard_that_was_killed_after_some_work(self):
        self.shard("first", "0/2")
        self.shard("second", "1/2")
        self.edit_summary("second", lambda summary: summary.pop("untried_pairs"))
        self.assertIn("second died or is still running", self.merge("first", "second", status=0))

    def test_a_shard_of_another_target(self):
        self.shard("odd", "0/3", "--target=cmd", "--set=run=cat {in}")
        self.shard("a", "1/3")
        self.shard("b", "2/3")
        printed = self.merge("odd", "a", "b", status=0)
        self.assertIn("odd is from another target: cmd, not sample", printed)
        self.assertNotIn("no new findings", printed)

    def test_absent_shards(self):
        self.shard("a", "0/4")
        self.shard("b", "2/4")
        self.assertIn("shards 1/4, 3/4 are absent", self.merge("a", "b", status=0))
        self.shard("c", "2/2")
        self.assertIn("shard 1/2 is absent", self.merge("c", status=0))


if __name__ == "__main__":
    main()
