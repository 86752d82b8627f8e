"""Tells which of ONNX Runtime's transformers and rules changed a model."""

import ctypes
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# These run, but cannot change a model that misfold sends. docs/results.md has the reasons.
IDLE = """
FreeDimensionOverrideTransformer MemcpyTransformer BiasSoftmaxFusion BiasDropoutFusion
GroupQueryAttentionFusion GroupQueryAttentionPreNormFusion MatMulActivationFusion SwiGluFusion
"""

# The log names only the transformer that holds these rules. For each rule: the op that it
# removes, and the ops of which it needs one besides.
RULES = {
    "Level1_RuleBasedTransformer": {
        "EliminateIdentity": "Identity",
        "EliminateSlice": "Slice",
        "UnsqueezeElimination": "Unsqueeze",
        "EliminateDropout": "Dropout",
        "ExpandElimination": "Expand",
        "CastElimination": "Cast",
        "PreShapeNodeElimination": "Cast Shape",
        "NoopElimination": "Add|Sub|Mul|Div",
        "DivMulFusion": "Mul Div",
        "FuseReluClip": "Relu Clip",
        "GemmSumFusion": "Sum Gemm",
        "GemmTransposeFusion": "Transpose Gemm|MatMul",
        "NotWhereFusion": "Not Where",
        "ConvAddFusion": "Add Conv",
        "ConvMulFusion": "Mul Conv",
        "ConvBNFusion": "BatchNormalization Conv",
        "Pad_Fusion": "Pad Conv|MaxPool|AveragePool",
        "MatMul_BatchNormalization_Fusion": "BatchNormalization MatMul",
    },
    "Level2_RuleBasedTransformer": {
        "ClipQuantRewrite": "Clip QuantizeLinear",
        "ReluQuantRewrite": "Relu QuantizeLinear",
    },
}


class TransformerLog:
    """Catches what sessions log at severity 1."""

    def __init__(self) -> None:
        self._file = ctypes.CDLL(None).memfd_create(b"log", 0)  # Not in conda's os.
        self._stderr = os.dup(2)

    @contextmanager
    def recording(self) -> Iterator[None]:
        os.lseek(self._file, 0, os.SEEK_SET)
        os.dup2(self._file, 2)
        try:
            yield
        finally:
            os.dup2(self._stderr, 2)

    def _transformers(self, pattern: bytes) -> list[str]:
        text = os.pread(self._file, os.lseek(self._file, 0, os.SEEK_CUR), 0)
        return [name.decode() for name in dict.fromkeys(re.findall(pattern, text))]

    def ran(self) -> list[str]:
        return self._transformers(rb"GraphTransformer (\w+) modified: ")

    def changed(self) -> list[str]:
        return self._transformers(rb"GraphTransformer (\w+) modified: 1")


def known_rules(transformers: list[str]) -> list[str]:
    names = [rule for name in transformers for rule in RULES.get(name, [name])]
    return [name for name in names if name not in IDLE.split()]


def _count(ops: str, model: bytes) -> int:
    # In a serialized node, the op's name follows the tag 0x22 and its length.
    return sum(model.count(b"\x22%c%s" % (len(op), op.encode())) for op in ops.split("|"))


def _may_have_fired(ops: str, before: bytes, after: bytes) -> bool:
    removed, _, needed = ops.partition(" ")
    if needed and not _count(needed, before):
        return False
    count = _count(removed, before)
    return count > 0 and _count(removed, after) < count


def fired_rules(
    transformers: list[str], before: bytes, after: bytes, without: Callable[[set[str]], list[str]]
) -> Iterator[str]:
    """Names the single rules behind the transformers that changed a model.

    The ops that went away mostly leave one rule. If they leave several, each is tried alone:
    `without` optimizes again with some rules off, and gives the transformers that changed it.
    """
    for transformer in transformers:
        if transformer not in RULES:
            yield transformer
            continue
        rules = RULES[transformer]
        suspects = [rule for rule, ops in rules.items() if _may_have_fired(ops, before, after)]
        for rule in suspects:
            if len(suspects) == 1 or transformer in without(set(rules) - {rule}):
                yield rule
