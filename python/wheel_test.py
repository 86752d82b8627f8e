"""Installs what the wheel holds, and runs python/tests and the example against it.

`pip wheel` would compile everything again, so this takes the same install rules from the build.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, TestCase, main

# What every machine that takes manylinux wheels has.
SYSTEM_LIBRARIES = (
    r"statically linked|linux-vdso|/.*/ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so"
)


class WheelTest(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.site = Path(tempfile.mkdtemp(prefix="misfold site "))
        cls.addClassCleanup(shutil.rmtree, cls.site)
        install = ["cmake", "--install", BUILD, "--component=wheel", "--prefix", cls.site]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)

    def pytest(self, target, *arguments, status=0):
        """Runs pytest in the Python of a target, which has that target's packages."""
        python = self.require_target(target) / "venv/bin/python"
        self.require((BUILD / "pytest").exists(), "pytest, which scripts/test installs,")
        path = f"PYTHONPATH={self.site}{os.pathsep}{BUILD / 'pytest'}"
        options = ["-q", "-pno:cacheprovider", "-pmisfold._pytest_plugin", "-Werror"]
        command = ["env", path, python, "-B", "-m", "pytest", *options, *arguments]
        return self.execute(*command, status=status).stdout

    def test_the_command_needs_no_other_library(self):
        binaries = [self.site / "misfold/bin/misfold", *self.site.glob("misfold/lib/*")]
        lines = self.execute("ldd", *binaries).stdout.splitlines()
        foreign = [line.strip() for line in lines if str(self.site) not in line]
        self.assertEqual([line for line in foreign if not re.match(SYSTEM_LIBRARIES, line)], [])
        self.assertEqual([path for path in self.site.rglob("*") if path.is_symlink()], [])

    def test_the_functions(self):
        tests = ROOT / "python/tests"
        self.pytest("onnxscript@0.7.2", tests / "api_test.py", tests / "assertion_test.py")

    def test_jax_functions(self):
        self.pytest("jax@0.10.2", ROOT / "python/tests/jax_test.py")

    def test_sharded_jax_functions(self):
        self.pytest("jax@0.10.2", ROOT / "python/tests/sharded_test.py")

    def test_exports_to_onnx(self):
        self.pytest("torch-onnx@2.14.1", ROOT / "python/tests/export_test.py")

    def test_pytorch_modules_and_passes(self):
        self.pytest("torch@2.14.1", ROOT / "python/tests/torch_test.py")

    def test_the_example_fails_until_it_is_fixed(self):
        shutil.copytree(ROOT / "examples/onnxscript", self.folder / "example")
        test, rule = (self.folder / f"example/{start}fuse_rms_norm.py" for start in ("test_", ""))
        test.write_text(test.read_text().replace("like=", "seed=1, runs=500, like="))
        report = self.pytest("onnxscript@0.7.2", "example", status=1)
        self.assertRegex(report, r"x += f32\[\d+,\d+,\d+\] ")
        self.assertIn("RMSNormalization(", report)

        (pasted,) = self.folder.glob(".misfold/*/*/regression.py")
        test.write_text(f"{test.read_text()}\n\n{pasted.read_text()}")

        rule.write_text(rule.read_text().replace("([-1], [1])", "([-1], [len(x.shape) - 1])"))
        report = self.pytest("onnxscript@0.7.2", "example")
        self.assertRegex(report, r"fuse_rms_norm changed \d+ of 500 graphs")
        self.assertIn("2 passed", report)


if __name__ == "__main__":
    main()
