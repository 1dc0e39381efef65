module attributes {graphlift.format = 1 : i64, graphlift.has_hints} {
  tfg.graph #tf_type.version<producer = 2129, min_consumer = 0> {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
    %w, %w.ctl = Const name("w") {dtype = f32, value = dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>) loc(fused<{attrs = {value = {listed = 4 : i64}}}>[unknown])
    %read, %read.ctl = Identity(%w) name("read") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %y, %y.ctl = MatMul(%x, %read) name("y") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  }
} loc(fused<{hints_kept}>[unknown])
