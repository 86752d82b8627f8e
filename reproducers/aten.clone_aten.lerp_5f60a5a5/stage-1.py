import torch


def f(x: "f32[]", w: "f32[]", u: "f32[]"):
    clone = x.clone()
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([])
    zeros_like = torch.zeros_like(u)
    lerp = w.lerp_(u, u)
    return clone, view, zeros_like


RESULTS = "return, w, return, return"
