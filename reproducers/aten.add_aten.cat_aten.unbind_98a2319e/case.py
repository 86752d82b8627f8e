import torch


def f(x: "s32[1,1,1]"):
    unbind = torch.unbind(x, 1)
    part = unbind[0]
    cat = torch.cat([part], 1)
    add = x.add_(1)
    return cat


RESULTS = "return, x"
