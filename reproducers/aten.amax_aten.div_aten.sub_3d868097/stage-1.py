import torch


def f(x: "s32[]"):
    zero = torch.tensor(False, dtype=torch.bool)
    clone = zero.clone()
    div2 = clone / x
    amax2 = torch.amax(div2, [], keepdim=True)
    y = div2 - amax2
    return y
