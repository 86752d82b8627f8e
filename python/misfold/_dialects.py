"""How each ecosystem's objects become files for the command, and graphs for a rewrite."""

import importlib
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Dialect:
    """The defaults are those of a dialect whose rewrites take and return text."""

    # As in --set format=NAME.
    name: str
    # The field of the worker protocol that holds a graph.
    field: str
    # Objects and text are saved with the first.
    extensions: tuple[str, ...]
    # A regular expression that only this dialect's text matches.
    text_pattern: str
    # The `misfold export` format that gives a case as text, if its file is not text.
    text_export: str = ""
    # The class that a rewrite takes and returns.
    module: str = "builtins"
    class_name: str = "str"
    # From what a worker is sent to such an object, and back.
    load: Callable[[bytes], Any] = bytes.decode
    dump: Callable[[Any], bytes] = str.encode
    # In place of those two for a rewrite, if writing its result needs what it was given.
    lend: Callable[[bytes], tuple[Any, Callable[[Any], bytes]]] | None = None
    # What a rewrite may wrap its result in has this attribute.
    wrapped_as: str = ""

    def for_rewrite(self, given: bytes) -> tuple[Any, Callable[[Any], bytes]]:
        """The object for a rewrite, and the function that writes its result."""
        return self.lend(given) if self.lend else (self.load(given), self.dump)

    def owns(self, graph: object) -> bool:
        # If its module was never imported, there is no such object.
        module = sys.modules.get(self.module)
        return module is not None and isinstance(graph, getattr(module, self.class_name))

    def import_module(self) -> None:
        importlib.import_module(self.module)

    @property
    def type_name(self) -> str:
        return f"{self.module}.{self.class_name}".removeprefix("builtins.")


def _load_onnx(data: bytes) -> Any:
    return sys.modules["onnx"].ModelProto.FromString(data)


def torch_support() -> Any:
    return importlib.import_module("misfold._torch")


DIALECTS = (
    Dialect(
        name="aten",
        field="aten",
        extensions=(".py", ".pt2"),
        text_pattern=r"(?m)^\s*def f\(",
        module="torch.fx",
        class_name="GraphModule",
        load=lambda data: torch_support().load_graph(data),
        dump=lambda module: torch_support().program_text(module).encode(),
        lend=lambda data: torch_support().open_graph(data),
        wrapped_as="graph_module",
    ),
    Dialect(
        name="onnx",
        field="onnx",
        extensions=(".onnx", ".onnxtxt", ".pb"),
        text_pattern=r"\bopset_import\s*:|\)\s*=>\s*\(",
        text_export="onnxtxt",
        module="onnx",
        class_name="ModelProto",
        load=_load_onnx,
        dump=lambda model: model.SerializeToString(),
    ),
    Dialect(name="tfl", field="tfl", extensions=(".mlir", ".tflite"), text_pattern=r'= "?tfl\.'),
    Dialect(
        name="stablehlo",
        field="graph",
        extensions=(".mlir",),
        text_pattern=r'= "?(stablehlo|chlo|sdy)\.',
    ),
    Dialect(name="tosa", field="graph", extensions=(".mlir",), text_pattern=r'= "?tosa\.'),
    Dialect(name="hlo", field="graph", extensions=(".hlo",), text_pattern=r"\b(HloModule|ENTRY)\b"),
)


def named(name: str) -> Dialect:
    for dialect in DIALECTS:
        if dialect.name == name:
            return dialect
    names = ", ".join(dialect.name for dialect in DIALECTS)
    raise ValueError(f"there is no dialect {name!r}; there are {names}")


def of_text(text: str) -> Dialect:
    """Text that matches no dialect is HLO, as it is for the command."""
    matching = (dialect for dialect in DIALECTS if re.search(dialect.text_pattern, text))
    return next(matching, named("hlo"))


def of_object(graph: object) -> Dialect:
    for dialect in DIALECTS:
        if dialect.owns(graph):
            return dialect
    classes = " or ".join(sorted({dialect.type_name for dialect in DIALECTS} - {"str"}))
    kind = f"{type(graph).__module__}.{type(graph).__qualname__}".removeprefix("builtins.")
    raise TypeError(f"a graph is a path, text, or an {classes}, and not {kind}")
