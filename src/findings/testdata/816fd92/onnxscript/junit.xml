<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="2" failures="1" errors="0" skipped="0" time="1.821">
  <testcase classname="onnxscript@0.7.2" name="campaign"></testcase>
  <testcase classname="onnxscript@0.7.2" name="Clip_Relu_dd526106"><failure message="wrong-value  onnxscript@0.7.2  pass successive_relu_clip_rule  Clip -&gt; Relu  (1 hit)">wrong-value  onnxscript@0.7.2  pass successive_relu_clip_rule  Clip -&gt; Relu  (1 hit)

    x    = s32[] parameter(0)                     1
    zero = s32[] constant(0)
    c    = s32[] constant(-1)
    clip = s32[] Clip(x, zero, c)
    y    = s32[] Relu(clip)
  became
    y    = clip

    y  expected 0, got -1
    shows   end to end with default settings, on an ordinary graph
    needs   Clip: a constant as operand 1, a constant as operand 2
            does not need the type s32
    known   as reproducers/Clip_Relu_dd526106: A Relu after a Clip with a negative maximum is dropped.
    report  none was found
    id      Clip_Relu_dd526106
</failure></testcase>
</testsuite>
