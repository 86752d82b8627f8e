import torch


def f(x: "f32[]"):
    c = torch.tensor(-7.275957614183426e-12, dtype=torch.float32)
    y = torch.sub(x, c, alpha=1.0)
    return y
