"""What can be switched off in torch.compile, to find the part that is at fault."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import torch
from torch._inductor import config, lowering
from torch._inductor.async_compile import AsyncCompile
from torch._inductor.graph import GraphLowering

# From the narrowest to the widest, with the lowerings between the two tables.
SETTINGS: dict[str, dict[str, Any]] = {
    "vectorization": {"cpp.simdlen": 1},
    "buffer_reuse": {"inplace_buffers": False, "allow_buffer_reuse": False},
    "fusion": {"max_fusion_size": 1, "realize_opcount_threshold": 0},
    "patterns": {"pattern_matcher": False, "joint_graph_constant_folding": False},
}
BACKENDS = {
    "inductor": "aot_eager_decomp_partition",
    "decompositions": "aot_eager",
    "aot_autograd": "eager",
}
LOWERING = "lowering/"
MOST_LOWERINGS = 8


def switches(lowered: list[str]) -> list[str]:
    return [*SETTINGS, *(LOWERING + name for name in lowered[:MOST_LOWERINGS]), *BACKENDS]


def backend_without(part: str) -> str:
    return BACKENDS.get(part, "inductor")


@contextmanager
def switched_off(part: str, lowered: list[str]) -> Iterator[None]:
    """`part` may be empty. Adds the ops that Inductor lowers to `lowered`."""
    lower = GraphLowering.call_function

    def watched(graph: GraphLowering, op: Any, args: Any, kwargs: Any) -> Any:
        # An op that shares or changes storage has no kernel that could stand in for it.
        if isinstance(op, torch._ops.OpOverload) and not (op.is_view or op._schema.is_mutable):
            name = op._schema.name.replace("::", ".")
            lowered.extend([] if name in lowered else [name])
            if part == LOWERING + name:
                return lowering.fallback_handler(op, add_to_fallback_set=False)(*args, **kwargs)
        return lower(graph, op, args, kwargs)

    with ExitStack() as patches:
        patches.enter_context(config.patch(SETTINGS.get(part, {})))
        patches.enter_context(mock.patch.object(GraphLowering, "call_function", watched))
        # For the reducer. An error or a wrong shape shows even if the kernels do nothing.
        if part == "kernels":
            idle = mock.patch.object(AsyncCompile, "cpp_pybinding", lambda *_: lambda *_: None)
            patches.enter_context(idle)
        yield
