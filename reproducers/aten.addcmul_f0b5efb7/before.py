import torch


def f(x: "f32[]", w: "f32[]"):
    zeros_like = torch.zeros_like(w)
    addcmul = x.addcmul_(w, x)
    return zeros_like


RESULTS = "x, return"
