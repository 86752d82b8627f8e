"""MLIR's canonicalizer and TOSA passes.

The arguments are the mlir-opt to run and, if it could be built, the opt_server for its libraries.
"""

import re
import subprocess
import sys
from collections.abc import Sequence

from misfold_worker import Request
from opt_server import OptServer
from opt_worker import CANONICALIZE, OptPipeline, Pass, serve_pipeline

FOLD = "tosa-layerwise-constant-fold"
FOLD_MORE = FOLD + "{aggressive-reduce-constant}"
TRANSPOSES = "tosa-reduce-transposes"
DECOMPOSE = "tosa-optional-decompositions"
SHAPES = "tosa-infer-shapes"
PASSES = [
    *(Pass(name) for name in (CANONICALIZE, FOLD, FOLD_MORE, DECOMPOSE)),
    *(Pass(name, is_greedy=False) for name in (TRANSPOSES, SHAPES, "cse")),
]
DEFAULT_PASSES = [CANONICALIZE, FOLD, TRANSPOSES, DECOMPOSE]
# In these, a pass also meets what the canonicalizer would have removed.
OTHER_PIPELINES = [
    [TRANSPOSES, CANONICALIZE],
    [DECOMPOSE, CANONICALIZE],
    [SHAPES, "cse", CANONICALIZE, FOLD_MORE],
]


class OlderPipeline(OptPipeline):
    """In LLVM 21, enumerations are strings."""

    def prepare(self, batch: Sequence[Request]) -> None:
        for request in batch:
            request.graph = re.sub(r"#tosa\.\w+<(\w+)>", r'"\1"', request.graph)
        super().prepare(batch)


def main(tool: str, server: str = "") -> None:
    printed = subprocess.run([tool, "--version"], capture_output=True, text=True, check=True).stdout
    found = re.search(r"LLVM version (\d+)", printed)
    if found is None or int(found[1]) < 21:
        sys.exit(f"{tool} must be of LLVM 21 or later, which has TOSA 1.0. It says:\n{printed}")
    kind = OlderPipeline if found[1] == "21" else OptPipeline
    quick_tool = OptServer([server, "func", "tosa"]) if server else None
    serve_pipeline(
        kind([tool], "tosa", PASSES, DEFAULT_PASSES, OTHER_PIPELINES, quick_tool),
        [("version", found[1]), ("batch", "1024"), ("cost", "alone=50"), ("verifies", "")],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
