# A projection that is added to the residual stream.
import torch


def f(r: "f32[3,2]", x: "f32[3,4]", w: "f32[4,2]"):
    return r + torch.mm(x, w)
