"""Slips in TOSA, as misfold writes it, with MLIR's lowering and mlir-runner as the judge."""

import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from arrays import DTYPES
from campaigns import CACHE, ROOT

from misses.detours import DETOURS, Link, detour
from misses.evaluator import Arrays, Evaluator
from misses.formats import CONSTANT, NO_ATTRIBUTE, NO_OP, SWAPPED, Slip, Step, changed_number

OPERATION = re.compile(r'^    (%\w+) = "tosa\.(\w+)"\((.*?)\)(.*) : \((.*)\) -> (\S+)\n', re.M)
ELEMENT_TYPE = re.compile(r"(?:bf|f|i)\d+(?=>$)")
TOSA_NAMES = {"convert": "cast", "multiply": "mul"}
TYPE_NAMES = {"i8": "s8", "i16": "s16", "i32": "s32", "f16": "f16", "bf16": "bf16", "f32": "f32"}
TOSA_TYPES = {name: tosa for tosa, name in TYPE_NAMES.items()}


@dataclass(frozen=True)
class Operation:
    name: str
    op: str
    # Each with its type.
    operands: list[tuple[str, str]]
    attributes: str
    type: str

    @staticmethod
    def parse(found: re.Match[str]) -> "Operation":
        name, op, operands, attributes, types, result = found.groups()
        pairs = zip(operands.split(", "), types.split(", "), strict=True) if operands else []
        return Operation(name, op, list(pairs), attributes, result)

    @property
    def type_name(self) -> str:
        found = ELEMENT_TYPE.search(self.type)
        return TYPE_NAMES.get(found[0], "") if found else ""

    def __str__(self) -> str:
        names, types = (", ".join(pair[part] for pair in self.operands) for part in (0, 1))
        call = f'"tosa.{self.op}"({names}){self.attributes}'
        return f"    {self.name} = {call} : ({types}) -> {self.type}\n"


def swap_operands(old: Operation, random: Random) -> Operation | None:
    operands = list(old.operands)
    if len(operands) < 2:
        return None
    i, j = random.sample(range(len(operands)), 2)
    if operands[i][1].count("x") != operands[j][1].count("x"):
        return None
    operands[i], operands[j] = operands[j], operands[i]
    return replace(old, operands=operands)


def drop_attribute(old: Operation, random: Random) -> Operation | None:
    """Nearly all attributes are required, so a number becomes 0 and a flag false."""
    entries = list(re.finditer(r"(?<=[=:,] )(-?[1-9]\d*|true)(?=[ ,>}])", old.attributes))
    if old.op == "const" or not entries:
        return None
    entry = random.choice(entries)
    neutral = "false" if entry[0] == "true" else "0"
    start, end = entry.span()
    return replace(old, attributes=old.attributes[:start] + neutral + old.attributes[end:])


def change_constant(old: Operation, random: Random) -> Operation | None:
    values = old.attributes.partition(" : ")[0]
    numbers = list(re.finditer(r"(?<=[<\[ ])-?\d+(\.\d+)?(?=[>\],])", values))
    if old.op != "const" or not old.type_name or not numbers:
        return None
    number = random.choice(numbers)
    read = float if "f" in old.type_name else int
    text = str(changed_number(read(number[0]), DTYPES[old.type_name], random))
    return replace(
        old, attributes=old.attributes[: number.start()] + text + old.attributes[number.end() :]
    )


def drop_op(old: Operation, random: Random) -> Operation | None:
    alike = [operand for operand in old.operands if operand[1] == old.type]
    if not alike:
        return None
    return replace(old, op="identity", operands=[random.choice(alike)], attributes="")


EDITS = {
    SWAPPED: swap_operands,
    NO_ATTRIBUTE: drop_attribute,
    CONSTANT: change_constant,
    NO_OP: drop_op,
}


def with_detour(old: Operation, links: list[Link]) -> list[Operation]:
    stem = f"%slip{old.name[1:]}_"
    chain = [replace(old, name=f"{stem}0")]

    def add(
        op: str, operands: list[tuple[str, str]], result: str, text: str = ""
    ) -> tuple[str, str]:
        chain.append(Operation(f"{stem}{len(chain)}", op, operands, text, result))
        return chain[-1].name, result

    def constant(number: str, result: str) -> tuple[str, str]:
        return add("const", [], result, f" <{{values = dense<{number}> : {result}}}>")

    for op, argument in links:
        operands, result = [(chain[-1].name, chain[-1].type)], old.type
        if isinstance(argument, str):
            result = ELEMENT_TYPE.sub(TOSA_TYPES[argument], old.type)
        elif argument is not None:
            operands.append(constant(f"{argument:.9e}", old.type))
        if op == "multiply":
            operands.append(constant("0", "tensor<1xi8>"))
        add(TOSA_NAMES.get(op, op), operands, result)
    return [*chain[:-1], replace(chain[-1], name=old.name)]


class Tosa:
    name = "tosa"
    extension = "mlir"

    def __init__(self) -> None:
        if not (CACHE / "tosa@22/opt").exists():
            raise SystemExit("this needs `misfold setup tosa@22`")
        self._folder = tempfile.TemporaryDirectory()
        runner = ROOT / "scripts/tosa-conformance"
        self.evaluator = Evaluator(sys.executable, runner, "--serve", self._folder.name)

    def evaluate(self, graph: bytes, input_sets: Sequence[Arrays]) -> list[Arrays]:
        return self.evaluator.run([("graph", graph)], input_sets)

    def slip(self, graph: bytes, kind: str, random: Random) -> Slip | None:
        text = graph.decode()
        lines = list(OPERATION.finditer(text))
        for line in random.sample(lines, len(lines)):
            old = Operation.parse(line)
            if kind in DETOURS:
                links = detour(kind, old.type_name, random)
                new = with_detour(old, links) if links else []
            else:
                new = [edited] if (edited := EDITS[kind](old, random)) else []
            if new:
                slipped = text[: line.start()] + "".join(map(str, new)) + text[line.end() :]
                return Slip(old.op, slipped.encode())
        return None

    def steps(self, graph: bytes, inputs: Arrays) -> list[Step]:
        return []
