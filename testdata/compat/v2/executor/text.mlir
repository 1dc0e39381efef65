module attributes {graphlift.format = 1 : i64, tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}} {
  func.func @main(%arg0: tensor<?x16xf32> loc("serving_default_keras_tensor")) -> tensor<?x20xf32> attributes {tf.entry_function = {control_outputs = "", inputs = "serving_default_keras_tensor:0", outputs = "StatefulPartitionedCall_1:0"}} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.VarHandleOp"() {allowed_devices = [], container = "", debug_name = "net/dense/kernel_1/", device = "", shared_name = "net/dense/kernel_1"} : () -> tensor<!tf_type.resource<tensor<16x20xf32>>> loc(fused["VarHandleOp:", "net/dense/kernel_1"])
      %outputs_0, %control_1 = tf_executor.island wraps "tf.VarHandleOp"() {allowed_devices = [], container = "", debug_name = "net/dense/bias_1/", device = "", shared_name = "net/dense/bias_1"} : () -> tensor<!tf_type.resource<tensor<20xf32>>> loc(fused["VarHandleOp:", "net/dense/bias_1"])
      %outputs_2, %control_3 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %outputs, %outputs_0) {_collective_manager_ids = [], _read_only_resource_inputs = [1, 2], config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", device = "", executor_type = "", f = @__inference_signature_wrapper___call___81} : (tensor<?x16xf32>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>) -> tensor<?x20xf32> loc(fused["StatefulPartitionedCall:", "StatefulPartitionedCall_1"])
      tf_executor.fetch %outputs_2 : tensor<?x20xf32> loc(unknown)
    } loc(unknown)
    return %0 : tensor<?x20xf32> loc(unknown)
  } loc(unknown)
  func.func private @__inference_signature_wrapper___call___81(%arg0: tensor<?x16xf32> {tf._user_specified_name = "keras_tensor"} loc("keras_tensor"), %arg1: tensor<*x!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "75"} loc("unknown"), %arg2: tensor<*x!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "77"} loc("unknown_0")) -> tensor<?x20xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<?x16>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %arg1, %arg2) {_collective_manager_ids = [], _read_only_resource_inputs = [1, 2], config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", device = "", executor_type = "", f = @__inference___call___62} : (tensor<?x16xf32>, tensor<*x!tf_type.resource<tensor<16x20xf32>>>, tensor<*x!tf_type.resource<tensor<20xf32>>>) -> tensor<?x20xf32> loc(fused["StatefulPartitionedCall:", "StatefulPartitionedCall@__inference_signature_wrapper___call___81"])
      %control_0 = tf_executor.island(%control) wraps "tf.NoOp"() {device = ""} : () -> () loc(fused["NoOp:", "NoOp@__inference_signature_wrapper___call___81"])
      %outputs_1, %control_2 = tf_executor.island(%control_0) wraps "tf.Identity"(%outputs) {device = ""} : (tensor<?x20xf32>) -> tensor<?x20xf32> loc(fused["Identity:", "Identity@__inference_signature_wrapper___call___81"])
      tf_executor.fetch %outputs_1, %control : tensor<?x20xf32>, !tf_executor.control loc(unknown)
    } loc(unknown)
    return %0 : tensor<?x20xf32> loc(unknown)
  } loc(unknown)
  func.func private @__inference___call___62(%arg0: tensor<?x16xf32> {tf._user_specified_name = "keras_tensor"} loc("keras_tensor"), %arg1: tensor<*x!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "resource"} loc("net_1_dense_1_cast_readvariableop_resource"), %arg2: tensor<*x!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "resource"} loc("net_1_dense_1_biasadd_readvariableop_resource")) -> tensor<?x20xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<?x16>, #tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) {device = ""} : (tensor<*x!tf_type.resource<tensor<16x20xf32>>>) -> tensor<16x20xf32> loc(fused["ReadVariableOp:", "net_1/dense_1/Cast/ReadVariableOp@__inference___call___62"])
      %outputs_0, %control_1 = tf_executor.island wraps "tf.MatMul"(%arg0, %outputs) {device = "", grad_a = false, grad_b = false, transpose_a = false, transpose_b = false} : (tensor<?x16xf32>, tensor<16x20xf32>) -> tensor<?x20xf32> loc(fused["MatMul:", "net_1/dense_1/MatMul@__inference___call___62"])
      %outputs_2, %control_3 = tf_executor.island wraps "tf.ReadVariableOp"(%arg2) {device = ""} : (tensor<*x!tf_type.resource<tensor<20xf32>>>) -> tensor<20xf32> loc(fused["ReadVariableOp:", "net_1/dense_1/BiasAdd/ReadVariableOp@__inference___call___62"])
      %outputs_4, %control_5 = tf_executor.island wraps "tf.BiasAdd"(%outputs_0, %outputs_2) {data_format = "NHWC", device = ""} : (tensor<?x20xf32>, tensor<20xf32>) -> tensor<?x20xf32> loc(fused["BiasAdd:", "net_1/dense_1/BiasAdd@__inference___call___62"])
      %control_6 = tf_executor.island(%control_3, %control) wraps "tf.NoOp"() {device = ""} : () -> () loc(fused["NoOp:", "NoOp@__inference___call___62"])
      %outputs_7, %control_8 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_4) {device = ""} : (tensor<?x20xf32>) -> tensor<?x20xf32> loc(fused["Identity:", "Identity@__inference___call___62"])
      tf_executor.fetch %outputs_7, %control_3, %control : tensor<?x20xf32>, !tf_executor.control, !tf_executor.control loc(unknown)
    } loc(unknown)
    return %0 : tensor<?x20xf32> loc(unknown)
  } loc(unknown)
} loc(unknown)
