import torch


def f(x: "f32[1,1,1,1]", w: "f32[1,1,1,1]", u: "f32[1,1,1,1]", v: "pred[1,1]"):
    y = torch.nn.functional.scaled_dot_product_attention(x, w, u, v)
    return y
