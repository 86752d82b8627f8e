"""Builds the C++ kernels of many programs as one translation unit.

g++ takes half a second for an empty file with Inductor's header, and far less for each kernel.
The kernels run once or twice, so the unit is optimized lightly.
"""

import ctypes
import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from torch._inductor.async_compile import AsyncCompile
from torch._inductor.codecache import CppPythonBindingsCodeCache
from torch._inductor.exc import CppCompileError

INCLUDE = re.compile(r"^ *#include .*$", re.MULTILINE)


class NotBuilt(Exception):
    """A program has been compiled as far as the call of a kernel that waits for its build."""


class _Word(ctypes.Union):
    _fields_ = (("integer", ctypes.c_int64), ("real", ctypes.c_double))


class Kernel:
    def __init__(self, types: list[str], source: str) -> None:
        self.types, self.source = types, source
        self.waits = True
        # Takes the address of the arguments, as words.
        self.entry: Callable[[int], None] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.waits:
            raise NotBuilt
        if self.entry is None:
            # As PyTorch builds it, and with the error that PyTorch would give.
            return CppPythonBindingsCodeCache.load_pybinding(self.types, self.source)(*arguments)
        words = (_Word * len(arguments))()
        for word, kind, value in zip(words, self.types, arguments, strict=True):
            if kind in ("float", "double"):
                word.real = value
            else:
                word.integer = value.data_ptr() if kind.endswith("*") else value
        return self.entry(ctypes.addressof(words))


def _unit(kernels: list[Kernel]) -> str:
    includes = sorted({line for kernel in kernels for line in INCLUDE.findall(kernel.source)})
    lines, cases = [*includes, "union Word { int64_t integer; double real; };"], []
    for number, kernel in enumerate(kernels):
        body = INCLUDE.sub("", kernel.source).replace('extern "C"', "")
        lines.append(f'#line 1 "kernel-{number}"\nnamespace n{number} {{\n{body}\n}}')
        arguments = [
            f"({kind})words[{k}].{'real' if kind in ('float', 'double') else 'integer'}"
            for k, kind in enumerate(kernel.types)
        ]
        cases.append(f"case {number}: return n{number}::kernel({', '.join(arguments)});")
    return "\n".join(
        [
            *lines,
            '#line 1 "dispatch"\nextern "C" void kernel(int64_t number, uintptr_t address) {',
            "const Word* words = reinterpret_cast<const Word*>(address);",
            f"switch (number) {{ {' '.join(cases)} }} }}",
        ]
    )


def _build(kernels: list[Kernel]) -> None:
    """Leaves out those that do not compile."""
    while kernels:
        try:
            entry = CppPythonBindingsCodeCache.load_pybinding(
                ["int64_t", "uintptr_t"], _unit(kernels), extra_flags=("-O1",)
            )
        except CppCompileError as error:
            places = re.findall(r"kernel-(\d+):\d+:\d+: +(?:error|required)", error.output)
            faulty = set(map(int, places)) or set(range(len(kernels)))
            kernels = [kernel for number, kernel in enumerate(kernels) if number not in faulty]
            continue
        for number, kernel in enumerate(kernels):
            kernel.entry = functools.partial(entry, number)
        return


@contextmanager
def shared_build() -> Iterator[list[Kernel]]:
    """Inductor's kernels are added to the list, and are built at the end."""
    kernels: list[Kernel] = []
    by_source: dict[str, Kernel] = {}

    def defer(_: Any, types: list[str], source: str) -> Kernel:
        kernels.append(by_source.setdefault(source, Kernel(types, source)))
        return kernels[-1]

    try:
        with mock.patch.object(AsyncCompile, "cpp_pybinding", defer):
            yield kernels
        _build(list(by_source.values()))
    finally:
        for kernel in kernels:
            kernel.waits = False


def kinds_of_code(kernel: Kernel) -> set[str]:
    """Each function that a loop nest calls, together with the form of that nest."""
    kinds = set()
    for nest in re.split(r"\n    \{\n", kernel.source)[1:]:
        depth = len(set(re.findall(r"for\s*\(\w+ (x\d)", nest)))
        marks = ("Vectorized", "C10_UNLIKELY", "_acc", "in_out_ptr", "ks0", "[&]")
        stores = min(len(set(re.findall(r"out_ptr\d+", nest))), 3)
        form = f"{depth} {stores} {''.join('01'[mark in nest] for mark in marks)}"
        calls = re.findall(r"(\w+)(?:<([\w: ,]+)>)?(?:::\w+)?\(", nest)
        kinds |= {f"{form}", *(f"{name}<{types}> {depth > 1}" for name, types in calls)}
    return kinds
