"""Small mistakes that an optimizer could make in one node of a model."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Site:
    """One node of a model, and the edits that slips are made of."""

    def __init__(self, model: Any, index: int, chance: random.Random) -> None:
        self.graph = model.graph
        self.node = model.graph.node[index]
        self.chance = chance

    def is_op(self, *names: str) -> bool:
        return self.node.op_type in names

    def attribute(self, name: str, default: Any = None) -> Any:
        found = [a for a in self.node.attribute if a.name == name]
        return helper.get_attribute_value(found[0]) if found else default

    def set(self, **values: Any) -> bool:
        kept = [a for a in self.node.attribute if a.name not in values]
        self.node.ClearField("attribute")
        self.node.attribute.extend(
            [*kept, *itertools.starmap(helper.make_attribute, values.items())]
        )
        return True

    def constant(self, position: int) -> Any:
        """Returns an operand's value, or None if it is no constant."""
        name = self.node.input[position] if position < len(self.node.input) else ""
        tensors = [t for t in self.graph.initializer if t.name == name] + [
            n.attribute[0].t
            for n in self.graph.node
            if n.op_type == "Constant" and name in n.output
        ]
        return numpy_helper.to_array(tensors[0]) if tensors else None

    def change_constant(self, suits: Callable[[Any], Any], change: Callable[[Any], Any]) -> bool:
        """Gives this node alone another value for its first float constant that suits."""
        for position in range(len(self.node.input)):
            value = self.constant(position)
            if value is not None and value.dtype == np.float32 and suits(value):
                changed = np.array(change(value.copy()), np.float32)
                self.graph.initializer.append(numpy_helper.from_array(changed, "slipped"))
                self.node.input[position] = "slipped"
                return True
        return False

    def drop(self, kept_operand: int) -> bool:
        for user in self.graph.node:
            for position, name in enumerate(user.input):
                if name == self.node.output[0]:
                    user.input[position] = self.node.input[kept_operand]
        self.graph.node.remove(self.node)
        return True


def swapped_operands(site: Site) -> bool:
    site.node.input.reverse()
    return site.is_op("Sub", "Div")


def other_op(site: Site) -> bool:
    others = {"Add": "Sub", "Erf": "Tanh", "Relu": "LeakyRelu", "Softmax": "LogSoftmax"}
    others |= {"ReduceMean": "ReduceMax", "Mul": "Add", "Sqrt": "Abs"}
    if site.node.op_type not in others:
        return False
    site.node.op_type = others[site.node.op_type]
    return True


def dropped_op(site: Site) -> bool:
    if site.is_op("Add", "Mul", "Div"):
        return site.drop(0 if site.constant(0) is None else 1)
    return site.is_op("Relu", "Erf", "Sqrt") and site.drop(0)


def wrong_epsilon(site: Site) -> bool:
    return site.is_op("Add") and site.change_constant(
        lambda x: x.size == 1 and 0 < x.item() < 1e-6,
        lambda x: x + site.chance.choice([1e-5, 1e-3]),
    )


def wrong_scale(site: Site) -> bool:
    if site.is_op("Gemm"):
        return site.set(beta=0.5)
    return site.is_op("Mul", "Div") and site.change_constant(
        lambda x: x.size == 1, lambda x: x * 1.01
    )


def wrong_mask_constant(site: Site) -> bool:
    return site.is_op("Mul") and site.change_constant(
        lambda x: x.size == 1 and x.item() <= -1e4, lambda x: np.full_like(x, -5)
    )


def wrong_axis(site: Site) -> bool:
    if site.is_op("Softmax"):
        return site.set(axis=2)
    return site.is_op("ReduceMean") and site.attribute("axes") is not None and site.set(axes=[1])


def wrong_permutation(site: Site) -> bool:
    if not site.is_op("Transpose"):
        return False
    *rest, a, b = site.attribute("perm")
    return site.set(perm=[*rest, b, a])


def shifted_padding(site: Site) -> bool:
    if not site.is_op("Conv", "MaxPool"):
        return False
    top, left, bottom, right = site.attribute("pads", [0] * 4)
    return site.set(pads=[top, left + 1, bottom, max(right - 1, 0)])


def wrong_dilation(site: Site) -> bool:
    if not site.is_op("Conv"):
        return False
    return site.set(dilations=[2, 2], pads=[2 * pad for pad in site.attribute("pads")])


def wrong_stride(site: Site) -> bool:
    """More padding keeps the size of an image that is 7 or 14 wide."""
    if not site.is_op("Conv") or site.attribute("strides") != [1, 1]:
        return False
    pad = site.chance.choice([4, 8])
    return site.set(strides=[1, 2], pads=[1, pad, 1, pad])


def dropped_bias(site: Site) -> bool:
    if not site.is_op("Conv", "Gemm") or len(site.node.input) < 3:
        return False
    del site.node.input[2]
    return True


def transposed_weight(site: Site) -> bool:
    return site.change_constant(
        lambda x: x.ndim >= 2 and x.shape[-1] == x.shape[-2] > 1, lambda x: x.swapaxes(-1, -2)
    )


def other_weight(site: Site) -> bool:
    def of_another_layer(value: Any) -> Any:
        alike = [t for t in site.graph.initializer if tuple(t.dims) == value.shape]
        return numpy_helper.to_array(site.chance.choice(alike))

    return site.change_constant(lambda x: x.size > 1, of_another_layer)


def one_wrong_weight(site: Site) -> bool:
    def change(value: Any) -> Any:
        value.flat[site.chance.randrange(value.size)] += np.abs(value).max()
        return value

    # Most rows of an embedding are not read.
    return not site.is_op("Gather") and site.change_constant(lambda x: x.size > 1, change)


def weight_in_half_precision(site: Site) -> bool:
    return site.change_constant(lambda x: x.size > 1000, lambda x: x.astype(np.float16))


SLIPS = [
    swapped_operands,
    other_op,
    dropped_op,
    wrong_epsilon,
    wrong_scale,
    wrong_mask_constant,
    wrong_axis,
    wrong_permutation,
    shifted_padding,
    wrong_dilation,
    wrong_stride,
    dropped_bias,
    transposed_weight,
    other_weight,
    one_wrong_weight,
    weight_in_half_precision,
]


def slipped_models(
    model: Any, slip: Callable[[Site], bool], chance: random.Random
) -> Iterator[tuple[Any, Any]]:
    """Yields each node that the slip suits, in random order, and the model with that slip."""
    order = list(range(len(model.graph.node)))
    chance.shuffle(order)
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    for index in order:
        if slip(Site(copy, index, chance)):
            yield model.graph.node[index], copy
            copy = onnx.ModelProto()
            copy.CopyFrom(model)
        else:
            copy.graph.node[index].CopyFrom(model.graph.node[index])


def rename(model: Any, chance: random.Random) -> None:
    """Leaves only the names of the inputs, by which callers feed them."""
    graph = model.graph
    old = [t.name for t in graph.initializer] + [name for n in graph.node for name in n.output]
    chance.shuffle(old)
    new = {name: f"t{number}" for number, name in enumerate(old)}
    for item in [*graph.initializer, *graph.output]:
        item.name = new[item.name]
    for node in graph.node:
        node.ClearField("name")
        node.ClearField("metadata_props")
        node.input[:] = [new.get(name, name) for name in node.input]
        node.output[:] = [new[name] for name in node.output]
    graph.ClearField("value_info")
