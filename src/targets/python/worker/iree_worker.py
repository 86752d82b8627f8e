"""The worker of the target `iree`: IREE's rewrites of StableHLO, and then its CPU back end."""

import importlib.metadata
import importlib.util
import zlib
from pathlib import Path

from iree_execution import Executor
from misfold_worker import Reply, Request, allow
from opt_worker import CANONICALIZE, OptPipeline, Pass, serve_pipeline

SIMPLIFY = "iree-stablehlo-canonicalize"
PREPROCESS = "iree-stablehlo-to-stablehlo-preprocessing"
PASSES = [
    Pass(CANONICALIZE),
    Pass(SIMPLIFY),
    Pass("cse", is_greedy=False),
    Pass(PREPROCESS, on_functions=False),
]
# In the order of iree-stablehlo-input-transformation-pipeline.
DEFAULT_PASSES = [CANONICALIZE, SIMPLIFY, "cse", PREPROCESS, SIMPLIFY]
# In this one, preprocessing also meets what would have been simplified away.
OTHER_PIPELINES = [[PREPROCESS, SIMPLIFY]]

# A compile takes as long as rewriting about a thousand graphs.
EXECUTES_ONE_IN = 4096


def package_folder(name: str) -> Path:
    """Importing the package would load all of the compiler."""
    spec = importlib.util.find_spec(name)
    if spec is None or not spec.submodule_search_locations:
        raise SystemExit(f"{name} is missing: install iree-base-compiler and iree-base-runtime")
    return Path(spec.submodule_search_locations[0])


def is_executed(request: Request) -> bool:
    choice = request.options.get("execute", "some")
    if not request.inputs or choice == "none" or request.until not in ("", "compile", "execute"):
        return False
    is_sampled = zlib.crc32(request.graph.encode()) % EXECUTES_ONE_IN == 0
    return choice == "all" or request.trace or bool(request.until) or is_sampled


def main() -> None:
    tools = package_folder("iree.compiler") / "_mlir_libs"
    runner = package_folder("iree._runtime_libs") / "iree-run-module"
    executor = Executor(tools / "iree-compile", runner)
    pipeline = OptPipeline(
        [str(tools / "iree-opt")], "stablehlo", PASSES, DEFAULT_PASSES, OTHER_PIPELINES
    )

    def handle(request: Request, reply: Reply) -> None:
        if request.options.get("execute", "some") not in ("some", "all", "none"):
            reply.add("skip", "--set execute takes some, all or none")
        elif pipeline.answer(request, reply) is not None and is_executed(request):
            executor.answer(request, reply)

    approximations = "IREE's compiler/src/iree/compiler/Codegen/Common/MathTransformPass.cpp"
    greeting = [
        ("version", importlib.metadata.version("iree-base-compiler")),
        ("batch", "512"),
        ("verifies", ""),
        ("executes", ""),
        ("option", "execute=some"),
        allow("approximate-functions", ["execute"], approximations),
    ]
    serve_pipeline(pipeline, greeting, handle)


if __name__ == "__main__":
    main()
