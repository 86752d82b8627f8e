import torch


def f(x: "f32[]", w: "f32[]", u: "f32[]"):
    clone2 = w.clone()
    clone = x.clone()
    clone3 = clone2.clone()
    lerp2 = torch.lerp(clone2, u, u)
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([])
    zeros = torch.zeros([], dtype=torch.float32)
    mul = zeros * u
    sub = u - clone3
    mul2 = zeros * sub
    add2 = mul + mul2
    copy = w.copy_(lerp2)
    return clone, view, add2


RESULTS = "return, w, return, return"
