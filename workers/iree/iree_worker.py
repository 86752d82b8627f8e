"""The worker of the target `iree`: IREE's rewrites of StableHLO, and then its CPU back end."""

import importlib.metadata
import io
import re

from driver import package_folder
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

# Preprocessing runs these too.
SIMPLIFYING_PATTERN = re.compile(
    r"Canon\b|MergeConsecutiveReshapes|TransposeIsReshape|ReorderElementwiseAndShapeOp"
)


class IreePipeline(OptPipeline):
    def owner_of(self, rule: str) -> str:
        return SIMPLIFY if SIMPLIFYING_PATTERN.search(rule) else ""


def main() -> None:
    opt = package_folder("iree.compiler") / "_mlir_libs/iree-opt"
    executor = Executor()
    pipeline = IreePipeline([str(opt)], "stablehlo", PASSES, DEFAULT_PASSES, OTHER_PIPELINES)

    def handle(request: Request, reply: Reply) -> None:
        way = request.options.get("execute", "some")
        # The compiler starts from the original, and runs the same rewrites itself. If it
        # refuses the graph, they tell whether that is one of their defects.
        is_left_to_compiler = way == "only" and (
            not executor.refuses(request.graph) or pipeline.answer(request, Reply(io.BytesIO()))
        )
        goes_on = is_left_to_compiler or pipeline.answer(request, reply)
        if goes_on and way in ("true", "only") and request.until in ("", "compile", "execute"):
            executor.answer(request, reply)

    approximations = "IREE's compiler/src/iree/compiler/Codegen/Common/MathTransformPass.cpp"
    greeting = [
        ("version", importlib.metadata.version("iree-base-compiler")),
        ("batch", "512"),
        ("cost", "execution=1000"),
        ("verifies", ""),
        ("executes", "execute"),
        ("option", "execute=some"),
        ("values", "execute=some|true|only|false"),
        ("preset", "iree-compile execute=only"),
        allow("approximate-functions", ["execute"], approximations),
    ]
    serve_pipeline(pipeline, greeting, handle)


if __name__ == "__main__":
    main()
