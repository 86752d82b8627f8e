"""Checks a training step of a model on `torch`, as it is and with a slip in its backward graph."""

from pathlib import Path

from models import measure

STEP = """
import torch

module = torch.export.load({path!r}).module()
(INPUTS, _) = torch.export.load({path!r}).example_inputs
optimizer = torch.optim.SGD(module.parameters(), lr=0.01)


def f(*inputs):
    output = module(*inputs).flatten(0, -2)
    loss = torch.nn.functional.cross_entropy(output, torch.arange(len(output)))
    loss.backward()
    optimizer.step()
    return loss.detach()
"""
# Where a value has two users, its gradient is the sum of two. This drops one of them.
SLIP = """
import torch._inductor.config


def slip(graph):
    if not any(node.name.startswith("tangents") for node in graph.nodes):
        return
    sums = [
        node
        for node in graph.find_nodes(op="call_function", target=torch.ops.aten.add.Tensor)
        if len(node.all_input_nodes) == 2
        and node.args[0].meta["val"].shape == node.meta["val"].shape
    ]
    if sums:
        sums[len(sums) // 2].replace_all_uses_with(sums[len(sums) // 2].args[0])


torch._inductor.config.post_grad_custom_post_pass = slip
"""


def check_training_step(model: Path, target: str, scratch: Path) -> bool:
    verdicts = []
    for name, extra in (("as it is", ""), ("with a slip", SLIP)):
        case = scratch / "step.py"
        case.write_text(STEP.format(path=str(model)) + extra)
        run = measure.misfold("check", case, f"--target={target}", "--set=timeout=120s")
        verdicts.append(run.verdict)
        wrong = [line.strip() for line in run.output.splitlines() if " expected " in line]
        print(f"{model.stem:26}{name:13}{run.verdict:13}{run.seconds:5.0f} s  {''.join(wrong[:1])}")
        if run.verdict not in ("none", "wrong-value"):
            print(run.output)
    return verdicts == ["none", "wrong-value"]
