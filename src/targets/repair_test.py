"""`setup` repairs an install. Stand-ins for Python and the compiler keep these tests offline."""

import os
import shutil
from unittest import mock

from harness import TestCase, main

# It makes an environment of a copy of itself, and "installs" by writing a file there.
PYTHON = r"""#!/bin/bash
environment=$(dirname "$0")/..
case "$1 $2 $3" in
-c*) ;;
"-m venv "*) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
"-m pip install")
  [[ ! -e offline ]] || exit 1
  echo >>downloads
  while (($#)) && [[ $1 != --target ]]; do shift; done
  [[ -z $2 ]] || { mkdir -p "$2" && touch "$2/libtensorflow_cc.so.2" && exit; }
  echo whole >"$environment/package" ;;
"-m pip "*) echo "onnxslim (1.0)" ;;
*)
  grep -q whole "$environment/package" || exit 1
  PYTHONPATH=$(dirname "$1") exec /usr/bin/python3 -B -c \
    'import misfold_worker; misfold_worker.serve(str, "1.0")' ;;
esac
"""
# Its output, the last argument, is a worker that only greets.
COMPILER = r"""#!/bin/bash
echo '#!/bin/sh
printf "misfold-worker 1\n1\nend 0\n\n" >&4' >"${!#}"
chmod +x "${!#}"
"""
LABEL = "onnxslim@1.0"


class RepairTest(TestCase):
    def setUp(self):
        super().setUp()
        tools = self.folder / "bin"
        tools.mkdir()
        programs = {f"python3{minor}": PYTHON for minor in ("", ".11", ".12", ".13", ".14")}
        programs |= {"compiler": COMPILER, "nm": "#!/bin/sh\necho _ZTVN3xla"}
        for name, text in programs.items():
            (tools / name).write_text(text)
            (tools / name).chmod(0o755)
        (tools / "micromamba").symlink_to(shutil.which("false"))
        self.cache = self.folder / "cache"
        variables = {"PATH": f"{tools}:{os.environ['PATH']}", "MISFOLD_CACHE": str(self.cache)}
        environment = mock.patch.dict(os.environ, variables, CXX="compiler")
        environment.start()
        self.addCleanup(environment.stop)
        self.misfold("setup", LABEL)
        self.install = self.cache / LABEL
        (self.worker,) = self.install.glob("worker-*")

    def downloads(self):
        return (self.folder / "downloads").read_text().count("\n")

    def assert_repaired(self, label=LABEL, *, downloads):
        self.assertIn("misfold setup", self.misfold("targets", LABEL, status=3).stderr)
        self.assertIn(f"{LABEL} is ready", self.misfold("setup", label).stdout)
        self.misfold("targets", LABEL)
        self.assertEqual(self.downloads(), downloads)
        self.assertEqual(list(self.cache.glob("**/.misfold-unfinished*")), [])

    def test_a_sound_install_is_left_alone_whatever_the_settings(self):
        self.assertEqual(self.misfold("setup", LABEL).stderr, "")
        self.misfold("setup", LABEL, "--set=no=such", status=2)
        self.assertEqual(self.downloads(), 1)

    def test_an_empty_worker(self):
        self.worker.write_text("")
        self.assertIn(f"setup {LABEL}", self.misfold("targets", "onnxslim", status=3).stderr)
        self.assert_repaired(downloads=1)

    def test_damaged_sources(self):
        (module,) = self.cache.glob("sources/**/misfold_worker.py")
        module.write_text("def")
        self.assert_repaired(downloads=1)

    def test_a_lost_environment(self):
        shutil.rmtree(self.install / "venv")
        self.assert_repaired(downloads=2)

    def test_half_a_package_and_no_worker_without_a_version(self):
        (self.install / "venv/package").write_text("wh")
        self.worker.unlink()
        self.assert_repaired("onnxslim", downloads=2)

    def test_a_download_that_no_worker_can_be_built_from(self):
        self.misfold("setup", "xla@2.20.0")
        (worker,) = self.cache.glob("xla@2.20.0/worker-*")
        worker.unlink()
        (worker.parent / "prefix/libtensorflow_cc.so.2").unlink()
        self.assertIn("fetching it again", self.misfold("setup", "xla@2.20.0").stderr)
        self.misfold("targets", "xla@2.20.0")

    def test_a_repair_that_fails_keeps_the_download(self):
        (self.install / "venv/package").write_text("wh")
        (self.folder / "offline").touch()
        self.assertIn("fetching it again", self.misfold("setup", LABEL, status=3).stderr)
        self.assertEqual((self.install / "venv/package").read_text(), "wh")
        (self.folder / "offline").unlink()
        self.assert_repaired(downloads=2)


if __name__ == "__main__":
    main()
