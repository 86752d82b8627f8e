import torch


def f(x: "f32[2,4]", w: "s32[2,4]"):
    unsqueeze = x.unsqueeze(0)
    unsqueeze2 = w.unsqueeze(0)
    cat = torch.cat([unsqueeze, unsqueeze2])
    relu3 = torch.relu(cat)
    select = relu3[1]
    select2 = relu3[0]
    return select2, select
