import torch


def f(x: "s32[1,1]"):
    y = torch.log_softmax(x, 0, torch.float32)
    return y
