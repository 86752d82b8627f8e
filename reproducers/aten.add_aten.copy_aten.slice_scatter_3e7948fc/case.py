import torch


def f(x: "s32[2,3]", w: "s32[2,3]", u: "s32[2,3]"):
    slice_scatter = torch.slice_scatter(u, x, 0, 0, 2)
    add = x.add_(w)
    copy = w.copy_(slice_scatter)
    return ()


RESULTS = "x, w"
