"""Slips in HLO text, as misfold prints it, with XLA's HloEvaluator as the judge."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from arrays import DTYPES, TYPE_NAMES

from misses.detours import DETOURS, Link, detour
from misses.evaluator import Arrays, Evaluator, newest_worker
from misses.formats import CONSTANT, NO_ATTRIBUTE, NO_OP, SWAPPED, Slip, Step, changed_number

ENTRY = "ENTRY main {\n"
INSTRUCTION = re.compile(r"  (ROOT )?(\S+) = (.+?) ([a-z0-9-]+)\((.*?)\)(, \w+=.*)?$", re.M)
ARRAY_TYPE = re.compile(r"\w+(?=\[)")
NO_AXES = ", dimensions={}"
# A whole attribute, a part of a window, or an entry of a list.
DROPPABLE = (
    r", \w+=(\{.*?\}(?=, |$)|[^,{]+)",
    r" \w+=[-\d_x]+(?=[ }])",
    r"(?<=[{,])\d+,|,?(?<=[{,])\d+(?=})",
)
CAN_WRAP = {
    *("abs", "add", "convolution", "dot", "multiply", "negate", "power", "subtract"),
    *("reduce", "reduce-window", "scatter", "select-and-scatter"),
}


@dataclass(frozen=True)
class Instruction:
    root: str
    name: str
    shape: str
    op: str
    arguments: str
    attributes: str = ""

    @property
    def operands(self) -> list[str]:
        is_source = self.op in ("parameter", "constant", "iota")
        return [] if is_source else re.findall(r"[^, ]+", self.arguments)

    def __str__(self) -> str:
        call = f"{self.op}({self.arguments}){self.attributes}"
        return f"  {self.root}{self.name} = {self.shape} {call}\n"


def parse(graph: bytes) -> tuple[str, list[Instruction]]:
    """Returns the text before the entry computation, and that one's instructions."""
    bodies, _, entry = graph.decode().partition(ENTRY)
    return bodies, [Instruction(*parts) for parts in INSTRUCTION.findall(entry)]


def module(bodies: str, entry: Sequence[Instruction]) -> bytes:
    return f"{bodies}{ENTRY}{''.join(map(str, entry))}}}\n".encode()


def swap_operands(old: Instruction, random: Random) -> Instruction | None:
    operands = old.operands
    if len(operands) < 2:
        return None
    i, j = random.sample(range(len(operands)), 2)
    operands[i], operands[j] = operands[j], operands[i]
    return replace(old, arguments=", ".join(operands))


def drop_attribute(old: Instruction, random: Random) -> Instruction | None:
    spans = [found.span() for part in DROPPABLE for found in re.finditer(part, old.attributes)]
    if not spans:
        return None
    start, end = random.choice(spans)
    return replace(old, attributes=old.attributes[:start] + old.attributes[end:])


def change_constant(old: Instruction, random: Random) -> Instruction | None:
    elements = list(re.finditer(r"[^{}, ]+", old.arguments))
    if old.op != "constant" or old.shape.startswith("(") or not elements:
        return None
    element = random.choice(elements)
    dtype = DTYPES[ARRAY_TYPE.findall(old.shape)[0]]
    read = json.loads if dtype.kind in "biu" else float
    text = str(changed_number(read(element[0]), dtype, random)).lower()
    start, end = element.span()
    return replace(old, arguments=old.arguments[:start] + text + old.arguments[end:])


def drop_op(old: Instruction, random: Random) -> Instruction | None:
    if not old.operands:
        return None
    return replace(old, op="copy", arguments=random.choice(old.operands), attributes="")


EDITS = {
    SWAPPED: swap_operands,
    NO_ATTRIBUTE: drop_attribute,
    CONSTANT: change_constant,
    NO_OP: drop_op,
}


def with_detour(old: Instruction, links: list[Link]) -> list[Instruction]:
    chain = [replace(old, root="", name=f"{old.name}_before")]

    def add(shape: str, op: str, *arguments: str, attributes: str = "") -> str:
        name = f"{old.name}_{len(chain)}"
        chain.append(Instruction("", name, shape, op, ", ".join(arguments), attributes))
        return name

    for op, argument in links:
        value = chain[-1].name
        if isinstance(argument, str):
            add(ARRAY_TYPE.sub(argument, old.shape), op, value)
        elif argument is None:
            add(old.shape, {"exp": "exponential"}.get(op, op), value)
        else:
            number = add(f"{ARRAY_TYPE.findall(old.shape)[0]}[]", "constant", repr(argument))
            add(old.shape, op, value, add(old.shape, "broadcast", number, attributes=NO_AXES))
    return [*chain[:-1], replace(chain[-1], root=old.root, name=old.name)]


def reader(entry: list[Instruction], value: Instruction) -> str:
    """The op that first uses a constant or its broadcast."""
    user = next((x for x in entry if value.name in x.operands), None)
    if user is None:
        return value.op
    return reader(entry, user) if user.op == "broadcast" else user.op


def alone(bodies: str, instruction: Instruction, first_type: str, operands: Arrays) -> bytes:
    """Where the first operand's type is another than it was, the result and bodies follow it."""
    names = [f"operand{i}" for i in range(len(operands))]
    entry = [
        Instruction("", names[i], f"{TYPE_NAMES[x.dtype]}{list(x.shape)}", "parameter", str(i))
        for i, x in enumerate(operands)
    ]
    root = replace(instruction, root="ROOT ", arguments=", ".join(names))
    if (new_type := TYPE_NAMES[operands[0].dtype]) != first_type:
        bodies = re.sub(r"\bs\d+(?=\[)", new_type, bodies)
        root = replace(root, shape=ARRAY_TYPE.sub(new_type, root.shape))
    return module(bodies, [*entry, root])


def cut(bodies: str, entry: list[Instruction], old: Instruction) -> bytes:
    number = sum(x.op == "parameter" for x in entry)
    fed = Instruction(old.root, old.name, old.shape, "parameter", str(number))
    unused = [replace(old, root="", name="unused")] if old.op == "parameter" else []
    return module(bodies, [*unused, *(fed if x is old else x for x in entry)])


class Hlo:
    name = extension = "hlo"

    def __init__(self) -> None:
        self.evaluator = Evaluator(newest_worker("xla@2.19.1"))

    def evaluate(self, graph: bytes, input_sets: Sequence[Arrays]) -> list[Arrays]:
        request = [("graph", graph), ("option", b"passes="), ("option", b"evaluate=true")]
        return self.evaluator.run(request, input_sets)

    def slip(self, graph: bytes, kind: str, random: Random) -> Slip | None:
        bodies, entry = parse(graph)
        for i in random.sample(range(len(entry)), len(entry)):
            old = entry[i]
            if kind in DETOURS:
                if links := detour(kind, old.shape.partition("[")[0], random):
                    entry[i : i + 1] = with_detour(old, links)
                    return Slip(old.op, module(bodies, entry))
            elif (new := EDITS[kind](old, random)) is not None:
                op = reader(entry, old) if kind == CONSTANT else old.op
                entry[i] = new
                return Slip(op, module(bodies, entry))
        return None

    def steps(self, graph: bytes, inputs: Arrays) -> list[Step]:
        bodies, entry = parse(graph)
        shape, names = ", ".join(x.shape for x in entry), ", ".join(x.name for x in entry)
        everything = Instruction("ROOT ", "everything", f"({shape})", "tuple", names)
        exposed = module(bodies, [*(replace(x, root="") for x in entry), everything])
        results = self.evaluate(exposed, [inputs])
        if not results:
            return []
        leaves = iter(results[0])
        values = {x.name: [next(leaves) for _ in ARRAY_TYPE.findall(x.shape)] for x in entry}
        steps = []
        for x in entry:
            operands = [leaf for name in x.operands for leaf in values[name]]
            terms = [i for i in range(len(operands)) if (x.op, i) != ("scatter", 1)]
            first_type = TYPE_NAMES[operands[0].dtype] if operands else ""
            graphs = partial(alone, bodies, x, first_type), partial(cut, bodies, entry, x)
            steps.append(Step(x.op, operands, values[x.name], terms * (x.op in CAN_WRAP), *graphs))
        return steps
