import torch


def f(x: "f32[1,1,1,2]", w: "f32[1,2,1,2]", u: "f32[1,2]", v: "f32[1,2,1,2]"):
    permute5 = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    permute4 = v.permute([0, 2, 1, 3])
    _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(permute5, permute2, permute4, attn_mask=u, scale=1.0)
    y = _scaled_dot_product_flash_attention_for_cpu[0]
    return y
