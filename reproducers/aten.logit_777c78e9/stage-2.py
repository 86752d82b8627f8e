import torch


def f(x: "f32[]"):
    lt = x < -2.0
    gt = x > 3.0
    full = torch.full([], 3.0, dtype=torch.float32)
    where = torch.where(gt, full, x)
    full2 = torch.full([], -2.0, dtype=torch.float32)
    where2 = torch.where(lt, full2, where)
    sub = torch.sub(1, where2)
    div = where2 / sub
    log = torch.log(div)
    arange = torch.arange(1)
    remainder = arange % 7
    add = remainder + 1
    _to_copy = torch.ops.aten._to_copy(add, dtype=torch.float32)
    view = _to_copy.view([])
    sub2 = torch.sub(1.0, x)
    mul = x * sub2
    div2 = view / mul
    full3 = torch.full([], 0.0, dtype=torch.float32)
    ge = x >= -2.0
    le = x <= 3.0
    logical_and = torch.logical_and(ge, le)
    where3 = torch.where(logical_and, div2, full3)
    return log, where3
