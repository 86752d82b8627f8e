import torch


def f(x: "f32[1,1,1,2]", w: "f32[1,1,2,2]", u: "f32[1,1,2,2]"):
    _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(x, w, u, scale=2.0)
    y = _scaled_dot_product_flash_attention_for_cpu[0]
    return y
