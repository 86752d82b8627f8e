import torch


def f(x: "s32[4,2]", w: "s32[]", u: "s32[]", v: "s32[4,2]"):
    index_put = torch.ops.aten.index_put(x, [u], w)
    copy = x.copy_(v)
    return index_put


RESULTS = "return, x"
