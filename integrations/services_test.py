"""Runs what the GitHub action and workflows run, and checks what their services require."""

import json
import os
import re
import shutil

from harness import BUILD, ROOT, TestCase, main

ACTION = (ROOT / "action.yml").read_text()
NIGHTLY = (ROOT / ".github/workflows/nightly.yml").read_text()

# In place of scripts/build.
BUILD_SCRIPT = '#!/bin/sh\nmkdir -p "$CCACHE_DIR"\n'

# In place of Slurm's: it runs one task at once.
SBATCH = """#!/usr/bin/env bash
export SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=1 SLURM_CPUS_PER_TASK=1
while [[ $1 == --* ]]; do
  [[ $1 != --cpus-per-task=* ]] || SLURM_CPUS_PER_TASK=${1#*=}
  shift
done
echo "$SLURM_CPUS_PER_TASK" >>cpus
bash "$@" >&2 && echo 1
"""


class ServicesTest(TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "integrations/github", self.folder / "integrations/github")
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "scripts").mkdir()
        (self.folder / "scripts/build").write_text(BUILD_SCRIPT)
        (self.folder / "scripts/build").chmod(0o755)

    def run_action(self, status, **given):
        """Passes the inputs to the script as action.yml does."""
        defaults = re.findall(r'^  ([\w-]+):\n.*\n    default: "?(.*?)"?$', ACTION, re.M)
        inputs = {**dict(defaults), "seed": "1", "time": "1s", **given}
        variables = re.findall(r"(\w+): \$\{\{ inputs\.([\w-]+) \}\}", ACTION)
        self.execute(
            "env",
            *(f"{variable}={inputs[name]}" for variable, name in variables),
            f"RUNNER_TEMP={self.folder}/temp",
            "GITHUB_STEP_SUMMARY=summary.md",
            "integrations/github/fuzz.sh",
            status=status,
        )

    def test_the_action_fails_on_a_new_defect(self):
        self.run_action(1, set="faults=all")

    def test_the_nightly_workflow_reports_new_defects_and_stays_green(self):
        nightly = dict(re.findall(r"(fail-on-findings): (\w+)", NIGHTLY))
        self.run_action(0, set="faults=all", **nightly)
        self.assertIn("wrong-value", (self.folder / "summary.md").read_text())

        shutil.copytree(self.folder / "temp/misfold-out", self.folder / "shards/0")
        (merge,) = re.findall(r"run: (.*misfold merge.*)", NIGHTLY)
        self.execute("sh", "-ec", merge)
        self.assertTrue(list(self.folder.glob("merged/findings/*")))

        # What keeps a campaign from running is still a failure.
        self.run_action(2, time="soon", **nightly)
        shutil.rmtree(self.folder / "shards")
        self.assertNotEqual(self.execute("sh", "-ec", merge, status=None).returncode, 0)

    def test_the_action_caches_its_folders_inside_a_container(self):
        self.run_action(0)
        # The runner maps a value into the container only by its start, so a path is one line.
        restored, saved = re.findall(r"actions/cache/.*\n +with:\n +path: (.*)", ACTION)
        self.assertEqual(restored, saved)
        kept = self.folder / saved.replace("${{ runner.temp }}", "temp")
        self.assertEqual(sorted(path.name for path in kept.iterdir()), ["ccache", "corpus"])

    def artifact_name(self, **given):
        script = re.search(r"run: \|\n((?: {8}.*\n)+)", ACTION)[1]
        inputs = {"TARGET": "xla", "SET": "", "SHARD": "0/1", "SEED": "1", **given}
        variables = [f"{name}={value}" for name, value in inputs.items()]
        self.execute("env", *variables, "GITHUB_OUTPUT=outputs", "bash", "-ec", script)
        outputs = dict(line.split("=") for line in (self.folder / "outputs").read_text().split())
        return outputs[re.search(r"name: misfold-\$\{\{ steps.names.outputs.(\w+)", ACTION)[1]]

    def test_the_jobs_of_a_matrix_upload_under_different_names(self):
        jobs = [{}, {"SET": "a=1"}, {"SET": "a-1"}, {"SEED": "2"}, {"SHARD": "1/2"}]
        names = {self.artifact_name(**job) for job in jobs}
        self.assertEqual(len(names), len(jobs))
        self.assertTrue(all(name.startswith("xla-") for name in names))

    def test_slurm_gives_each_shard_the_jobs_that_were_asked_for(self):
        (self.folder / "sbatch").write_text(SBATCH)
        (self.folder / "sbatch").chmod(0o755)
        path = f"PATH={self.folder}:{os.environ['PATH']}"
        submit = ["env", path, f"MISFOLD={BUILD}/misfold", ROOT / "integrations/slurm/submit.sh"]
        self.execute(*submit, "1", "runs", "--jobs", "4", "--runs", "40")
        self.assertEqual((self.folder / "cpus").read_text().split(), ["4", "1"])
        summary = json.loads((self.folder / "runs/merged/summary.json").read_text())
        self.assertEqual(summary["graphs"], 40)

    def test_fuzzers_run_on_the_system_that_builds_them(self):
        for folder in (ROOT / ".clusterfuzzlite", ROOT / "integrations/oss-fuzz"):
            (system,) = re.findall(r"base-builder:(\S+)", (folder / "Dockerfile").read_text())
            self.assertIn(f"\nbase_os_version: {system}\n", (folder / "project.yaml").read_text())


if __name__ == "__main__":
    main()
