module attributes {graphlift.format = 1 : i64} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
    %x, %x.ctl = Placeholder name("x") {colour = "red", dtype = f32} : () -> (tensor<*xf32>)
    %y.ctl = Rleu(%x) name("y") : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32> {tfg.name = "a"}) {
    %b, %b.ctl = Neg(%a) name("b") : (tensor<*xf32>) -> (!tf_type.tensor)
    return
  }
}
