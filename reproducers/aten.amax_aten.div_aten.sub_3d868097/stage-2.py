import torch


def f(x: "s32[]"):
    full = torch.full([], False, dtype=torch.bool)
    div2 = full / x
    amax2 = torch.amax(div2, [], keepdim=True)
    y = div2 - amax2
    return y
