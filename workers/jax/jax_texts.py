"""The forms of a program that the worker reads and writes."""

import importlib
import importlib.util
import re
from collections.abc import Sequence
from typing import Any

import jax
import jax.interpreters.mlir
from jaxlib import _jax, xla_client

# These classes moved in 0.10.
hlo: Any = (
    importlib.import_module("jaxlib._hlo") if importlib.util.find_spec("jaxlib._hlo") else _jax
)


def _sharding_text(sharding: Any) -> str:
    return str(xla_client.HloSharding.from_proto(sharding))


def module_text(module: Any, devices: int = 1) -> str:
    """XLA does not print how the shards of a partitioned module make up its arrays."""
    text = str(module.to_string(hlo.HloPrintOptions.short_parsable()))
    if devices == 1:
        return text
    header, _, body = text.partition("\n")
    header += f", num_partitions={devices}"
    if (outputs := module.spmd_output_sharding) is not None:
        inputs = ", ".join(map(_sharding_text, module.spmd_parameters_shardings or []))
        header += f", spmd_parameters_shardings={{{inputs}}}"
        header += f", spmd_output_sharding={_sharding_text(outputs)}"
    return f"{header}\n{body}"


def proto_text(serialized: bytes, devices: int) -> str:
    return module_text(hlo.HloModule.from_serialized_hlo_module_proto(serialized), devices)


def is_sharded(stablehlo: str) -> bool:
    return bool(re.search(r'num_partitions"?\s*=\s*(?!1\b)\d|devices=\[|<\["\w+"=', stablehlo))


def with_replica_count(hlo_text: str, stablehlo: str) -> str:
    """The translation leaves it out, since JAX passes it as an option of the compile."""
    header, _, body = hlo_text.partition("\n")
    found = re.search(r'mhlo\.num_replicas"?\s*=\s*(\d+)', stablehlo)
    if found and found[1] != "1" and "replica_count=" not in header:
        header += f", replica_count={found[1]}"
    return f"{header}\n{body}"


def generic_form(stablehlo: str) -> str:
    with jax.interpreters.mlir.make_ir_context():
        module = jax.interpreters.mlir.ir.Module.parse(stablehlo)
        return str(module.operation.get_asm(print_generic_op_form=True))


def result_shapes(stablehlo: str) -> list[Sequence[int]]:
    with jax.interpreters.mlir.make_ir_context():
        module = jax.interpreters.mlir.ir.Module.parse(stablehlo)
        main: Any = jax.interpreters.mlir.ir.SymbolTable(module.operation)["main"]
        return [result.shape for result in main.type.results]


def to_stablehlo(text: str) -> str:
    """misfold sends a graph as StableHLO if it is for Shardy, or came from such a file."""
    if text.startswith('"builtin.module"'):
        return text
    try:
        proto = hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
        return str(_jax.mlir.xla_computation_to_mlir_module(hlo.XlaComputation(proto)))
    except jax.errors.JaxRuntimeError as error:
        raise NotImplementedError(f"StableHLO cannot say it: {error}") from error
