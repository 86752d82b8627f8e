"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x?xf32>) -> (tensor<i1>, tuple<>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x?xf32>):
    %0:2 = "a.pair"(%arg0) <{d = #a.dot<x = [0], f = (i1) -> i1>, e = #a<dir GT>, l = [@g, "q\22", array<i64>]}> ({
    ^bb0(%arg1: tensor<*xf32>):
      "a.yield"(%arg1, %arg0) : (tensor<*xf32>, tensor<2x?xf32>) -> ()
    }, {
    }) {flag, n = {k = -1.5e-03 : f32}} : (tensor<2x?xf32>) -> (tensor<i1>, tuple<>)
    "func.return"(%0#0, %0#1) : (tensor<i1>, tuple<>) -> ()
  }) : () -> ()
}) : () -> ()
