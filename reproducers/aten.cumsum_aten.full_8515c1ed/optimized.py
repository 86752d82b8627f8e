import torch


def f():
    iota = torch.ops.prims.iota(1, start=1, step=1, dtype=torch.int64)
    mul = iota * -1
    y = mul.expand([1])
    return y
