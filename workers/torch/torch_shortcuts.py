"""Leaves out work of torch.compile that cannot change what it generates."""

import functools
from typing import Any

import sympy  # type: ignore[import-untyped]
from torch._dynamo import config, guards
from torch._inductor.dtype_propagation import DtypePropagationOpsHandler
from torch._inductor.utils import op_dtype_propagation_rules


def is_linear(index: Any) -> bool:
    terms = (term.as_coeff_Mul() for term in sympy.Add.make_args(index))
    return all(factor.is_Integer and (rest.is_Symbol or rest == 1) for factor, rest in terms)


def take_shortcuts() -> None:
    simplify = functools.lru_cache(1 << 12)(sympy.simplify)
    # Most indices are sums of loop counters, which have no simpler form.
    sympy.simplify = lambda x, **options: (
        x if isinstance(x, sympy.Expr) and is_linear(x) else simplify(x, **options)
    )
    config.run_gc_after_compile = False
    # It flushes the processor's cache, to time the guards for a log.
    vars(guards)["profile_guard_manager"] = lambda *_: 0.0
    # This object is a singleton, but fills its table of rules anew for each op of each kernel.
    fill = DtypePropagationOpsHandler.__init__
    fill_once = functools.lru_cache(1)(lambda handler, _: fill(handler))
    DtypePropagationOpsHandler.__init__ = lambda self: fill_once(  # type: ignore[method-assign]
        self, len(op_dtype_propagation_rules)
    )
