import torch


def f(x: "f32[1,3]", w: "f32[1,3]"):
    zeros = torch.zeros([1, 3], dtype=torch.float32)
    new_empty_strided = zeros.new_empty_strided([1, 3], [3, 1])
    slice_scatter = x
    slice_scatter[0:1] = w
    slice = slice_scatter[0:0]
    copy = new_empty_strided.copy_(zeros)
    as_strided = copy.as_strided([1, 3], [3, 1], 0)
    clone = as_strided.clone()
    return slice, clone


RESULTS = "return, return"
