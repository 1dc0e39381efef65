module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 2129 : i32}, tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "Variable", type = tensor<!tf_type.string>, value = dense<"table/assets/words.txt"> : tensor<!tf_type.string>}> : () -> ()
  "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "w", type = tensor<2xf32>, value = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>}> : () -> ()
  "tf_saved_model.session_initializer"() <{initializers = [@NoOp]}> : () -> ()
  "tf_saved_model.asset"() <{filename = "assets/words.txt", sym_name = "__tf_saved_model_asset0_words.txt"}> : () -> ()
  func.func @NoOp(%arg0: tensor<!tf_type.string> {tf_saved_model.bound_input = @__tf_saved_model_asset0_words.txt}, %arg1: tensor<!tf_type.resource<tensor<!tf_type.string>>> {tf_saved_model.bound_input = @Variable}) attributes {tf_saved_model.exported_names = ["__tf_saved_model_session_initializer_NoOp"], tf_saved_model.initializer_type = "init_op"} {
    "tf.AssignVariableOp"(%arg1, %arg0) <{validate_shape = false}> {_has_manual_control_dependencies = true, device = ""} : (tensor<!tf_type.resource<tensor<!tf_type.string>>>, tensor<!tf_type.string>) -> ()
    %0 = "tf.ReadVariableOp"(%arg1) {device = ""} : (tensor<!tf_type.resource<tensor<!tf_type.string>>>) -> tensor<!tf_type.string>
    %1 = "tf.HashTableV2"() <{container = "", key_dtype = !tf_type.string, shared_name = "hash_table_words.txt_-2_-1", use_node_name_sharing = false, value_dtype = i64}> {device = ""} : () -> tensor<!tf_type.resource>
    %2 = "tf.StatefulPartitionedCall"(%0, %1) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference__initializer_390}> {_collective_manager_ids = [], _has_manual_control_dependencies = true, _read_only_resource_inputs = [], device = ""} : (tensor<!tf_type.string>, tensor<!tf_type.resource>) -> tensor<i32>
    return
  }
  func.func @serving_default(%arg0: tensor<2x!tf_type.string> {tf_saved_model.index_path = ["x"]}, %arg1: tensor<!tf_type.resource<tensor<2xf32>>> {tf_saved_model.bound_input = @w}) -> (tensor<*xf32> {tf_saved_model.index_path = ["y"]}) attributes {tf.entry_function = {control_outputs = "", inputs = "serving_default_x:0", outputs = "StatefulPartitionedCall:0"}, tf_saved_model.exported_names = ["serving_default"]} {
    %cst = "tf.Const"() <{value = dense<-1> : tensor<i64>}> {device = ""} : () -> tensor<i64>
    %0 = "tf.HashTableV2"() <{container = "", key_dtype = !tf_type.string, shared_name = "hash_table_words.txt_-2_-1", use_node_name_sharing = false, value_dtype = i64}> {device = ""} : () -> tensor<!tf_type.resource>
    %1 = "tf.StatefulPartitionedCall"(%arg0, %0, %cst, %arg1) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference_signature_wrapper_look_up_290}> {_collective_manager_ids = [], _read_only_resource_inputs = [3], device = ""} : (tensor<2x!tf_type.string>, tensor<!tf_type.resource>, tensor<i64>, tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*xf32>
    return %1 : tensor<*xf32>
  }
  func.func private @__inference__initializer_390(%arg0: tensor<!tf_type.string>, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "table_handle"}) -> tensor<i32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>], tf.signature.is_stateful} {
    %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""} : () -> tensor<i32>
    "tf.InitializeTableFromTextFileV2"(%arg1, %arg0) <{delimiter = "\09", key_index = -2 : i64, offset = 0 : i64, value_index = -1 : i64, vocab_size = -1 : i64}> {device = ""} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
    %0 = "tf.Identity"(%cst) {device = ""} : (tensor<i32>) -> tensor<i32>
    return %0 : tensor<i32>
  }
  func.func private @__inference_look_up_170(%arg0: tensor<2x!tf_type.string> {tf._user_specified_name = "x"}, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "table_handle"}, %arg2: tensor<i64>, %arg3: tensor<!tf_type.resource<tensor<2xf32>>> {tf._user_specified_name = "resource"}) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf._original_func_name = "__inference_look_up_17", tf.signature.is_stateful} {
    %0 = "tf.ReadVariableOp"(%arg3) {device = ""} : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
    %1 = "tf.LookupTableFindV2"(%arg1, %arg0, %arg2) {device = ""} : (tensor<!tf_type.resource>, tensor<2x!tf_type.string>, tensor<i64>) -> tensor<*xi64>
    %2 = "tf.Cast"(%1) <{Truncate = false}> {device = ""} : (tensor<*xi64>) -> tensor<*xf32>
    %3 = "tf.Mul"(%2, %0) {device = ""} : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
    %4 = "tf.Identity"(%3) {device = ""} : (tensor<*xf32>) -> tensor<*xf32>
    return %4 : tensor<*xf32>
  }
  func.func private @__inference_signature_wrapper_look_up_290(%arg0: tensor<2x!tf_type.string> {tf._user_specified_name = "x"}, %arg1: tensor<!tf_type.resource> {tf._user_specified_name = "21"}, %arg2: tensor<i64>, %arg3: tensor<!tf_type.resource<tensor<2xf32>>> {tf._user_specified_name = "25"}) -> tensor<*xf32> attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], tf._original_func_name = "__inference_signature_wrapper_look_up_29", tf.signature.is_stateful} {
    %0 = "tf.StatefulPartitionedCall"(%arg0, %arg1, %arg2, %arg3) <{config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = @__inference_look_up_170}> {_collective_manager_ids = [], _read_only_resource_inputs = [3], device = ""} : (tensor<2x!tf_type.string>, tensor<!tf_type.resource>, tensor<i64>, tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*xf32>
    %1 = "tf.Identity"(%0) {device = ""} : (tensor<*xf32>) -> tensor<*xf32>
    return %1 : tensor<*xf32>
  }
}
