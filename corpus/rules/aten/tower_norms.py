# Two inputs that are normalized alike.
import torch


def f(x: "f32[2,4]", y: "f32[2,4]", w: "f32[4]", u: "f32[4]", a: "f32[4]", b: "f32[4]"):
    return torch.nn.functional.layer_norm(x, [4], w, a), torch.nn.functional.layer_norm(y, [4], u, b)
