import torch


def f(x: "u8[2]", w: "u8[]"):
    div = x / w
    amax = torch.amax(div, [0], keepdim=True)
    y = div - amax
    return y
