module attributes {graphlift.format = 1 : i64} {
  tfg.graph #tf_type.version<producer = 2129, min_consumer = 0> {
    %input, %input.ctl = Placeholder name("input") {dtype = f32} : () -> (tensor<*xf32>)
    %scale, %scale.ctl = Const name("scale") {dtype = f32, value = dense<2.500000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %product, %product.ctl = Mul(%input, %scale) name("product") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  }
}
