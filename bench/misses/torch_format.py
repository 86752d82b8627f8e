"""Slips in PyTorch programs, as misfold writes them, with eager PyTorch as the judge."""

import ast
from collections.abc import Sequence
from random import Random

from misses.detours import DETOURS, detour
from misses.evaluator import Arrays, Evaluator, newest_worker
from misses.formats import CONSTANT, NO_ATTRIBUTE, NO_OP, SWAPPED, Slip, Step

TORCH_TYPES = {
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"s{bits}": f"int{bits}" for bits in (32, 64)},
    "bf16": "bfloat16",
}


def operands_of(value: ast.expr) -> list[ast.Name]:
    return [x for x in ast.walk(value) if isinstance(x, ast.Name) and x.id != "torch"]


def swap_operands(line: ast.Assign, random: Random) -> bool:
    if isinstance(line.value, ast.BinOp):
        line.value.left, line.value.right = line.value.right, line.value.left
        return True
    operands = operands_of(line.value)
    if len(operands) < 2:
        return False
    a, b = random.sample(operands, 2)
    a.id, b.id = b.id, a.id
    return True


def drop_attribute(line: ast.Assign, random: Random) -> bool:
    call = line.value
    if not isinstance(call, ast.Call):
        return False
    if call.keywords:
        del call.keywords[random.randrange(len(call.keywords))]
    elif call.args and not operands_of(call.args[-1]):
        del call.args[-1]
    else:
        return False
    return True


def change_constant(line: ast.Assign, random: Random) -> bool:
    numbers = [
        (x, x.value)
        for x in ast.walk(line.value)
        if isinstance(x, ast.Constant) and isinstance(x.value, int | float)
    ]
    if not numbers:
        return False
    constant, old = random.choice(numbers)
    constant.value = not old if isinstance(old, bool) else random.choice([old + 1, old * 2, -old])
    return True


def drop_op(line: ast.Assign, random: Random) -> bool:
    operands = operands_of(line.value)
    if operands:
        line.value = ast.parse(f"{random.choice(operands).id}.clone()", mode="eval").body
    return bool(operands)


def add_detour(line: ast.Assign, type_name: str, kind: str, random: Random) -> bool:
    text = f"({ast.unparse(line.value)})"
    links = detour(kind, type_name, random)
    for op, argument in links:
        if isinstance(argument, str):
            text += f".to(torch.{TORCH_TYPES[argument]})"
        else:
            text += f".{op.replace('multiply', 'mul')}({'' if argument is None else argument})"
    line.value = ast.parse(text, mode="eval").body
    return bool(links)


EDITS = {
    SWAPPED: swap_operands,
    NO_ATTRIBUTE: drop_attribute,
    CONSTANT: change_constant,
    NO_OP: drop_op,
}


def op_of(value: ast.expr) -> str:
    if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
        return value.func.attr
    return type(value.op if isinstance(value, ast.BinOp) else value).__name__


class Torch:
    name = "aten"
    extension = "py"

    def __init__(self) -> None:
        self.evaluator = Evaluator(newest_worker("torch@2.14.1"), "cpu")

    def evaluate(self, graph: bytes, input_sets: Sequence[Arrays]) -> list[Arrays]:
        return self.evaluator.run([("aten", graph), ("option", b"execute=eager")], input_sets)

    def slip(self, graph: bytes, kind: str, random: Random) -> Slip | None:
        tree = ast.parse(graph)
        function = next(x for x in tree.body if isinstance(x, ast.FunctionDef))
        lines = [x for x in function.body if isinstance(x, ast.Assign)]
        # The text gives only the types of inputs. A wrong guess is one more conversion.
        types = [
            ast.literal_eval(x.annotation).partition("[")[0]
            for x in function.args.args
            if x.annotation
        ]
        for line in random.sample(lines, len(lines)):
            op = op_of(line.value)
            if (
                add_detour(line, random.choice(types or ["f32"]), kind, random)
                if kind in DETOURS
                else EDITS[kind](line, random)
            ):
                return Slip(op, f"{ast.unparse(tree)}\n".replace("--", "").encode())
        return None

    def steps(self, graph: bytes, inputs: Arrays) -> list[Step]:
        return []
