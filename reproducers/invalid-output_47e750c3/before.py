import torch


def f(x: "f32[1,1,1,1]"):
    avg_pool2d = torch.nn.functional.avg_pool2d(x, [1, 1], [1])
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([1, 1, 1, 1])
    avg_pool2d_backward = torch.ops.aten.avg_pool2d_backward(view, x, [1, 1], [1], [0, 0], False, True, None)
    return avg_pool2d, avg_pool2d_backward
