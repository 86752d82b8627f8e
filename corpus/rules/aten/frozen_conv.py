# A trained convolution with a scale and a shift for each channel.
import torch


def f(x: "f32[1,2,2,3]"):
    w = torch.tensor([[[[1.0]], [[2.0]]], [[[-3.0]], [[0.5]]]])
    y = torch.conv2d(x, w, torch.tensor([2.0, -3.0]))
    return y * torch.tensor([[[2.0]], [[0.5]]]) - torch.tensor([[[1.0]], [[5.0]]])
