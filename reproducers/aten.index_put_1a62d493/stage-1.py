import torch


def f(x: "pred[1,1,4]"):
    zero = torch.tensor(False, dtype=torch.bool)
    clone = zero.clone()
    zero2 = torch.tensor(0, dtype=torch.int32)
    clone2 = zero2.clone()
    y = torch.ops.aten.index_put(x, [None, clone2], clone, accumulate=True)
    return y
