"""The worker of the target `onnxruntime`: each optimization level, and then execution."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

import onnxruntime
import onnxruntime.datasets
from arrays import decode, encode
from driver import LEVELS, new_session
from misfold_worker import (
    Handler,
    Reply,
    Request,
    fired,
    rule_fields,
    serve_requests,
)
from onnxruntime_kernels import kernel_allowances
from onnxruntime_rules import TransformerLog, fired_rules, known_rules
from own_errors import is_the_optimizers, optimizer_at_work, skipping_own_errors

# Rules and transformers in the order in which they run. A version ignores those that it lacks.
SWITCHES = """
EliminateIdentity EliminateSlice UnsqueezeElimination EliminateDropout ExpandElimination
CastElimination PreShapeNodeElimination NoopElimination DivMulFusion FuseReluClip GemmSumFusion
GemmTransposeFusion NotWhereFusion ConvAddFusion ConvMulFusion ConvBNFusion Pad_Fusion
MatMul_BatchNormalization_Fusion DoubleQDQPairsRemover ConstantSharing
CommonSubexpressionElimination ConstantFolding
MatMulAddFusion ReshapeFusion SliceConcatToSpaceToDepthFusion GeluFusionL1 LayerNormFusionL1
QDQPropagationTransformer WhereDummyDq TransposeOptimizer ClipQuantRewrite ReluQuantRewrite
TransposeOptimizer_CPUExecutionProvider QDQS8ToU8Transformer QDQSelectorActionTransformer
GemmActivationFusion MatMulIntegerToFloatFusion DynamicQuantizeMatMulFusion ConvActivationFusion
GeluFusion GeluFusionL2 LayerNormFusion LayerNormFusionL2 SimplifiedLayerNormFusion AttentionFusion
EmbedLayerNormFusion GatherSliceToSplitFusion GatherToSliceFusion MatmulTransposeFusion
BiasGeluFusion SkipLayerNormFusion BiasSkipLayerNormFusion FastGeluFusion QuickGeluFusion
SwiGluFusion BiasSoftmaxFusion BiasDropoutFusion MatMulScaleFusion MatMulActivationFusion
Avx2WeightS8ToU8Transformer MatMulNBitsFusion
QDQFinalCleanupTransformer NchwcTransformer NhwcTransformer ConvAddActivationFusion
FuseFp16InitializerToFp32NodeTransformer
"""

# Telling which rules fired takes a session for each suspect. Only campaigns ask, on small graphs.
LARGE_MODEL_BYTES = 1 << 20

# By default, kernels split large work among threads. Starting them would slow small graphs down.
THREADED_FROM_BYTES = 1 << 14
THREADS = 4

QUIET = onnxruntime.RunOptions()
QUIET.log_severity_level = 4


def is_large(request: Request) -> bool:
    inputs = sum(len(data) for tensors in request.inputs[:1] for _, data in tensors)
    return len(request.model) + inputs >= THREADED_FROM_BYTES


class Runtime:
    """Makes sessions, and keeps the optimized models in memory."""

    def __init__(self) -> None:
        onnxruntime.set_default_logger_severity(4)
        self._saved = ctypes.CDLL(None).memfd_create(b"optimized", 0)  # Not in conda's os.
        self._log = TransformerLog()

    def _session(
        self, request: Request, level: str, saves: bool, logs: bool = False, off: Iterable[str] = ()
    ) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = 1
        options.intra_op_num_threads = THREADS if is_large(request) else 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 1 if logs else 4
        options.enable_cpu_mem_arena = False
        if saves:
            options.optimized_model_filepath = f"/proc/self/fd/{self._saved}"
        with optimizer_at_work(), self._log.recording() if logs else nullcontext():
            return new_session(request.model, level, [*request.listed("disable"), *off], options)

    def _changed_by(self, request: Request, level: str, off: Iterable[str] = ()) -> list[str]:
        self._session(request, level, saves=False, logs=True, off=off)
        return self._log.changed()

    def _report_rules(self, request: Request, level: str, optimized: bytes) -> None:
        def without(rules: set[str]) -> list[str]:
            try:
                return self._changed_by(request, level, rules)
            except Exception:  # These are not the request's options, so it is no finding.
                return []

        changed = without(set()) if request.trace else self._log.changed()
        fired(*fired_rules(changed, request.model, optimized, without))

    def rules(self) -> list[str]:
        model = Path(onnxruntime.datasets.get_example("sigmoid.onnx")).read_bytes()
        self._session(Request(model=model), "all", saves=False, logs=True)
        return known_rules(self._log.ran())

    @staticmethod
    def _run(session: onnxruntime.InferenceSession, request: Request) -> list[list[bytes]]:
        names = request.input_names
        feeds = [
            {name: decode(*tensor) for name, tensor in zip(names, inputs, strict=True)}
            for inputs in request.inputs
        ]
        with optimizer_at_work():
            results = [session.run(None, feed, QUIET) for feed in feeds]
        return [[encode(output) for output in outputs] for outputs in results]

    def _optimize_and_run(self, request: Request, reply: Reply) -> None:
        levels = list(LEVELS)
        levels = levels[: levels.index(request.options.get("level", "all")) + 1]
        if request.until in levels:
            levels = levels[: levels.index(request.until) + 1]
        names_rules = request.wants_rules and len(request.model) < LARGE_MODEL_BYTES
        for level in levels if request.trace else levels[-1:]:
            reply.add("stage", level)
            # Catching the log would also catch the last words of a crash, which a trace needs.
            session = self._session(
                request, level, saves=True, logs=names_rules and not request.trace
            )
            optimized = os.pread(self._saved, os.fstat(self._saved).st_size, 0)
            reply.add("onnx", optimized)
        if names_rules:
            self._report_rules(request, levels[-1], optimized)
        if request.until in levels:
            return
        reply.add("stage", "execute")
        reply.add_outputs(self._run(session, request))

    def handle(self, request: Request, reply: Reply) -> None:
        try:
            self._optimize_and_run(request, reply)
        except Exception:
            # An error is the optimizer's only if the model runs without it.
            try:
                self._run(self._session(request, "load", saves=False), request)
            except Exception as error:
                if not is_the_optimizers(error):
                    raise
                missing = "NOT_IMPLEMENTED" in str(error)
                reason = "no kernel" if missing else "ONNX Runtime rejects it unoptimized too"
                reply.add("skip", f"{reason}: {error}")
                return
            raise


def start() -> Handler:
    return skipping_own_errors(Runtime().handle)


def greet_rules() -> Iterator[tuple[str, str]]:
    """A generator, so that its session is made after the fork."""
    yield from rule_fields(Runtime().rules())
    # A fusion may be scheduled at two levels, as FusionL1 and FusionL2, with one code.
    for name in SWITCHES.split():
        if name.endswith(("L1", "L2")):
            yield "alias-in-any-stage", f"{name}={name[:-2]}"


if __name__ == "__main__":
    GREETING = {
        "version": onnxruntime.__version__,
        "reads": "onnx",
        "verifies": "",
        "executes": "",
        "batch": "32",
        "cost": "rules=16",
        "option": "level=all|extended",
        "values": "level=" + "|".join(LEVELS),
        "list": "|".join(["disable=", *SWITCHES.split()]),
        "blame": "disable",
    }
    # Every level but the first folds constants.
    ALLOWANCES = kernel_allowances("basic", "extended", "all", "execute")
    serve_requests(start, chain(GREETING.items(), ALLOWANCES, greet_rules()), fork=True)
