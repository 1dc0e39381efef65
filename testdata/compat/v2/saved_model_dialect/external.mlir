module attributes {graphlift.format = 1 : i64, graphlift.tags = ["serve"], graphlift.weights = {file = "external.safetensors", id = "7b3646c100bb8f2c"}, tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "Variable", type = tensor<!tf_type.string>} : () -> () loc("Variable")
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "Variable_1", type = tensor<16xf32>, value = dense<[1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00, 1.000000e+00, 2.000000e+00]> : tensor<16xf32>} : () -> () loc("Variable_1")
  "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "__tf_saved_model_asset0_words.txt"} : () -> () loc(unknown)
  "tf_saved_model.session_initializer"() {initializers = [@init_op]} : () -> () loc(unknown)
  func.func @serving_default(%arg0: tensor<?x16xf32> {tf_saved_model.index_path = ["x"]} loc("serving_default_x"), %arg1: tensor<!tf_type.resource<tensor<16xf32>>> {tf_saved_model.bound_input = @Variable_1} loc("Variable_1")) -> (tensor<*xf32> {tf_saved_model.index_path = ["output_0"]}) attributes {tf.entry_function = {control_outputs = "", inputs = "serving_default_x:0", outputs = "StatefulPartitionedCall:0"}, tf_saved_model.exported_names = ["serving_default"]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %arg1) {_collective_manager_ids = [], _read_only_resource_inputs = [1], config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", device = "", executor_type = "", f = @"__inference_signature_wrapper_<lambda>_21"} : (tensor<?x16xf32>, tensor<!tf_type.resource<tensor<16xf32>>>) -> tensor<*xf32> loc(fused["StatefulPartitionedCall:", "StatefulPartitionedCall@serving_default"])
      tf_executor.fetch %outputs : tensor<*xf32> loc(unknown)
    } loc(unknown)
    return %0 : tensor<*xf32> loc(unknown)
  } loc(unknown)
  func.func @init_op(%arg0: tensor<!tf_type.resource<tensor<!tf_type.string>>> {tf_saved_model.bound_input = @Variable} loc("Variable"), %arg1: tensor<!tf_type.string> {tf_saved_model.bound_input = @__tf_saved_model_asset0_words.txt} loc("asset_path_initializer")) attributes {tf_saved_model.exported_names = ["__tf_saved_model_session_initializer_init_op"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %control = tf_executor.island wraps "tf.AssignVariableOp"(%arg0, %arg1) {_has_manual_control_dependencies = true, device = "", validate_shape = false} : (tensor<!tf_type.resource<tensor<!tf_type.string>>>, tensor<!tf_type.string>) -> () loc(fused["AssignVariableOp:", "Variable/Assign@init_op"])
      %control_0 = tf_executor.island(%control) wraps "tf.NoOp"() {device = ""} : () -> () loc(fused["NoOp:", "NoOp@init_op"])
      tf_executor.fetch %control_0 : !tf_executor.control loc(unknown)
    } loc(unknown)
    return loc(unknown)
  } loc(unknown)
  func.func private @"__inference_signature_wrapper_<lambda>_21"(%arg0: tensor<?x16xf32> {tf._user_specified_name = "x"} loc("x"), %arg1: tensor<*x!tf_type.resource<tensor<16xf32>>> {tf._user_specified_name = "17"} loc("unknown")) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<?x16>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %arg1) {_collective_manager_ids = [], _read_only_resource_inputs = [1], config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", device = "", executor_type = "", f = @"__inference_<lambda>_13"} : (tensor<?x16xf32>, tensor<*x!tf_type.resource<tensor<16xf32>>>) -> tensor<*xf32> loc(fused["StatefulPartitionedCall:", "StatefulPartitionedCall@__inference_signature_wrapper_<lambda>_21"])
      %control_0 = tf_executor.island(%control) wraps "tf.NoOp"() {device = ""} : () -> () loc(fused["NoOp:", "NoOp@__inference_signature_wrapper_<lambda>_21"])
      %outputs_1, %control_2 = tf_executor.island(%control_0) wraps "tf.Identity"(%outputs) {device = ""} : (tensor<*xf32>) -> tensor<*xf32> loc(fused["Identity:", "Identity@__inference_signature_wrapper_<lambda>_21"])
      tf_executor.fetch %outputs_1, %control : tensor<*xf32>, !tf_executor.control loc(unknown)
    } loc(unknown)
    return %0 : tensor<*xf32> loc(unknown)
  } loc(unknown)
  func.func private @"__inference_<lambda>_13"(%arg0: tensor<?x16xf32> {tf._user_specified_name = "x"} loc("x"), %arg1: tensor<*x!tf_type.resource<tensor<16xf32>>> {tf._user_specified_name = "resource"} loc("add_readvariableop_resource")) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<?x16>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() {device = "", value = dense_resource<"MatMul/b@__inference_<lambda>_13"> : tensor<16x16xf32>} : () -> tensor<16x16xf32> loc(fused["Const:", "MatMul/b@__inference_<lambda>_13"])
      %outputs_0, %control_1 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs) {device = "", grad_a = false, grad_b = false, transpose_a = false, transpose_b = false} : (tensor<?x16xf32>, tensor<16x16xf32>) -> tensor<*xf32> loc(fused["MatMul:", "MatMul@__inference_<lambda>_13"])
      %outputs_2, %control_3 = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) {device = ""} : (tensor<*x!tf_type.resource<tensor<16xf32>>>) -> tensor<*xf32> loc(fused["ReadVariableOp:", "add/ReadVariableOp@__inference_<lambda>_13"])
      %outputs_4, %control_5 = tf_executor.island wraps "tf.AddV2"(%outputs_0, %outputs_2) {device = ""} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> loc(fused["AddV2:", "add@__inference_<lambda>_13"])
      %control_6 = tf_executor.island(%control_3) wraps "tf.NoOp"() {device = ""} : () -> () loc(fused["NoOp:", "NoOp@__inference_<lambda>_13"])
      %outputs_7, %control_8 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_4) {device = ""} : (tensor<*xf32>) -> tensor<*xf32> loc(fused["Identity:", "Identity@__inference_<lambda>_13"])
      tf_executor.fetch %outputs_7, %control_3 : tensor<*xf32>, !tf_executor.control loc(unknown)
    } loc(unknown)
    return %0 : tensor<*xf32> loc(unknown)
  } loc(unknown)
} loc(unknown)
