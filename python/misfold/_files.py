"""Writes graphs and inputs to the files that the command reads."""

import json
import os
import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from misfold import _dialects
from misfold._command import Error, StrPath
from misfold._dialects import Dialect

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# A path, a graph as text, or an object of one of the dialects. Naming their classes would make
# users of one ecosystem install them all.
Graph: TypeAlias = object
Inputs: TypeAlias = "StrPath | Sequence[ArrayLike] | Mapping[str, ArrayLike] | NDArray[Any]"


def graph_file(graph: Graph, stem: Path) -> Path:
    """The file that has the graph. If there is none yet, it is `stem` with an extension."""
    if isinstance(graph, str) and ("{" in graph or "\n" in graph) and not os.path.exists(graph):
        # The command tells a text form from the binary one by its content.
        dialect = _dialects.of_text(graph)
        path = stem.with_suffix(".txt" if dialect.text_export else dialect.extensions[0])
        # Text in a test is indented as a whole, which Python's own syntax does not allow.
        path.write_text(textwrap.dedent(graph) if path.suffix == ".py" else graph, encoding="utf-8")
        return path
    if isinstance(graph, str | os.PathLike):
        # The command would take a name that starts with "-" for a flag.
        return Path(graph).absolute()
    dialect = _dialects.of_object(graph)
    path = stem.with_suffix(dialect.extensions[0])
    path.write_bytes(dialect.dump(graph))
    return path


def is_torch_call(graph: Graph, arguments: Any) -> bool:
    """Whether this is a PyTorch module, or a function with PyTorch's tensors as arguments."""
    torch = sys.modules.get("torch")
    if torch is None:
        return False
    if isinstance(graph, torch.nn.Module | torch.export.ExportedProgram):
        return True
    leaves = torch.utils._pytree.tree_leaves(arguments)
    return callable(graph) and any(isinstance(leaf, torch.Tensor) for leaf in leaves)


def has_to_run(path: Path) -> bool:
    """Whether it is the file of a PyTorch program, whose graph shows only when it runs."""
    if path.suffix == ".py" and path.is_file():
        return re.search(rb"(?m)^[^#\n]*\bINPUTS\b", path.read_bytes()) is not None
    return path.suffix.lower() == ".pt2"


def readable(path: Path, stem: Path) -> Path:
    """Traces a PyTorch program that has to be run, which the command does only for `torch`."""
    if not has_to_run(path):
        return path
    return graph_file(_dialects.torch_support().program_text(path), stem)


def case_file(path: Path, stem: str = "case") -> Path | None:
    """The graph in a finding's folder."""
    return next((file for file in path.glob(f"{stem}.*") if file.suffix != ".json"), None)


def dialect_of_file(path: Path) -> Dialect:
    if path.is_dir():
        path = case_file(path) or path
    owners = [d for d in _dialects.DIALECTS if path.suffix.lower() in d.extensions]
    if len(owners) == 1:
        return owners[0]
    try:
        return _dialects.of_text(path.read_text(encoding="utf-8", errors="replace"))
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None


def inputs_file(inputs: "Inputs | None", folder: Path) -> Path | None:
    if inputs is None or isinstance(inputs, str | os.PathLike):
        return None if inputs is None else Path(inputs).absolute()
    # NumPy loads late, since pytest and the command import this package at every start.
    import numpy as np

    named: dict[str, Any]
    if isinstance(inputs, Mapping):
        named = dict(inputs)
    else:
        values = inputs if isinstance(inputs, Sequence) else [inputs]
        named = {f"arr_{index}": value for index, value in enumerate(values)}
    arrays = {name: np.asarray(value) for name, value in named.items() if hasattr(value, "dtype")}
    if named and len(arrays) == len(named) and all(a.dtype.kind in "biuf" for a in arrays.values()):
        _write_npz(folder / "inputs.npz", arrays)
        return folder / "inputs.npz"
    # Lists have no type, and .npz has no bfloat16. In JSON, the types come from the graph.
    case: dict[str, object] = {"inputs": list((named | arrays).values())}
    if isinstance(inputs, Mapping):
        case["input_names"] = list(named)
    (folder / "inputs.json").write_text(json.dumps(case, default=lambda array: array.tolist()))
    return folder / "inputs.json"


def _write_npz(path: Path, arrays: Mapping[str, Any]) -> None:
    """As np.savez, which cannot take an array named `file`."""
    import zipfile

    import numpy as np

    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array)


def _lowered_as_it_is(function: Any, arguments: Any, array_count: int) -> Any:
    """A jitted function has its own shardings and donations. None if it is not jitted, or does not
    take all of the arguments as arrays.
    """
    if not hasattr(function, "lower"):
        return None
    is_named = isinstance(arguments, Mapping)
    lowered = function.lower(**arguments) if is_named else function.lower(*arguments)
    ir = sys.modules["jax"].interpreters.mlir.ir
    main = ir.SymbolTable(lowered.compiler_ir().operation)["main"]
    return lowered if len(main.arguments) == array_count else None


def lower_jax(function: Callable[..., Any], arguments: Any) -> tuple[str, list[Any]]:
    """The function's HLO for these example arguments, and the arrays that it takes. A sharded
    one is given as StableHLO, since HLO cannot hold all that it may say.
    """
    jax = sys.modules.get("jax")
    if jax is None:
        raise TypeError(
            "a function in place of a graph must be a JAX function, and JAX is not imported; "
            "a function of PyTorch needs tensors as example inputs; "
            "a rewrite goes in target="
        )
    if arguments is None:
        raise TypeError("a JAX function needs example arguments, as in check(f, [x, y])")
    if not isinstance(arguments, Mapping | list | tuple):
        arguments = [arguments]
    leaves, tree = jax.tree.flatten(arguments)
    arrays = [jax.numpy.asarray(leaf) for leaf in leaves]

    def flat(*values: Any) -> Any:
        given = jax.tree.unflatten(tree, values)
        return function(**given) if isinstance(given, Mapping) else function(*given)

    lowered = _lowered_as_it_is(function, arguments, len(arrays))
    lowered = lowered or jax.jit(flat, keep_unused=True).lower(*arrays)
    arrays = [
        jax.random.key_data(x) if jax.dtypes.issubdtype(x.dtype, jax.dtypes.prng_key) else x
        for x in arrays
    ]
    stablehlo = lowered.compiler_ir().operation
    if int(stablehlo.attributes["mhlo.num_partitions"]) > 1:
        return stablehlo.get_asm(print_generic_op_form=True), arrays
    module = lowered.compiler_ir("hlo").as_hlo_module()
    # The default options leave out large constants. Their class moves between releases.
    options = sys.modules[type(module).__module__].HloPrintOptions.short_parsable()
    return module.to_string(options), arrays
