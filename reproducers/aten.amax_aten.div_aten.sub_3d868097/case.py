import torch


def f(x: "s32[]"):
    zero = torch.tensor(False, dtype=torch.bool)
    div = zero / x
    amax = torch.amax(div, [], keepdim=True)
    y = div - amax
    return y
