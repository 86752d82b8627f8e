"""Builds the .deb, and uses what is in it away from the checkout."""

import re
import shutil

from harness import BUILD, TestCase, main

COMPLETE = """
source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_misfold
echo "${COMPREPLY[@]}"
"""


class PackageTest(TestCase):
    def test_the_package_works_by_itself(self):
        self.require(shutil.which("dpkg-shlibdeps"), "dpkg-dev")
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        (package,) = self.folder.glob("misfold_*.deb")
        self.assertIn("libonnx", self.execute("dpkg-deb", "--field", package, "Depends").stdout)
        self.execute("dpkg-deb", "--extract", package, "root")
        usr = self.folder / "root/usr"
        self.assertRegex(self.execute(usr / "bin/misfold", "--version").stdout, r"misfold \d+\.\d+")
        self.execute(usr / "bin/misfold", "fuzz", "--set=faults=all", "--max-findings=1", status=1)
        self.assertTrue((usr / "include/misfold/embed/pass.h").exists())
        self.assertTrue(list(usr.glob("lib/**/misfold-config.cmake")))

        script = usr / "share/bash-completion/completions/misfold"
        for words, completed in [
            ("misfold tri", "triage"),
            ("misfold fuzz --bas", "--baseline"),
            ("misfold check --target onnxr", "onnxruntime"),
        ]:
            run = self.execute("bash", "-c", COMPLETE, script, *words.split())
            self.assertEqual(run.stdout.strip(), completed)

    def test_building_the_program_builds_all_that_is_installed(self):
        built = self.execute("ninja", "-C", BUILD, "-t", "commands", "misfold").stdout
        script = (BUILD / "cmake_install.cmake").read_text()
        installed = set(re.findall(r"libmisfold_\w+\.a", script))
        self.assertIn("libmisfold_embed.a", installed)
        self.assertEqual([library for library in installed if library not in built], [])


if __name__ == "__main__":
    main()
