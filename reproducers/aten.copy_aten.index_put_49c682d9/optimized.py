import torch


def f(x: "s32[4,2]", w: "s32[]", u: "s32[]", v: "s32[4,2]"):
    index_put2 = torch.ops.aten.index_put_(x, [u], w)
    copy2 = index_put2.copy_(v)
    return copy2


RESULTS = "return, x"
