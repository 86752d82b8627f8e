import torch


def f(x: "s32[1]", w: "s32[3,1]"):
    c = torch.tensor([0, 0, 0], dtype=torch.int64)
    mv = torch.mv(w, x)
    y = x.index_copy_(0, c, mv)
    return ()


RESULTS = "x"
