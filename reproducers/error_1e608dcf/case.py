import torch


def f(x: "s64[1]"):
    zero = torch.tensor(0, dtype=torch.int64)
    slice_scatter = x
    slice_scatter[0:1] = x.clone()
    y = torch.index_fill(slice_scatter, 0, zero, 1)
    return y


RESULTS = "return"
