import torch


def f(x: "f32[]", w: "f32[]", u: "f32[]"):
    clone2 = w.clone()
    clone = x.clone()
    clone3 = clone2.clone()
    pow2 = clone2 ** u
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([])
    zeros = torch.zeros([], dtype=torch.float32)
    ge = u >= 0
    eq = clone3 == 0
    logical_and = torch.logical_and(eq, ge)
    log = torch.log(clone3)
    detach = pow2.detach()
    detach2 = detach.detach()
    mul = detach2 * log
    scalar_tensor = torch.scalar_tensor(0.0, dtype=torch.float32)
    where = torch.where(logical_and, scalar_tensor, mul)
    mul2 = zeros * where
    copy = w.copy_(pow2)
    return clone, view, mul2


RESULTS = "return, w, return, return"
