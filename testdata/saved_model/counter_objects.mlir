module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "__sm_node1__total", type = tensor<f32>, value = dense<1.000000e+00> : tensor<f32>}> {tf_saved_model.exported_names = ["total"]} : () -> ()
  func.func @__inference_add_1200(%arg0: tensor<f32> {tf._user_specified_name = "x", tf_saved_model.index_path = [0]}, %arg1: tensor<!tf_type.resource<tensor<f32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node1__total}) -> (tensor<f32> {tf_saved_model.index_path = ["before"]}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["add"]} {
    %0 = "tf.Cast"(%arg1) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource>
    %1 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Identity"(%outputs) {device = ""} : (tensor<f32>) -> tensor<f32>
      %control_2 = tf_executor.island(%control) wraps "tf.AssignAddVariableOp"(%0, %arg0) {device = ""} : (tensor<!tf_type.resource>, tensor<f32>) -> ()
      %control_3 = tf_executor.island(%control, %control_2) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_4, %control_5 = tf_executor.island(%control_3) wraps "tf.Identity"(%outputs_0) {device = ""} : (tensor<f32>) -> tensor<f32>
      tf_executor.fetch %outputs_4, %control, %control_2 : tensor<f32>, !tf_executor.control, !tf_executor.control
    }
    return %1 : tensor<f32>
  }
  func.func @__inference_read_1340(%arg0: tensor<!tf_type.resource<tensor<f32>>> {tf._user_specified_name = "resource", tf_saved_model.bound_input = @__sm_node1__total}) -> (tensor<f32> {tf_saved_model.index_path = ["total"]}) attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>], tf.signature.is_stateful, tf_saved_model.exported_names = ["read"]} {
    %0 = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource>
    %1 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%0) {device = ""} : (tensor<!tf_type.resource>) -> tensor<f32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Identity"(%outputs) {device = ""} : (tensor<f32>) -> tensor<f32>
      %control_2 = tf_executor.island(%control) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_3, %control_4 = tf_executor.island(%control_2) wraps "tf.Identity"(%outputs_0) {device = ""} : (tensor<f32>) -> tensor<f32>
      tf_executor.fetch %outputs_3, %control : tensor<f32>, !tf_executor.control
    }
    return %1 : tensor<f32>
  }
}
