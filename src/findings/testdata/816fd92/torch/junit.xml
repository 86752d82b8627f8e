<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="2" failures="1" errors="0" skipped="0" time="4.479">
  <testcase classname="torch@2.14.1" name="campaign"></testcase>
  <testcase classname="torch@2.14.1" name="aten.matmul_aten.mul_aten.softmax_52bf8a40"><failure message="wrong-value  torch@2.14.1  stage joint_graph, pass pass_pattern_0/sfdp_pattern_2  aten.transpose -&gt; aten.matmul -&gt; aten.mul -&gt; aten.softmax -&gt; aten.matmul  (1 hit)">wrong-value  torch@2.14.1  stage joint_graph, pass pass_pattern_0/sfdp_pattern_2  aten.transpose -&gt; aten.matmul -&gt; aten.mul -&gt; aten.softmax -&gt; aten.matmul  (1 hit)

    def f(x: &quot;f32[1,1,1,2]&quot;, w: &quot;f32[1,1,2,2]&quot;, u: &quot;f32[1,1,2,2]&quot;):
        transpose = w.transpose(2, 3)
        matmul = x @ transpose
        mul = matmul * 2.0
        softmax = torch.softmax(mul, 2)
        y = softmax @ u
        return y
    # x = [[[[1, 2]]]]
    # w = [[[[3, 4], [5, 6]]]]
    # u = [[[[7, 8], [9, 10]]]]
  after decompositions
    permute   = w.permute([0, 1, 3, 2])
    expand    = x.expand([1, 1, 1, 2])
    view      = expand.view([1, 1, 2])
    expand2   = permute.expand([1, 1, 2, 2])
    view2     = expand2.view([1, 2, 2])
    bmm       = torch.bmm(view, view2)
    view3     = bmm.view([1, 1, 1, 2])
    mul2      = view3 * 2.0
    amax      = torch.amax(mul2, [2], keepdim=True)
    sub       = mul2 - amax
    exp       = torch.exp(sub)
    sum       = torch.sum(exp, [2], keepdim=True)
    div       = exp / sum
    expand3   = div.expand([1, 1, 1, 2])
    view4     = expand3.view([1, 1, 2])
    expand4   = u.expand([1, 1, 2, 2])
    view5     = expand4.view([1, 2, 2])
    bmm2      = torch.bmm(view4, view5)
    y         = bmm2.view([1, 1, 1, 2])
  after joint_graph, wrongly
    _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(x, w, u, scale=2.0)
    y                                           = _scaled_dot_product_flash_attention_for_cpu[0]

    y[0,0,0,0]  expected 16, got 8.999988
    y[0,0,0,1]  expected 18, got 9.999988
    shows   end to end with default settings, on an ordinary graph
    needs   aten.mul: other other than 1
            does not need the type f32
    presets shows under torch.compile
    known   as reproducers/aten.bmm_aten.softmax_aten.transpose_c6f6a44b: Attention is fused although its softmax is not over the last axis.
    report  https://github.com/pytorch/pytorch/issues/196468
    not on  torch@2.16.0
    id      aten.matmul_aten.mul_aten.softmax_52bf8a40
</failure></testcase>
</testsuite>
