import torch


def f(x: "s32[]", w: "s32[]"):
    div = x / w
    amax = torch.amax(div, [], keepdim=True)
    y = torch.sub(div, amax, alpha=2)
    return y
