"""Other projects get misfold::misfold from a checkout, and whole docs from an install."""

import re
import shutil

from harness import BUILD, ROOT, TestCase, main

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(user CXX)
{get_misfold}
add_executable(user main.cc)
target_link_libraries(user misfold::misfold)
"""

FETCH = """
include(FetchContent)
FetchContent_Declare(misfold GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/misfold" GIT_TAG main)
FetchContent_MakeAvailable(misfold)
"""

PROGRAM = """
#include "dialects/hlo/reader.h"
int main() {
  return misfold::ParseHlo("ENTRY main { ROOT x = s32[] parameter(0) }").value().size() - 1;
}
"""

# All that the manual of release 816fd92 shows of the C++ API.
MANUAL = """
#include "api/session.h"
#include "dialects/list.h"
#include "embed/gtest.h"
#include "embed/libfuzzer.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/graph.h"

absl::StatusOr<misfold::Graph> MyPass(misfold::Graph graph);

TEST(Manual, Snippets) {
  EXPECT_TRUE(misfold::KeepsValues(MyPass, "ENTRY main { ... }"));
  EXPECT_TRUE(misfold::KeepsValues(MyPass, {.runs = 50'000}));
  EXPECT_TRUE(misfold::KeepsValuesOfFile(MyPass, "model.onnx"));
  EXPECT_TRUE(misfold::KeepsValues(
      MyPass, {.generator = {.dialect = misfold::FindDialect("onnx")}}));
  absl::StatusOr<misfold::CheckResult> result = misfold::Session().Check(
      {.subject = {.graph = {"model.onnx"}}, .target = {"onnxruntime"}});
}

MISFOLD_FUZZ_PASS(MyPass)
"""


class ConsumerTest(TestCase):
    def configure(self, get_misfold):
        """Returns the commands that build the user's program."""
        (self.folder / "CMakeLists.txt").write_text(PROJECT.format(get_misfold=get_misfold))
        (self.folder / "main.cc").write_text(PROGRAM)
        self.execute("cmake", "-S.", "-Bbuild", "-GNinja", "-DCMAKE_CXX_COMPILER=clang++")
        return self.execute("ninja", "-Cbuild", "-t", "commands", "user").stdout.splitlines()

    def copy_sources(self):
        for name in ("cmake", "src", "workers"):
            shutil.copytree(ROOT / name, self.folder / "misfold" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "misfold")

    def test_fetch_content_from_git(self):
        self.require(shutil.which("git"), "git")
        self.copy_sources()
        git = ["git", "-C", "misfold", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.execute(*git, "init", "--initial-branch=main")
        self.execute(*git, "add", ".")
        self.execute(*git, "commit", "--no-verify", "--no-gpg-sign", "--message=Sources")
        commands = self.configure(FETCH)

        # Compiling the libraries again would take minutes, so those of this build stand in.
        for library in BUILD.glob("src/libmisfold_*.a"):
            (self.folder / "build/_deps/misfold-build/src" / library.name).symlink_to(library)
        for command in commands:
            if "user.dir/main.cc.o" in command:
                self.execute("sh", "-c", f"cd build && {command}")
        self.execute("build/user")

    def test_add_subdirectory_leaves_the_project_as_it_is(self):
        self.copy_sources()
        commands = self.configure("add_subdirectory(misfold)")
        self.assertIn("libmisfold_embed.a", commands[-1])
        self.assertIn("-O2", next(line for line in commands if "misfold_value.dir" in line))
        self.assertNotIn("-O2", next(line for line in commands if "user.dir" in line))
        self.assertNotIn("unit_tests", self.execute("ninja", "-Cbuild", "-t", "targets").stdout)
        self.execute("cmake", "--install", "build", "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def test_few_headers_are_installed_and_they_serve_the_manual(self):
        self.execute("cmake", "--install", BUILD, "--prefix", "prefix")
        headers = self.folder / "prefix/include/misfold"
        self.assertLessEqual(len(list(headers.rglob("*.h"))), 60)
        (self.folder / "manual.cc").write_text(MANUAL)
        self.execute("clang++", "-std=c++20", "-fsyntax-only", f"-I{headers}", "manual.cc")

    def test_the_installed_docs_have_what_they_refer_to(self):
        self.execute("cmake", "--install", BUILD, "--prefix", "prefix")
        docs = self.folder / "prefix/share/doc/misfold"
        wanted = []
        for page in docs.rglob("*.md"):
            text = page.read_text()
            wanted += [page.parent / link for link in re.findall(r"\]\((?!http|#)([^)#]+)", text)]
            named = re.findall(r"(?<![\w/])(?:examples|corpus|reproducers)/[\w/.-]*", text)
            wanted += [docs / name for name in named]
        self.assertIn(docs / "examples/pass", wanted)
        self.assertEqual([path for path in wanted if not path.exists()], [])


if __name__ == "__main__":
    main()
