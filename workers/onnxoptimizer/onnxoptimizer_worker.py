"""The worker of the target `onnxoptimizer`."""

from collections.abc import Callable, Collection, Iterator

import onnx
import onnxoptimizer
from driver import PASSES, optimize
from misfold_worker import fired, rule_fields
from onnx_tool import serve_tool


def passes_that_change(
    optimize: Callable[[bytes, list[str]], bytes], model: bytes, passes: list[str], result: bytes
) -> Iterator[str]:
    """For an optimizer that tells nothing: bisects the passes, which together give `result`."""

    def search(low: int, before: bytes, high: int, after: bytes) -> Iterator[str]:
        if before == after:
            return
        if high - low == 1:
            yield passes[low]
            return
        middle = (low + high) // 2
        between = optimize(model, passes[:middle])
        yield from search(low, before, middle, between)
        yield from search(middle, between, high, after)

    if passes:
        yield from search(0, optimize(model, []), len(passes), result)


def optimize_and_tell(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    optimized = optimize(model, disabled)
    enabled = [name for name in PASSES if name not in disabled]
    before, after = model.SerializeToString(), optimized.SerializeToString()
    fired(*passes_that_change(onnxoptimizer.C.optimize, before, enabled, after))
    return optimized


if __name__ == "__main__":
    RULES = rule_fields(name for name in PASSES if name != "nop")
    serve_tool("onnxoptimizer", optimize_and_tell, PASSES, RULES)
