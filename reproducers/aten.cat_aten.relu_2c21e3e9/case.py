import torch


def f(x: "pred[1]", w: "s32[1]"):
    cat = torch.cat([x, w])
    y = torch.relu(cat)
    return y
