<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="2" failures="1" errors="0" skipped="0" time="0.530">
  <testcase classname="onnxruntime@1.26.0" name="campaign"></testcase>
  <testcase classname="onnxruntime@1.26.0" name="Sub_12b3bc71"><failure message="wrong-value  onnxruntime@1.26.0  stage extended, pass LayerNormFusionL2  9 ops  (1 hit)">wrong-value  onnxruntime@1.26.0  stage extended, pass LayerNormFusionL2  9 ops  (1 hit)

    x           = f32[2] parameter(0)             [1, 2]
    w           = f32[2] parameter(1)             [3, 4]
    u           = f32[2] parameter(2)             [5, 6]
    reducemean  = f32[1] ReduceMean(x), axes={-1}
    sub         = f32[2] Sub(reducemean, x)
    c           = f32[] constant(2)
    pow         = f32[2] Pow(sub, c)
    reducemean2 = f32[1] ReduceMean(pow), axes={-1}
    one         = f32[] constant(1)
    add         = f32[1] Add(reducemean2, one)
    sqrt        = f32[1] Sqrt(add)
    div         = f32[2] Div(sub, sqrt)
    mul         = f32[2] Mul(div, w)
    y           = f32[2] Add(mul, u)
  after load
    (unchanged)
  after basic
    (unchanged)
  after extended, wrongly
    y           = f32[2] LayerNormalization(x, w, u), epsilon=1

    y[0]  expected 6.3416405, got 3.6583593
    y[1]  expected 4.2111454, got 7.7888546
    The same rewrite is right if the operands of Sub are swapped.
    shows   end to end with default settings, on an ordinary graph
    needs   ReduceMean: negative_axes=1; a type like f32
    known   as reproducers/Sub_12b3bc71: `LayerNormFusion` takes `mean - x` for `x - mean`, so the sign flips.
    report  none was found
    id      Sub_12b3bc71
</failure></testcase>
</testsuite>
