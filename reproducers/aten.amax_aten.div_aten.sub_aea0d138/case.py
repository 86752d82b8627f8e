import torch


def f(x: "s32[]", w: "s32[]"):
    div = x / w
    to = div.to(torch.int32)
    amax = torch.amax(to, [], keepdim=True)
    y = to - amax
    return y
