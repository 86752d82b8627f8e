#loc2 = loc("a.mlir":1:14)
#loc3 = loc("a.mlir":1:33)
#loc4 = loc("a.mlir":1:50)
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<i1>, tensor<2xi8>) -> (tensor<2xf32>, tensor<200xi1>, tensor<2xi8>), sym_name = "f"}> ({
  ^bb0(%arg0: tensor<2xf32> loc("a.mlir":1:14), %arg1: tensor<i1> loc("a.mlir":1:33), %arg2: tensor<2xi8> loc("a.mlir":1:50)):
    %0 = "tosa.clamp"(%arg0) <{max_val = 1.000000e+20 : f32, min_val = 0xFF800000 : f32, nan_mode = "PROPAGATE"}> : (tensor<2xf32>) -> tensor<2xf32> loc(#loc5)
    %1 = "tosa.clamp"(%arg2) <{max_val = 4 : i8, min_val = -3 : i8, nan_mode = "PROPAGATE"}> : (tensor<2xi8>) -> tensor<2xi8> loc(#loc6)
    %2 = "tosa.const"() <{values = dense<"0x0102030405060708090A0102030405060708090A0102030405"> : tensor<200xi1>}> : () -> tensor<200xi1> loc(#loc7)
    %3 = "tosa.const_shape"() <{values = dense<> : tensor<0xindex>}> : () -> !tosa.shape<0> loc(#loc8)
    %4 = "tosa.const"() <{values = dense_resource<blob> : tensor<2xf32>}> : () -> tensor<2xf32> loc(#loc9)
    "func.return"(%0, %2, %1) : (tensor<2xf32>, tensor<200xi1>, tensor<2xi8>) -> () loc(#loc10)
  }) : () -> () loc(#loc1)
}) : () -> () loc(#loc)
#loc = loc("a.mlir":0:0)
#loc1 = loc("a.mlir":1:1)
#loc5 = loc("a.mlir":2:7)
#loc6 = loc("a.mlir":3:8)
#loc7 = loc("a.mlir":4:7)
#loc8 = loc("a.mlir":5:7)
#loc9 = loc("a.mlir":6:7)
#loc10 = loc("a.mlir":7:2)

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000000803F0000803F"
    }
  }
#-}

