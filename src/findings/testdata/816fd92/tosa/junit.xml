<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="3" failures="2" errors="0" skipped="0" time="0.310">
  <testcase classname="tosa@22" name="campaign"></testcase>
  <testcase classname="tosa@22" name="tosa.mul_26f2db42"><failure message="wrong-value  tosa@22  pass MulOp::fold  tosa.mul  (1 hit)">wrong-value  tosa@22  pass MulOp::fold  tosa.mul  (1 hit)

    c   = s8[] constant(-1)
    one = s8[] constant(1)
    y   = s32[] tosa.mul(c, one)
  became
    y   = s32[] constant(255)

    y  expected -1, got 255
    shows   end to end with default settings, on an ordinary graph
    needs   tosa.mul: a constant as operand 0, a constant as operand 1; a type like s8
    known   as reproducers/tosa.mul_26f2db42: The product of two splat constants of 8 or 16 bits is folded in that width, although the result has 32 bits.
    report  none was found
    id      tosa.mul_26f2db42
</failure></testcase>
  <testcase classname="tosa@22" name="tosa.negate_c07ef724"><failure message="wrong-value  tosa@22  pass NegateOp::fold  tosa.negate -&gt; tosa.negate  (1 hit)">wrong-value  tosa@22  pass NegateOp::fold  tosa.negate -&gt; tosa.negate  (1 hit)

    x      = s8[2] parameter(0)                   [0, -128]
    negate = s8[2] tosa.negate(x)
    y      = s8[2] tosa.negate(negate)
  became
    y      = x

    y[1]  expected -127, got -128
    shows   end to end with default settings, on an ordinary graph
    needs   a type like s8
    known   as reproducers/tosa.negate_c07ef724: Two negations of a narrow integer cancel, although the first saturates the lowest value.
    report  none was found
    id      tosa.negate_c07ef724
</failure></testcase>
</testsuite>
