# Query, key and value from one input.
import torch


def f(x: "f32[2,4]", q: "f32[3,4]", k: "f32[3,4]", v: "f32[3,4]", a: "f32[3]", b: "f32[3]", c: "f32[3]"):
    return torch.nn.functional.linear(x, q, a), torch.nn.functional.linear(x, k, b), torch.nn.functional.linear(x, v, c)
