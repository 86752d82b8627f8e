import torch


def f(x: "f32[1,1,1,2]"):
    arange = torch.arange(1, dtype=torch.float32)
    add = arange + 0.0
    mul = add * 0.8333333333333334
    _to_copy = torch.ops.aten._to_copy(mul, dtype=torch.int64)
    unsqueeze = _to_copy.unsqueeze(-1)
    arange2 = torch.arange(2, dtype=torch.float32)
    add2 = arange2 + 0.0
    mul2 = add2 * 0.8333333333333334
    _to_copy2 = torch.ops.aten._to_copy(mul2, dtype=torch.int64)
    y = torch.ops.aten.index(x, [None, None, unsqueeze, _to_copy2])
    return y
