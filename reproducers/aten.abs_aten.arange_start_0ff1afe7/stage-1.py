import torch


def f():
    iota = torch.ops.prims.iota(2, start=-1, step=1, dtype=torch.uint8)
    y = torch.abs(iota)
    return y
