import torch


def f(x: "f32[]"):
    logit = torch.logit(x, -2.0)
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([])
    logit_backward = torch.ops.aten.logit_backward(view, x, -2.0)
    return logit, logit_backward
