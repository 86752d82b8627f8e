<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="2" failures="1" errors="0" skipped="0" time="0.055">
  <testcase classname="sample" name="campaign"></testcase>
  <testcase classname="sample" name="subtract_1589cdb4"><failure message="wrong-value  sample  stage import, pass extract-scalars  subtract  (20 hits)  planted">wrong-value  sample  stage import, pass extract-scalars  subtract  (20 hits)  planted

    x    = s32[] parameter(0)                     1
    zero = s32[] constant(0)
    y    = s32[] subtract(zero, x)
  after import, wrongly
    y    = s32[] scalar-op(x), kind=subtract, scalar=0
  after lower
    y    = x
  after kernel
    y    = x

    y  expected -1, got 1
    needs   subtract: a constant as operand 0
            does not need the type s32
    options faults=direction-import
    id      subtract_1589cdb4
</failure></testcase>
</testsuite>
