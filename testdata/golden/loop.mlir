module attributes {graphlift.format = 1 : i64, graphlift.has_hints} {
  tfg.graph #tf_type.version<producer = 27, min_consumer = 12, bad_consumers = [20]> attributes {rest = {library = {}}} {
    %fed_from_outside, %fed_from_outside.ctl = tfg.external name("fed_from_outside") : () -> (!tf_type.tensor)
    %exit, %exit.ctl = Exit(%switch#0) name("exit") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>) loc(fused<{ports = [":0"]}>[unknown])
    %counter, %counter.ctl = VariableV2 device("/job:ps/device:CPU:0") name("counter") {dtype = i32, shape = #tf_type.shape<>} : () -> (tensor<*xi32>)
    %enter, %enter.ctl = Enter(%counter) name("while/enter") {T = i32, _class = ["loc:@counter"], frame_name = "while"} : (tensor<*xi32>) -> (tensor<*xi32>)
    %merge:2, %merge.ctl = Merge(%enter, %next) name("while/merge") {N = 2 : i64, T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>)
    %cond, %cond.ctl = LoopCond(%fed_from_outside) [%merge.ctl] name("while/cond") : (!tf_type.tensor) -> (tensor<*xi1>)
    %switch:2, %switch.ctl = Switch(%merge#0, %cond) name("while/switch") {T = i32} : (tensor<*xi32>, tensor<*xi1>) -> (tensor<*xi32>, tensor<*xi32>)
    %next, %next.ctl = NextIteration(%switch#1) name("while/next") {T = i32, _mlir_fulltype = #tf_type.full_type<product<tensor<int32>>>} : (tensor<*xi32>) -> (tensor<*xi32>) loc(fused<{rest = {experimental_debug_info = {original_func_names = ["body"], original_node_names = ["next"]}}}>[unknown])
    %done.ctl = NoOp [%exit.ctl, %exit.ctl] name("done")
  }
} loc(fused<{hints_kept}>[unknown])
