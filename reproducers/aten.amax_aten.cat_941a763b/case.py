import torch


def f(x: "pred[1,1,1,2]", w: "pred[1,1,1,1]"):
    amax = torch.amax(x, [], keepdim=True)
    y = torch.cat([amax, w], 1)
    return y
