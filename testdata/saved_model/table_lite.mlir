module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() <{initializers = [@StatefulPartitionedCall_3, @NoOp]}> : () -> ()
  "tf_saved_model.asset"() <{filename = "variables/variables", sym_name = "__tf_saved_model_variables"}> : () -> ()
  "tf_saved_model.asset"() <{filename = "assets/words.txt", sym_name = "__tf_saved_model_asset0_words.txt"}> : () -> ()
  func.func @NoOp(%arg0: tensor<!tf_type.string> {tf_saved_model.bound_input = @__tf_saved_model_asset0_words.txt}) attributes {tf_saved_model.exported_names = ["__tf_saved_model_session_initializer_NoOp"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.VarHandleOp"() <{container = "", shared_name = "Variable"}> {_class = ["loc:@Variable"], allowed_devices = [], debug_name = "Variable/", device = ""} : () -> tensor<!tf_type.resource<tensor<!tf_type.string>>>
      %control_0 = tf_executor.island wraps "tf.AssignVariableOp"(%outputs, %arg0) <{validate_shape = false}> {_has_manual_control_dependencies = true, device = ""} : (tensor<!tf_type.resource<tensor<!tf_type.string>>>, tensor<!tf_type.string>) -> ()
      %outputs_1, %control_2 = tf_executor.island(%control_0) wraps "tf.ReadVariableOp"(%outputs) {device = ""} : (tensor<!tf_type.resource<tensor<!tf_type.string>>>) -> tensor<*x!tf_type.string>
      %outputs_3, %control_4 = tf_executor.island wraps "tf.HashTableV2"() <{container = "", key_dtype = !tf_type.string, shared_name = "hash_table_words.txt_-2_-1", use_node_name_sharing = false, value_dtype = i64}> {device = ""} : () -> tensor<!tf_type.resource>
      %outputs_5, %control_6 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%outputs_1, %outputs_3) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference__initializer_390}> {_collective_manager_ids = [], _has_manual_control_dependencies = true, _read_only_resource_inputs = [], device = ""} : (tensor<*x!tf_type.string>, tensor<!tf_type.resource>) -> tensor<*xi32>
      %control_7 = tf_executor.island(%control_0, %control_6) wraps "tf.NoOp"() {device = ""} : () -> ()
      tf_executor.fetch %control_7 : !tf_executor.control
    }
    return
  }
  func.func @StatefulPartitionedCall_3(%arg0: tensor<!tf_type.string> {tf_saved_model.bound_input = @__tf_saved_model_variables}, %arg1: tensor<!tf_type.string> {tf_saved_model.bound_input = @__tf_saved_model_asset0_words.txt}) attributes {tf_saved_model.exported_names = ["__tf_saved_model_session_initializer_StatefulPartitionedCall_3"], tf_saved_model.initializer_type = "restore_op"} {
    tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.VarHandleOp"() <{container = "", shared_name = "w"}> {allowed_devices = [], debug_name = "w/", device = ""} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %outputs) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference__traced_restore_910}> {_collective_manager_ids = [], _read_only_resource_inputs = [], device = ""} : (tensor<!tf_type.string>, tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*x!tf_type.string>
      tf_executor.fetch %control_1 : !tf_executor.control
    }
    return
  }
  func.func @serving_default(%arg0: tensor<2x!tf_type.string> {tf_saved_model.index_path = ["x"]}) -> (tensor<*xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf.entry_function = {control_outputs = "", inputs = "serving_default_x:0", outputs = "StatefulPartitionedCall:0"}, tf_saved_model.exported_names = ["serving_default"]} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<-1> : tensor<i64>}> {device = ""} : () -> tensor<i64>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.HashTableV2"() <{container = "", key_dtype = !tf_type.string, shared_name = "hash_table_words.txt_-2_-1", use_node_name_sharing = false, value_dtype = i64}> {device = ""} : () -> tensor<!tf_type.resource>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.VarHandleOp"() <{container = "", shared_name = "w"}> {allowed_devices = [], debug_name = "w/", device = ""} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %outputs_0, %outputs, %outputs_2) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference_signature_wrapper_look_up_290}> {_collective_manager_ids = [], _read_only_resource_inputs = [3], device = ""} : (tensor<2x!tf_type.string>, tensor<!tf_type.resource>, tensor<i64>, tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*xf32>
      tf_executor.fetch %outputs_4 : tensor<*xf32>
    }
    return %0 : tensor<*xf32>
  }
  func.func private @__inference__initializer_390(%arg0: tensor<!tf_type.string>, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "table_handle"}) -> tensor<*xi32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
      %control_0 = tf_executor.island wraps "tf.InitializeTableFromTextFileV2"(%arg1, %arg0) <{delimiter = "\09", key_index = -2 : i64, offset = 0 : i64, value_index = -1 : i64, vocab_size = -1 : i64}> {device = ""} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
      %control_1 = tf_executor.island(%control_0) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_2, %control_3 = tf_executor.island(%control_1) wraps "tf.Identity"(%outputs) {device = ""} : (tensor<i32>) -> tensor<*xi32>
      tf_executor.fetch %outputs_2, %control_0 : tensor<*xi32>, !tf_executor.control
    }
    return %0 : tensor<*xi32>
  }
  func.func private @__inference__traced_restore_910(%arg0: tensor<!tf_type.string> {tf._user_specified_name = "file_prefix"}, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "w"}) -> tensor<*x!tf_type.string> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %control = tf_executor.island wraps "tf.NoOp"() {_has_manual_control_dependencies = true, device = "/device:CPU:0"} : () -> ()
      %outputs, %control_0 = tf_executor.island wraps "tf.Const"() <{value = dense<""> : tensor<2x!tf_type.string>}> {device = "/device:CPU:0"} : () -> tensor<2x!tf_type.string>
      %outputs_1, %control_2 = tf_executor.island wraps "tf.Const"() <{value = dense<["w/.ATTRIBUTES/VARIABLE_VALUE", "_CHECKPOINTABLE_OBJECT_GRAPH"]> : tensor<2x!tf_type.string>}> {device = "/device:CPU:0"} : () -> tensor<2x!tf_type.string>
      %outputs_3:2, %control_4 = tf_executor.island wraps "tf.RestoreV2"(%arg0, %outputs_1, %outputs) {device = "/device:CPU:0"} : (tensor<!tf_type.string>, tensor<2x!tf_type.string>, tensor<2x!tf_type.string>) -> (tensor<*xf32>, tensor<*x!tf_type.string>)
      %outputs_5, %control_6 = tf_executor.island wraps "tf.Identity"(%outputs_3#0) {device = "/device:CPU:0"} : (tensor<*xf32>) -> tensor<*xf32>
      %control_7 = tf_executor.island wraps "tf.AssignVariableOp"(%arg1, %outputs_5) <{validate_shape = false}> {_has_manual_control_dependencies = true, device = "/device:CPU:0"} : (tensor<!tf_type.resource>, tensor<*xf32>) -> ()
      %outputs_8, %control_9 = tf_executor.island(%control_7, %control) wraps "tf.Identity"(%arg0) {device = "/device:CPU:0"} : (tensor<!tf_type.string>) -> tensor<*x!tf_type.string>
      %control_10 = tf_executor.island(%control_7) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_11, %control_12 = tf_executor.island(%control_10) wraps "tf.Identity"(%outputs_8) {device = ""} : (tensor<*x!tf_type.string>) -> tensor<*x!tf_type.string>
      tf_executor.fetch %outputs_11, %control_7 : tensor<*x!tf_type.string>, !tf_executor.control
    }
    return %0 : tensor<*x!tf_type.string>
  }
  func.func private @__inference_look_up_170(%arg0: tensor<2x!tf_type.string> {tf._user_specified_name = "x"}, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "table_handle"}, %arg2: tensor<i64>, %arg3: tensor<!tf_type.resource> {tf._user_specified_name = "resource"}) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf._original_func_name = "__inference_look_up_17", tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%arg3) {device = ""} : (tensor<!tf_type.resource>) -> tensor<*xf32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.LookupTableFindV2"(%arg1, %arg0, %arg2) {device = ""} : (tensor<!tf_type.resource>, tensor<2x!tf_type.string>, tensor<i64>) -> tensor<*xi64>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Cast"(%outputs_0) <{Truncate = false}> {device = ""} : (tensor<*xi64>) -> tensor<*xf32>
      %outputs_4, %control_5 = tf_executor.island wraps "tf.Mul"(%outputs_2, %outputs) {device = ""} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
      %control_6 = tf_executor.island(%control_1, %control) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_7, %control_8 = tf_executor.island(%control_6) wraps "tf.Identity"(%outputs_4) {device = ""} : (tensor<*xf32>) -> tensor<*xf32>
      tf_executor.fetch %outputs_7, %control_1, %control : tensor<*xf32>, !tf_executor.control, !tf_executor.control
    }
    return %0 : tensor<*xf32>
  }
  func.func private @__inference_signature_wrapper_look_up_290(%arg0: tensor<2x!tf_type.string> {tf._user_specified_name = "x"}, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "21"}, %arg2: tensor<i64>, %arg3: tensor<!tf_type.resource> {tf._user_specified_name = "25"}) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf._original_func_name = "__inference_signature_wrapper_look_up_29", tf.signature.is_stateful} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.StatefulPartitionedCall"(%arg0, %arg1, %arg2, %arg3) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference_look_up_170}> {_collective_manager_ids = [], _read_only_resource_inputs = [3], device = ""} : (tensor<2x!tf_type.string>, tensor<!tf_type.resource>, tensor<i64>, tensor<!tf_type.resource>) -> tensor<*xf32>
      %control_0 = tf_executor.island(%control) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_1, %control_2 = tf_executor.island(%control_0) wraps "tf.Identity"(%outputs) {device = ""} : (tensor<*xf32>) -> tensor<*xf32>
      tf_executor.fetch %outputs_1, %control : tensor<*xf32>, !tf_executor.control
    }
    return %0 : tensor<*xf32>
  }
}
