module attributes {graphlift.format = 1 : i64, graphlift.has_hints} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> attributes {rest = {library = {gradient = [{function_name = "DefinedElsewhere", gradient_func = "Sum"}], registered_gradients = [{gradient_func = "Sum", registered_op_type = "Custom"}]}}} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
    %call:2, %call.ctl = Halves(%x) name("call") : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
    %loop, %loop.ctl = While(%call#1) name("loop") {T = [f32], body = #tf_type.func<@Sum, {N = 1 : i64}>, cond = #tf_type.func<@DefinedElsewhere, {}>, parallel_iterations = 10 : i64} : (tensor<*xf32>) -> (tensor<*xf32>) loc(fused<{attrs = {parallel_iterations = {absent}}}>[unknown])
  } loc(fused<{gradient_order = ["DefinedElsewhere", "Halves"]}>[unknown])
  tfg.func @Halves(%x: tensor<*xf32> {tf._user_specified_name = "x", tfg.name = "x"}, %variable: tensor<*x!tf_type.resource> {tfg.handle_data = [tensor<?xf32>], tfg.name = "variable"}) -> (tensor<*xf32> {tfg.name = "low"}, tensor<*xf32> {tfg.name = "high"}) attributes {gradient = @Sum, is_stateful, resource_arg_unique_ids_keys = dense<1> : tensor<1xi32>, resource_arg_unique_ids_values = dense<0> : tensor<1xi32>, rest = {signature = {summary = "Splits x."}}, tf._noinline = true} {
    %axis, %axis.ctl = Const name("axis") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %split:2, %split.ctl = Split(%axis, %x) name("split") {T = f32, num_split = 2 : i64} : (tensor<*xi32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>) loc(fused<{ports = [":output", ""]}>[unknown])
    %log.ctl = NoOp [%variable.ctl] name("log")
    return(%split#0, %split#1) [%log.ctl {tfg.name = "effect"}] : tensor<*xf32>, tensor<*xf32>
  }
  tfg.func generic @Sum(%terms: !tf_type.tensor {tfg.name = "terms", tfg.number_attr = "N", tfg.type_attr = "T"}) -> (!tf_type.tensor {tfg.name = "total", tfg.type_attr = "T"}) attributes {tfg.func_attrs = {N = {function_type = "int", minimum = 1 : i32}, T = {default_value = f32, function_type = "type"}}} {
    %add, %add.ctl = AddN(%terms) name("add") {N = #tf_type.placeholder<"N">, T = #tf_type.placeholder<"T">} : (!tf_type.tensor) -> (!tf_type.tensor)
    %sum = get_result(%add) "sum" : 0
    return(%sum) : !tf_type.tensor
  } loc(fused<{attr_def_order = ["T", "N"]}>[unknown])
} loc(fused<{hints_kept}>[unknown])
