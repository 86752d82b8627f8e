# A convolution, a batch normalization and a ReLU.
import torch


def f(x: "f32[1,2,3,3]", w: "f32[2,2,2,2]", m: "f32[2]", g: "f32[2]", b: "f32[2]"):
    y = torch.nn.functional.batch_norm(torch.conv2d(x, w), m, torch.tensor([4.0, 1.0]), g, b)
    return torch.relu(y)
