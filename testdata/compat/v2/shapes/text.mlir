module attributes {
  graphlift.format = 1 : i64,
  graphlift.has_hints,
  graphlift.meta_graph = {
    collection_def = {saved_model_main_op = {node_list = {value = ["NoOp"]}}},
    meta_info_def = {
      stripped_default_attrs = true,
      stripped_op_list = {
        op = [
          {attr = [{name = "dtype", type = "type"}, {default_value = {b = false}, name = "validate_shape", type = "bool"}], input_arg = [{name = "resource", type = "DT_RESOURCE"}, {name = "value", type_attr = "dtype"}], is_stateful = true, name = "AssignVariableOp"},
          {attr = [{allowed_values = {list = {type = ["DT_FLOAT", "DT_DOUBLE", "DT_INT32", "DT_UINT8", "DT_INT16", "DT_INT8", "DT_COMPLEX64", "DT_INT64", "DT_QINT8", "DT_QUINT8", "DT_QINT32", "DT_BFLOAT16", "DT_QINT16", "DT_QUINT16", "DT_UINT16", "DT_COMPLEX128", "DT_HALF", "DT_UINT32", "DT_UINT64"]}}, name = "T", type = "type"}, {allowed_values = {list = {s = ["NHWC", "NCHW"]}}, default_value = {s = "NHWC"}, name = "data_format", type = "string"}], input_arg = [{name = "value", type_attr = "T"}, {name = "bias", type_attr = "T"}], name = "BiasAdd", output_arg = [{name = "output", type_attr = "T"}]},
          {attr = [{name = "value", type = "tensor"}, {name = "dtype", type = "type"}], name = "Const", output_arg = [{name = "output", type_attr = "dtype"}]},
          {input_arg = [{name = "resource", type = "DT_RESOURCE"}], is_stateful = true, name = "DisableCopyOnRead"},
          {attr = [{name = "T", type = "type"}], input_arg = [{name = "input", type_attr = "T"}], name = "Identity", output_arg = [{name = "output", type_attr = "T"}]},
          {attr = [{default_value = {b = false}, name = "transpose_a", type = "bool"}, {default_value = {b = false}, name = "transpose_b", type = "bool"}, {allowed_values = {list = {type = ["DT_BFLOAT16", "DT_HALF", "DT_FLOAT", "DT_DOUBLE", "DT_INT32", "DT_INT64", "DT_UINT8", "DT_UINT16", "DT_UINT32", "DT_UINT64", "DT_COMPLEX64", "DT_COMPLEX128"]}}, name = "T", type = "type"}, {default_value = {b = false}, name = "grad_a", type = "bool"}, {default_value = {b = false}, name = "grad_b", type = "bool"}], input_arg = [{name = "a", type_attr = "T"}, {name = "b", type_attr = "T"}], name = "MatMul", output_arg = [{name = "product", type_attr = "T"}]},
          {attr = [{default_value = {b = true}, name = "delete_old_dirs", type = "bool"}, {default_value = {b = false}, name = "allow_missing_files", type = "bool"}], input_arg = [{name = "checkpoint_prefixes", type = "DT_STRING"}, {name = "destination_prefix", type = "DT_STRING"}], is_stateful = true, name = "MergeV2Checkpoints"},
          {name = "NoOp"},
          {attr = [{has_minimum = true, minimum = 1 : i64, name = "N", type = "int"}, {name = "T", type = "type"}, {default_value = {i = 0 : i64}, name = "axis", type = "int"}], input_arg = [{name = "values", number_attr = "N", type_attr = "T"}], name = "Pack", output_arg = [{name = "output", type_attr = "T"}]},
          {attr = [{name = "dtype", type = "type"}, {default_value = {shape = {unknown_rank = true}}, name = "shape", type = "shape"}], name = "Placeholder", output_arg = [{name = "output", type_attr = "dtype"}]},
          {attr = [{name = "dtype", type = "type"}], input_arg = [{name = "resource", type = "DT_RESOURCE"}], is_stateful = true, name = "ReadVariableOp", output_arg = [{name = "value", type_attr = "dtype"}]},
          {attr = [{has_minimum = true, minimum = 1 : i64, name = "dtypes", type = "list(type)"}], input_arg = [{name = "prefix", type = "DT_STRING"}, {name = "tensor_names", type = "DT_STRING"}, {name = "shape_and_slices", type = "DT_STRING"}], is_stateful = true, name = "RestoreV2", output_arg = [{name = "tensors", type_list_attr = "dtypes"}]},
          {attr = [{has_minimum = true, minimum = 1 : i64, name = "dtypes", type = "list(type)"}], input_arg = [{name = "prefix", type = "DT_STRING"}, {name = "tensor_names", type = "DT_STRING"}, {name = "shape_and_slices", type = "DT_STRING"}, {name = "tensors", type_list_attr = "dtypes"}], is_stateful = true, name = "SaveV2"},
          {attr = [{name = "T", type = "type"}], input_arg = [{name = "condition", type = "DT_BOOL"}, {name = "t", type_attr = "T"}, {name = "e", type_attr = "T"}], name = "Select", output_arg = [{name = "output", type_attr = "T"}]},
          {input_arg = [{name = "basename", type = "DT_STRING"}, {name = "shard", type = "DT_INT32"}, {name = "num_shards", type = "DT_INT32"}], name = "ShardedFilename", output_arg = [{name = "filename", type = "DT_STRING"}]},
          {attr = [{has_minimum = true, name = "Tin", type = "list(type)"}, {has_minimum = true, name = "Tout", type = "list(type)"}, {name = "f", type = "func"}, {default_value = {s = ""}, name = "config", type = "string"}, {default_value = {s = ""}, name = "config_proto", type = "string"}, {default_value = {s = ""}, name = "executor_type", type = "string"}], input_arg = [{name = "args", type_list_attr = "Tin"}], is_distributed_communication = true, is_stateful = true, name = "StatefulPartitionedCall", output_arg = [{name = "output", type_list_attr = "Tout"}]},
          {attr = [{name = "pattern", type = "string"}], input_arg = [{name = "input", type = "DT_STRING"}], name = "StaticRegexFullMatch", output_arg = [{name = "output", type = "DT_BOOL"}]},
          {attr = [{has_minimum = true, name = "N", type = "int"}, {default_value = {s = ""}, name = "separator", type = "string"}], input_arg = [{name = "inputs", number_attr = "N", type = "DT_STRING"}], name = "StringJoin", output_arg = [{name = "output", type = "DT_STRING"}]},
          {attr = [{default_value = {s = ""}, name = "container", type = "string"}, {default_value = {s = ""}, name = "shared_name", type = "string"}, {default_value = {s = ""}, name = "debug_name", type = "string"}, {name = "dtype", type = "type"}, {name = "shape", type = "shape"}, {default_value = {list = {}}, name = "allowed_devices", type = "list(string)"}], is_stateful = true, name = "VarHandleOp", output_arg = [{name = "resource", type = "DT_RESOURCE"}]},
          {input_arg = [{name = "resource", type = "DT_RESOURCE"}], is_stateful = true, name = "VarIsInitializedOp", output_arg = [{name = "is_initialized", type = "DT_BOOL"}]}
        ]
      },
      tags = ["serve"],
      tensorflow_git_version = "unknown",
      tensorflow_version = "2.19.1"
    },
    object_graph_def = {
      concrete_functions = {
        __inference___call___62 = {
          bound_inputs = [8, 9],
          canonicalized_input_signature = {
            tuple_value = {
              values = [
                {tuple_value = {values = [{tensor_spec_value = {dtype = "DT_FLOAT", name = "keras_tensor", shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}}}]}},
                {dict_value = {}}
              ]
            }
          },
          output_signature = {
            tensor_spec_value = {
              dtype = "DT_FLOAT",
              name = "unknown",
              shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
            }
          }
        },
        __inference_signature_wrapper___call___72 = {
          bound_inputs = [8, 9],
          canonicalized_input_signature = {
            tuple_value = {
              values = [
                {tuple_value = {}},
                {dict_value = {fields = {keras_tensor = {tensor_spec_value = {dtype = "DT_FLOAT", name = "keras_tensor", shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}}}}}}
              ]
            }
          },
          output_signature = {
            dict_value = {
              fields = {
                output_0 = {
                  tensor_spec_value = {
                    dtype = "DT_FLOAT",
                    name = "output_0",
                    shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
                  }
                }
              }
            }
          }
        },
        __inference_signature_wrapper___call___81 = {
          bound_inputs = [8, 9],
          canonicalized_input_signature = {
            tuple_value = {
              values = [
                {tuple_value = {}},
                {dict_value = {fields = {keras_tensor = {tensor_spec_value = {dtype = "DT_FLOAT", name = "keras_tensor", shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}}}}}}
              ]
            }
          },
          output_signature = {
            dict_value = {
              fields = {
                output_0 = {
                  tensor_spec_value = {
                    dtype = "DT_FLOAT",
                    name = "output_0",
                    shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
                  }
                }
              }
            }
          }
        }
      },
      nodes = [
        {children = [{local_name = "variables", node_id = 1 : i64}, {local_name = "trainable_variables", node_id = 2 : i64}, {local_name = "non_trainable_variables", node_id = 3 : i64}, {local_name = "_all_variables", node_id = 4 : i64}, {local_name = "_misc_assets", node_id = 5 : i64}, {local_name = "serve", node_id = 6 : i64}, {local_name = "signatures", node_id = 7 : i64}], user_object = {identifier = "_generic_user_object", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {children = [{local_name = "0", node_id = 8 : i64}, {local_name = "1", node_id = 9 : i64}], user_object = {identifier = "trackable_list_wrapper", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {children = [{local_name = "0", node_id = 8 : i64}, {local_name = "1", node_id = 9 : i64}], user_object = {identifier = "trackable_list_wrapper", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {user_object = {identifier = "trackable_list_wrapper", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {children = [{local_name = "0", node_id = 10 : i64}, {local_name = "1", node_id = 11 : i64}], user_object = {identifier = "trackable_list_wrapper", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {user_object = {identifier = "trackable_list_wrapper", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {children = [{local_name = "trace_0", node_id = 12 : i64}], dependencies = [{local_name = "trace_0", node_id = 12 : i64}], function = {concrete_functions = ["__inference___call___62"], function_spec = {fullargspec = {named_tuple_value = {name = "FullArgSpec", values = [{key = "args", value = {list_value = {values = [{string_value = "args_0"}]}}}, {key = "varargs", value = {none_value = {}}}, {key = "varkw", value = {none_value = {}}}, {key = "defaults", value = {none_value = {}}}, {key = "kwonlyargs", value = {list_value = {}}}, {key = "kwonlydefaults", value = {none_value = {}}}, {key = "annotations", value = {dict_value = {}}}]}}, input_signature = {tuple_value = {values = [{tensor_spec_value = {dtype = "DT_FLOAT", name = "keras_tensor", shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}}}]}}}}},
        {children = [{local_name = "serve", node_id = 13 : i64}, {local_name = "serving_default", node_id = 14 : i64}], user_object = {identifier = "signature_map", version = {min_consumer = 1 : i64, producer = 1 : i64}}},
        {variable = {dtype = "DT_FLOAT", name = "net/dense/kernel", shape = {dim = [{size = 16 : i64}, {size = 20 : i64}]}, trainable = true}},
        {variable = {dtype = "DT_FLOAT", name = "net/dense/bias", shape = {dim = [{size = 20 : i64}]}, trainable = true}},
        {variable = {dtype = "DT_FLOAT", name = "net/dense/kernel", shape = {dim = [{size = 16 : i64}, {size = 20 : i64}]}, trainable = true}},
        {variable = {dtype = "DT_FLOAT", name = "net/dense/bias", shape = {dim = [{size = 20 : i64}]}, trainable = true}},
        {bare_concrete_function = {allowed_positional_arguments = 1 : i64, argument_keywords = ["keras_tensor"], concrete_function_name = "__inference___call___62", function_spec = {fullargspec = {named_tuple_value = {name = "FullArgSpec", values = [{key = "args", value = {list_value = {values = [{string_value = "args_0"}]}}}, {key = "varargs", value = {none_value = {}}}, {key = "varkw", value = {none_value = {}}}, {key = "defaults", value = {none_value = {}}}, {key = "kwonlyargs", value = {list_value = {}}}, {key = "kwonlydefaults", value = {none_value = {}}}, {key = "annotations", value = {dict_value = {}}}]}}, input_signature = {none_value = {}}}}},
        {bare_concrete_function = {allowed_positional_arguments = 1 : i64, argument_keywords = ["keras_tensor"], concrete_function_name = "__inference_signature_wrapper___call___72", function_spec = {fullargspec = {named_tuple_value = {name = "FullArgSpec", values = [{key = "args", value = {list_value = {}}}, {key = "varargs", value = {none_value = {}}}, {key = "varkw", value = {none_value = {}}}, {key = "defaults", value = {none_value = {}}}, {key = "kwonlyargs", value = {list_value = {values = [{string_value = "keras_tensor"}]}}}, {key = "kwonlydefaults", value = {none_value = {}}}, {key = "annotations", value = {dict_value = {}}}]}}, input_signature = {none_value = {}}}}},
        {bare_concrete_function = {allowed_positional_arguments = 1 : i64, argument_keywords = ["keras_tensor"], concrete_function_name = "__inference_signature_wrapper___call___81", function_spec = {fullargspec = {named_tuple_value = {name = "FullArgSpec", values = [{key = "args", value = {list_value = {}}}, {key = "varargs", value = {none_value = {}}}, {key = "varkw", value = {none_value = {}}}, {key = "defaults", value = {none_value = {}}}, {key = "kwonlyargs", value = {list_value = {values = [{string_value = "keras_tensor"}]}}}, {key = "kwonlydefaults", value = {none_value = {}}}, {key = "annotations", value = {dict_value = {}}}]}}, input_signature = {none_value = {}}}}}
      ]
    },
    saver_def = {
      filename_tensor_name = "saver_filename:0",
      restore_op_name = "StatefulPartitionedCall_3",
      save_tensor_name = "StatefulPartitionedCall_2:0",
      version = "V2"
    },
    signature_def = {
      __saved_model_init_op = {
        outputs = {__saved_model_init_op = {name = "NoOp", tensor_shape = {unknown_rank = true}}}
      },
      serve = {
        inputs = {
          keras_tensor = {
            dtype = "DT_FLOAT",
            name = "serve_keras_tensor:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
          }
        },
        method_name = "tensorflow/serving/predict",
        outputs = {
          output_0 = {
            dtype = "DT_FLOAT",
            name = "StatefulPartitionedCall:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
          }
        }
      },
      serving_default = {
        inputs = {
          keras_tensor = {
            dtype = "DT_FLOAT",
            name = "serving_default_keras_tensor:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
          }
        },
        method_name = "tensorflow/serving/predict",
        outputs = {
          output_0 = {
            dtype = "DT_FLOAT",
            name = "StatefulPartitionedCall_1:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
          }
        }
      }
    }
  },
  graphlift.saved_model = {saved_model_schema_version = 1 : i64}
} {
  tfg.graph #tf_type.version<producer = 2129, min_consumer = 12> {
    %bias, %bias.ctl = VarHandleOp name("net/dense/bias") {_output_shapes = [#tf_type.shape<>], debug_name = "net/dense/bias/", dtype = f32, shape = #tf_type.shape<20>, shared_name = "net/dense/bias"} : () -> (tensor<!tf_type.resource<tensor<20xf32>>>)
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%bias) name("net/dense/bias/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %kernel, %kernel.ctl = VarHandleOp name("net/dense/kernel") {_output_shapes = [#tf_type.shape<>], debug_name = "net/dense/kernel/", dtype = f32, shape = #tf_type.shape<16x20>, shared_name = "net/dense/kernel"} : () -> (tensor<!tf_type.resource<tensor<16x20xf32>>>)
    %ReadVariableOp.1, %ReadVariableOp.1.ctl = ReadVariableOp(%kernel) name("net/dense/kernel/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %bias_1, %bias_1.ctl = VarHandleOp name("net/dense/bias_1") {_output_shapes = [#tf_type.shape<>], debug_name = "net/dense/bias_1/", dtype = f32, shape = #tf_type.shape<20>, shared_name = "net/dense/bias_1"} : () -> (tensor<!tf_type.resource<tensor<20xf32>>>)
    %ReadVariableOp.2, %ReadVariableOp.2.ctl = ReadVariableOp(%bias_1) name("net/dense/bias_1/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %ReadVariableOp.3, %ReadVariableOp.3.ctl = ReadVariableOp(%bias_1) name("Variable/Initializer/ReadVariableOp") {_class = ["loc:@Variable"], _output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %Variable, %Variable.ctl = VarHandleOp name("Variable") {_class = ["loc:@Variable"], _output_shapes = [#tf_type.shape<>], debug_name = "Variable/", dtype = f32, shape = #tf_type.shape<20>, shared_name = "Variable"} : () -> (tensor<!tf_type.resource<tensor<20xf32>>>)
    %VarIsInitializedOp, %VarIsInitializedOp.ctl = VarIsInitializedOp(%Variable) name("Variable/IsInitialized/VarIsInitializedOp") {_output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<i1>)
    %Assign.ctl = AssignVariableOp(%Variable, %ReadVariableOp.3) name("Variable/Assign") {dtype = f32} : tensor<!tf_type.resource<tensor<20xf32>>>, tensor<20xf32>
    %ReadVariableOp.4, %ReadVariableOp.4.ctl = ReadVariableOp(%Variable) name("Variable/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %kernel_1, %kernel_1.ctl = VarHandleOp name("net/dense/kernel_1") {_output_shapes = [#tf_type.shape<>], debug_name = "net/dense/kernel_1/", dtype = f32, shape = #tf_type.shape<16x20>, shared_name = "net/dense/kernel_1"} : () -> (tensor<!tf_type.resource<tensor<16x20xf32>>>)
    %ReadVariableOp.5, %ReadVariableOp.5.ctl = ReadVariableOp(%kernel_1) name("net/dense/kernel_1/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %ReadVariableOp.6, %ReadVariableOp.6.ctl = ReadVariableOp(%kernel_1) name("Variable_1/Initializer/ReadVariableOp") {_class = ["loc:@Variable_1"], _output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %Variable_1, %Variable_1.ctl = VarHandleOp name("Variable_1") {_class = ["loc:@Variable_1"], _output_shapes = [#tf_type.shape<>], debug_name = "Variable_1/", dtype = f32, shape = #tf_type.shape<16x20>, shared_name = "Variable_1"} : () -> (tensor<!tf_type.resource<tensor<16x20xf32>>>)
    %VarIsInitializedOp.1, %VarIsInitializedOp.1.ctl = VarIsInitializedOp(%Variable_1) name("Variable_1/IsInitialized/VarIsInitializedOp") {_output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<i1>)
    %Assign.1.ctl = AssignVariableOp(%Variable_1, %ReadVariableOp.6) name("Variable_1/Assign") {dtype = f32} : tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<16x20xf32>
    %ReadVariableOp.7, %ReadVariableOp.7.ctl = ReadVariableOp(%Variable_1) name("Variable_1/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %serve_keras_tensor, %serve_keras_tensor.ctl = Placeholder name("serve_keras_tensor") {_output_shapes = [#tf_type.shape<-1x16>], dtype = f32, shape = #tf_type.shape<-1x16>} : () -> (tensor<?x16xf32>)
    %StatefulPartitionedCall, %StatefulPartitionedCall.ctl = StatefulPartitionedCall(%serve_keras_tensor, %kernel_1, %bias_1) name("StatefulPartitionedCall") {Tin = [f32, !tf_type.resource, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x20>], _read_only_resource_inputs = [1, 2], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference_signature_wrapper___call___72, {}>} : (tensor<?x16xf32>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<?x20xf32>)
    %serving_default_keras_tensor, %serving_default_keras_tensor.ctl = Placeholder name("serving_default_keras_tensor") {_output_shapes = [#tf_type.shape<-1x16>], dtype = f32, shape = #tf_type.shape<-1x16>} : () -> (tensor<?x16xf32>)
    %StatefulPartitionedCall_1, %StatefulPartitionedCall_1.ctl = StatefulPartitionedCall(%serving_default_keras_tensor, %kernel_1, %bias_1) name("StatefulPartitionedCall_1") {Tin = [f32, !tf_type.resource, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x20>], _read_only_resource_inputs = [1, 2], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference_signature_wrapper___call___81, {}>} : (tensor<?x16xf32>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<?x20xf32>)
    %NoOp.ctl = NoOp name("NoOp")
    %Const, %Const.ctl = Const device("/device:CPU:0") name("Const") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<"\0A\8A\01\0A\0D\08\01\12\09variables\0A\17\08\02\12\13trainable_variables\0A\1B\08\03\12\17non_trainable_variables\0A\12\08\04\12\0E_all_variables\0A\10\08\05\12\0C_misc_assets\0A\09\08\06\12\05serve\0A\0E\08\07\12\0Asignatures*\02\08\01\0A\12\0A\05\08\08\12\010\0A\05\08\09\12\011*\02\08\01\0A\12\0A\05\08\08\12\010\0A\05\08\09\12\011*\02\08\01\0A\02*\00\0A\12\0A\05\08\0A\12\010\0A\05\08\0B\12\011*\02\08\01\0A\02*\00\0A\0F\0A\0B\08\0C\12\07trace_0*\00\0A\22\0A\09\08\0D\12\05serve\0A\13\08\0E\12\0Fserving_default*\00\0AJ\12D\0A\0EVARIABLE_VALUE\12\0AVariable_1\1A&variables/0/.ATTRIBUTES/VARIABLE_VALUE*\02\08\01\0AH\12B\0A\0EVARIABLE_VALUE\12\08Variable\1A&variables/1/.ATTRIBUTES/VARIABLE_VALUE*\02\08\01\0AW\12Q\0A\0EVARIABLE_VALUE\12\12net/dense/kernel_1\1A+_all_variables/0/.ATTRIBUTES/VARIABLE_VALUE*\02\08\01\0AU\12O\0A\0EVARIABLE_VALUE\12\10net/dense/bias_1\1A+_all_variables/1/.ATTRIBUTES/VARIABLE_VALUE*\02\08\01\0A\02*\00\0A\02*\00\0A\02*\00"> : tensor<!tf_type.string>} : () -> (tensor<!tf_type.string>)
    %saver_filename, %saver_filename.ctl = Placeholder name("saver_filename") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, shape = #tf_type.shape<>} : () -> (tensor<!tf_type.string>)
    %StatefulPartitionedCall_2, %StatefulPartitionedCall_2.ctl = StatefulPartitionedCall(%saver_filename, %Variable_1, %Variable, %kernel_1, %bias_1, %Const) name("StatefulPartitionedCall_2") {Tin = [!tf_type.string, !tf_type.resource, !tf_type.resource, !tf_type.resource, !tf_type.resource, !tf_type.string], Tout = [!tf_type.string], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<>], _read_only_resource_inputs = [], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference__traced_save_137, {}>} : (tensor<!tf_type.string>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>, tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %StatefulPartitionedCall_3, %StatefulPartitionedCall_3.ctl = StatefulPartitionedCall(%saver_filename, %Variable_1, %Variable, %kernel_1, %bias_1) name("StatefulPartitionedCall_3") {Tin = [!tf_type.string, !tf_type.resource, !tf_type.resource, !tf_type.resource, !tf_type.resource], Tout = [!tf_type.string], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<>], _read_only_resource_inputs = [], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference__traced_restore_158, {}>} : (tensor<!tf_type.string>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>, tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<!tf_type.string>)
  }
  tfg.func @__inference_signature_wrapper___call___81(%keras_tensor: tensor<?x16xf32> {tf._output_shapes = [#tf_type.shape<-1x16>], tf._user_specified_name = "keras_tensor", tfg.name = "keras_tensor"}, %unknown: tensor<*x!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "75", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "unknown"}, %unknown_0: tensor<*x!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "77", tfg.handle_data = [tensor<20xf32>], tfg.name = "unknown_0"}) -> (tensor<?x20xf32> {tfg.name = "identity"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<-1x16>, #tf_type.shape<>, #tf_type.shape<>]} {
    %StatefulPartitionedCall, %StatefulPartitionedCall.ctl = StatefulPartitionedCall(%keras_tensor, %unknown, %unknown_0) name("StatefulPartitionedCall") {Tin = [f32, !tf_type.resource, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x20>], _read_only_resource_inputs = [1, 2], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference___call___62, {}>} : (tensor<?x16xf32>, tensor<*x!tf_type.resource<tensor<16x20xf32>>>, tensor<*x!tf_type.resource<tensor<20xf32>>>) -> (tensor<?x20xf32>)
    %Identity, %Identity.ctl = Identity(%StatefulPartitionedCall) [%NoOp.ctl] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
    %NoOp.ctl = NoOp [%StatefulPartitionedCall.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%StatefulPartitionedCall.ctl {tfg.name = "StatefulPartitionedCall"}] : tensor<?x20xf32>
  }
  tfg.func @__inference__traced_save_137(%file_prefix: tensor<!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "file_prefix", tfg.name = "file_prefix"}, %read_disablecopyonread_variable_1: tensor<!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "Variable_1", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "read_disablecopyonread_variable_1"}, %read_1_disablecopyonread_variable: tensor<!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "Variable", tfg.handle_data = [tensor<20xf32>], tfg.name = "read_1_disablecopyonread_variable"}, %read_2_disablecopyonread_net_dense_kerne: tensor<!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "net/dense/kernel_1", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "read_2_disablecopyonread_net_dense_kernel_1"}, %read_3_disablecopyonread_net_dense_bias_: tensor<!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "net/dense/bias_1", tfg.handle_data = [tensor<20xf32>], tfg.name = "read_3_disablecopyonread_net_dense_bias_1"}, %savev2_const: tensor<!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "Const", tfg.name = "savev2_const"}) -> (tensor<!tf_type.string> {tfg.name = "identity_9"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>]} {
    %StaticRegexFullMatch, %StaticRegexFullMatch.ctl = StaticRegexFullMatch(%file_prefix) device("/device:CPU:*") name("StaticRegexFullMatch") {_output_shapes = [#tf_type.shape<>], pattern = "^s3://.*"} : (tensor<!tf_type.string>) -> (tensor<i1>)
    %Const, %Const.ctl = Const device("/device:CPU:*") name("Const") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<".part"> : tensor<!tf_type.string>} : () -> (tensor<!tf_type.string>)
    %Const_1, %Const_1.ctl = Const device("/device:CPU:*") name("Const_1") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<"_temp/part"> : tensor<!tf_type.string>} : () -> (tensor<!tf_type.string>)
    %Select, %Select.ctl = Select(%StaticRegexFullMatch, %Const, %Const_1) device("/device:CPU:*") name("Select") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<i1>, tensor<!tf_type.string>, tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %StringJoin, %StringJoin.ctl = StringJoin(%file_prefix, %Select) device("/device:CPU:*") name("StringJoin") {N = 2 : i64, _output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>, tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %DisableCopyOnRead.ctl = DisableCopyOnRead(%read_disablecopyonread_variable_1) name("Read/DisableCopyOnRead") {_output_shapes = []} : tensor<!tf_type.resource<tensor<16x20xf32>>>
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%read_disablecopyonread_variable_1) [%DisableCopyOnRead.ctl] name("Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %Identity, %Identity.ctl = Identity(%ReadVariableOp) name("Identity") {T = f32, _output_shapes = [#tf_type.shape<16x20>]} : (tensor<16x20xf32>) -> (tensor<16x20xf32>)
    %Identity_1, %Identity_1.ctl = Identity(%Identity) device("/device:CPU:0") name("Identity_1") {T = f32, _output_shapes = [#tf_type.shape<16x20>]} : (tensor<16x20xf32>) -> (tensor<16x20xf32>)
    %DisableCopyOnRead.1.ctl = DisableCopyOnRead(%read_1_disablecopyonread_variable) name("Read_1/DisableCopyOnRead") {_output_shapes = []} : tensor<!tf_type.resource<tensor<20xf32>>>
    %ReadVariableOp.1, %ReadVariableOp.1.ctl = ReadVariableOp(%read_1_disablecopyonread_variable) [%DisableCopyOnRead.1.ctl] name("Read_1/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %Identity_2, %Identity_2.ctl = Identity(%ReadVariableOp.1) name("Identity_2") {T = f32, _output_shapes = [#tf_type.shape<20>]} : (tensor<20xf32>) -> (tensor<20xf32>)
    %Identity_3, %Identity_3.ctl = Identity(%Identity_2) device("/device:CPU:0") name("Identity_3") {T = f32, _output_shapes = [#tf_type.shape<20>]} : (tensor<20xf32>) -> (tensor<20xf32>)
    %DisableCopyOnRead.2.ctl = DisableCopyOnRead(%read_2_disablecopyonread_net_dense_kerne) name("Read_2/DisableCopyOnRead") {_output_shapes = []} : tensor<!tf_type.resource<tensor<16x20xf32>>>
    %ReadVariableOp.2, %ReadVariableOp.2.ctl = ReadVariableOp(%read_2_disablecopyonread_net_dense_kerne) [%DisableCopyOnRead.2.ctl] name("Read_2/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %Identity_4, %Identity_4.ctl = Identity(%ReadVariableOp.2) name("Identity_4") {T = f32, _output_shapes = [#tf_type.shape<16x20>]} : (tensor<16x20xf32>) -> (tensor<16x20xf32>)
    %Identity_5, %Identity_5.ctl = Identity(%Identity_4) device("/device:CPU:0") name("Identity_5") {T = f32, _output_shapes = [#tf_type.shape<16x20>]} : (tensor<16x20xf32>) -> (tensor<16x20xf32>)
    %DisableCopyOnRead.3.ctl = DisableCopyOnRead(%read_3_disablecopyonread_net_dense_bias_) name("Read_3/DisableCopyOnRead") {_output_shapes = []} : tensor<!tf_type.resource<tensor<20xf32>>>
    %ReadVariableOp.3, %ReadVariableOp.3.ctl = ReadVariableOp(%read_3_disablecopyonread_net_dense_bias_) [%DisableCopyOnRead.3.ctl] name("Read_3/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %Identity_6, %Identity_6.ctl = Identity(%ReadVariableOp.3) name("Identity_6") {T = f32, _output_shapes = [#tf_type.shape<20>]} : (tensor<20xf32>) -> (tensor<20xf32>)
    %Identity_7, %Identity_7.ctl = Identity(%Identity_6) device("/device:CPU:0") name("Identity_7") {T = f32, _output_shapes = [#tf_type.shape<20>]} : (tensor<20xf32>) -> (tensor<20xf32>)
    %num_shards, %num_shards.ctl = Const name("num_shards") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %shard, %shard.ctl = Const device("/device:CPU:0") name("ShardedFilename/shard") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    %ShardedFilename, %ShardedFilename.ctl = ShardedFilename(%StringJoin, %shard, %num_shards) device("/device:CPU:0") name("ShardedFilename") {_output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>, tensor<i32>, tensor<i32>) -> (tensor<!tf_type.string>)
    %tensor_names, %tensor_names.ctl = Const device("/device:CPU:0") name("SaveV2/tensor_names") {_output_shapes = [#tf_type.shape<5>], dtype = !tf_type.string, value = dense<["variables/0/.ATTRIBUTES/VARIABLE_VALUE", "variables/1/.ATTRIBUTES/VARIABLE_VALUE", "_all_variables/0/.ATTRIBUTES/VARIABLE_VALUE", "_all_variables/1/.ATTRIBUTES/VARIABLE_VALUE", "_CHECKPOINTABLE_OBJECT_GRAPH"]> : tensor<5x!tf_type.string>} : () -> (tensor<5x!tf_type.string>)
    %shape_and_slices, %shape_and_slices.ctl = Const device("/device:CPU:0") name("SaveV2/shape_and_slices") {_output_shapes = [#tf_type.shape<5>], dtype = !tf_type.string, value = dense<""> : tensor<5x!tf_type.string>} : () -> (tensor<5x!tf_type.string>) loc(fused<{attrs = {value = {listed = 5 : i64}}}>[unknown])
    %SaveV2.ctl = SaveV2(%ShardedFilename, %tensor_names, %shape_and_slices, %Identity_1, %Identity_3, %Identity_5, %Identity_7, %savev2_const) device("/device:CPU:0") name("SaveV2") {_has_manual_control_dependencies = true, _output_shapes = [], dtypes = [f32, f32, f32, f32, !tf_type.string]} : tensor<!tf_type.string>, tensor<5x!tf_type.string>, tensor<5x!tf_type.string>, tensor<16x20xf32>, tensor<20xf32>, tensor<16x20xf32>, tensor<20xf32>, tensor<!tf_type.string>
    %checkpoint_prefixes, %checkpoint_prefixes.ctl = Pack(%ShardedFilename) [%SaveV2.ctl] device("/device:CPU:0") name("MergeV2Checkpoints/checkpoint_prefixes") {N = 1 : i64, T = !tf_type.string, _output_shapes = [#tf_type.shape<1>]} : (tensor<!tf_type.string>) -> (tensor<1x!tf_type.string>)
    %MergeV2Checkpoints.ctl = MergeV2Checkpoints(%checkpoint_prefixes, %file_prefix) device("/device:CPU:0") name("MergeV2Checkpoints") {_has_manual_control_dependencies = true, _output_shapes = []} : tensor<1x!tf_type.string>, tensor<!tf_type.string>
    %Identity_8, %Identity_8.ctl = Identity(%file_prefix) [%MergeV2Checkpoints.ctl] device("/device:CPU:0") name("Identity_8") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %Identity_9, %Identity_9.ctl = Identity(%Identity_8) [%NoOp.ctl] name("Identity_9") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %NoOp.ctl = NoOp [%MergeV2Checkpoints.ctl, %DisableCopyOnRead.ctl, %ReadVariableOp.ctl, %DisableCopyOnRead.1.ctl, %ReadVariableOp.1.ctl, %DisableCopyOnRead.2.ctl, %ReadVariableOp.2.ctl, %DisableCopyOnRead.3.ctl, %ReadVariableOp.3.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity_9) [%MergeV2Checkpoints.ctl {tfg.name = "MergeV2Checkpoints"}, %DisableCopyOnRead.ctl {tfg.name = "Read/DisableCopyOnRead"}, %ReadVariableOp.ctl {tfg.name = "Read/ReadVariableOp"}, %DisableCopyOnRead.1.ctl {tfg.name = "Read_1/DisableCopyOnRead"}, %ReadVariableOp.1.ctl {tfg.name = "Read_1/ReadVariableOp"}, %DisableCopyOnRead.2.ctl {tfg.name = "Read_2/DisableCopyOnRead"}, %ReadVariableOp.2.ctl {tfg.name = "Read_2/ReadVariableOp"}, %DisableCopyOnRead.3.ctl {tfg.name = "Read_3/DisableCopyOnRead"}, %ReadVariableOp.3.ctl {tfg.name = "Read_3/ReadVariableOp"}] : tensor<!tf_type.string>
  }
  tfg.func @__inference___call___62(%keras_tensor: tensor<?x16xf32> {tf._output_shapes = [#tf_type.shape<-1x16>], tf._user_specified_name = "keras_tensor", tfg.name = "keras_tensor"}, %net_1_dense_1_cast_readvariableop_resour: tensor<*x!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "resource", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "net_1_dense_1_cast_readvariableop_resource"}, %net_1_dense_1_biasadd_readvariableop_res: tensor<*x!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "resource", tfg.handle_data = [tensor<20xf32>], tfg.name = "net_1_dense_1_biasadd_readvariableop_resource"}) -> (tensor<?x20xf32> {tfg.name = "identity"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<-1x16>, #tf_type.shape<>, #tf_type.shape<>]} {
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%net_1_dense_1_cast_readvariableop_resour) name("net_1/dense_1/Cast/ReadVariableOp") {_output_shapes = [#tf_type.shape<16x20>], dtype = f32} : (tensor<*x!tf_type.resource<tensor<16x20xf32>>>) -> (tensor<16x20xf32>)
    %MatMul, %MatMul.ctl = MatMul(%keras_tensor, %ReadVariableOp) name("net_1/dense_1/MatMul") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x16xf32>, tensor<16x20xf32>) -> (tensor<?x20xf32>)
    %ReadVariableOp.1, %ReadVariableOp.1.ctl = ReadVariableOp(%net_1_dense_1_biasadd_readvariableop_res) name("net_1/dense_1/BiasAdd/ReadVariableOp") {_output_shapes = [#tf_type.shape<20>], dtype = f32} : (tensor<*x!tf_type.resource<tensor<20xf32>>>) -> (tensor<20xf32>)
    %BiasAdd, %BiasAdd.ctl = BiasAdd(%MatMul, %ReadVariableOp.1) name("net_1/dense_1/BiasAdd") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>, tensor<20xf32>) -> (tensor<?x20xf32>)
    %Identity, %Identity.ctl = Identity(%BiasAdd) [%NoOp.ctl] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
    %NoOp.ctl = NoOp [%ReadVariableOp.1.ctl, %ReadVariableOp.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%ReadVariableOp.1.ctl {tfg.name = "net_1/dense_1/BiasAdd/ReadVariableOp"}, %ReadVariableOp.ctl {tfg.name = "net_1/dense_1/Cast/ReadVariableOp"}] : tensor<?x20xf32>
  }
  tfg.func @__inference_signature_wrapper___call___72(%keras_tensor: tensor<?x16xf32> {tf._output_shapes = [#tf_type.shape<-1x16>], tf._user_specified_name = "keras_tensor", tfg.name = "keras_tensor"}, %unknown: tensor<*x!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "66", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "unknown"}, %unknown_0: tensor<*x!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "68", tfg.handle_data = [tensor<20xf32>], tfg.name = "unknown_0"}) -> (tensor<?x20xf32> {tfg.name = "identity"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<-1x16>, #tf_type.shape<>, #tf_type.shape<>]} {
    %StatefulPartitionedCall, %StatefulPartitionedCall.ctl = StatefulPartitionedCall(%keras_tensor, %unknown, %unknown_0) name("StatefulPartitionedCall") {Tin = [f32, !tf_type.resource, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x20>], _read_only_resource_inputs = [1, 2], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference___call___62, {}>} : (tensor<?x16xf32>, tensor<*x!tf_type.resource<tensor<16x20xf32>>>, tensor<*x!tf_type.resource<tensor<20xf32>>>) -> (tensor<?x20xf32>)
    %Identity, %Identity.ctl = Identity(%StatefulPartitionedCall) [%NoOp.ctl] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
    %NoOp.ctl = NoOp [%StatefulPartitionedCall.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%StatefulPartitionedCall.ctl {tfg.name = "StatefulPartitionedCall"}] : tensor<?x20xf32>
  }
  tfg.func @__inference__traced_restore_158(%file_prefix: tensor<!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "file_prefix", tfg.name = "file_prefix"}, %assignvariableop_variable_1: tensor<!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "Variable_1", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "assignvariableop_variable_1"}, %assignvariableop_1_variable: tensor<!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "Variable", tfg.handle_data = [tensor<20xf32>], tfg.name = "assignvariableop_1_variable"}, %assignvariableop_2_net_dense_kernel_1: tensor<!tf_type.resource<tensor<16x20xf32>>> {tf._user_specified_name = "net/dense/kernel_1", tfg.handle_data = [tensor<16x20xf32>], tfg.name = "assignvariableop_2_net_dense_kernel_1"}, %assignvariableop_3_net_dense_bias_1: tensor<!tf_type.resource<tensor<20xf32>>> {tf._user_specified_name = "net/dense/bias_1", tfg.handle_data = [tensor<20xf32>], tfg.name = "assignvariableop_3_net_dense_bias_1"}) -> (tensor<!tf_type.string> {tfg.name = "identity_5"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>]} {
    %tensor_names, %tensor_names.ctl = Const device("/device:CPU:0") name("RestoreV2/tensor_names") {_output_shapes = [#tf_type.shape<5>], dtype = !tf_type.string, value = dense<["variables/0/.ATTRIBUTES/VARIABLE_VALUE", "variables/1/.ATTRIBUTES/VARIABLE_VALUE", "_all_variables/0/.ATTRIBUTES/VARIABLE_VALUE", "_all_variables/1/.ATTRIBUTES/VARIABLE_VALUE", "_CHECKPOINTABLE_OBJECT_GRAPH"]> : tensor<5x!tf_type.string>} : () -> (tensor<5x!tf_type.string>)
    %shape_and_slices, %shape_and_slices.ctl = Const device("/device:CPU:0") name("RestoreV2/shape_and_slices") {_output_shapes = [#tf_type.shape<5>], dtype = !tf_type.string, value = dense<""> : tensor<5x!tf_type.string>} : () -> (tensor<5x!tf_type.string>) loc(fused<{attrs = {value = {listed = 5 : i64}}}>[unknown])
    %RestoreV2:5, %RestoreV2.ctl = RestoreV2(%file_prefix, %tensor_names, %shape_and_slices) device("/device:CPU:0") name("RestoreV2") {_output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>, #tf_type.shape<*>, #tf_type.shape<*>, #tf_type.shape<*>], dtypes = [f32, f32, f32, f32, !tf_type.string]} : (tensor<!tf_type.string>, tensor<5x!tf_type.string>, tensor<5x!tf_type.string>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*x!tf_type.string>)
    %Identity, %Identity.ctl = Identity(%RestoreV2#0) device("/device:CPU:0") name("Identity") {T = f32, _output_shapes = [#tf_type.shape<*>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %AssignVariableOp.ctl = AssignVariableOp(%assignvariableop_variable_1, %Identity) device("/device:CPU:0") name("AssignVariableOp") {_has_manual_control_dependencies = true, _output_shapes = [], dtype = f32} : tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<*xf32>
    %Identity_1, %Identity_1.ctl = Identity(%RestoreV2#1) device("/device:CPU:0") name("Identity_1") {T = f32, _output_shapes = [#tf_type.shape<*>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %AssignVariableOp_1.ctl = AssignVariableOp(%assignvariableop_1_variable, %Identity_1) device("/device:CPU:0") name("AssignVariableOp_1") {_has_manual_control_dependencies = true, _output_shapes = [], dtype = f32} : tensor<!tf_type.resource<tensor<20xf32>>>, tensor<*xf32>
    %Identity_2, %Identity_2.ctl = Identity(%RestoreV2#2) device("/device:CPU:0") name("Identity_2") {T = f32, _output_shapes = [#tf_type.shape<*>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %AssignVariableOp_2.ctl = AssignVariableOp(%assignvariableop_2_net_dense_kernel_1, %Identity_2) device("/device:CPU:0") name("AssignVariableOp_2") {_has_manual_control_dependencies = true, _output_shapes = [], dtype = f32} : tensor<!tf_type.resource<tensor<16x20xf32>>>, tensor<*xf32>
    %Identity_3, %Identity_3.ctl = Identity(%RestoreV2#3) device("/device:CPU:0") name("Identity_3") {T = f32, _output_shapes = [#tf_type.shape<*>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %AssignVariableOp_3.ctl = AssignVariableOp(%assignvariableop_3_net_dense_bias_1, %Identity_3) device("/device:CPU:0") name("AssignVariableOp_3") {_has_manual_control_dependencies = true, _output_shapes = [], dtype = f32} : tensor<!tf_type.resource<tensor<20xf32>>>, tensor<*xf32>
    %NoOp.ctl = NoOp device("/device:CPU:0") name("NoOp") {_has_manual_control_dependencies = true, _output_shapes = []}
    %Identity_4, %Identity_4.ctl = Identity(%file_prefix) [%AssignVariableOp.ctl, %AssignVariableOp_1.ctl, %AssignVariableOp_2.ctl, %AssignVariableOp_3.ctl, %NoOp.ctl] device("/device:CPU:0") name("Identity_4") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %Identity_5, %Identity_5.ctl = Identity(%Identity_4) [%NoOp_1.ctl] name("Identity_5") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.string>) -> (tensor<!tf_type.string>)
    %NoOp_1.ctl = NoOp [%AssignVariableOp.ctl, %AssignVariableOp_1.ctl, %AssignVariableOp_2.ctl, %AssignVariableOp_3.ctl] name("NoOp_1") {_output_shapes = []}
    return(%Identity_5) [%AssignVariableOp.ctl {tfg.name = "AssignVariableOp"}, %AssignVariableOp_1.ctl {tfg.name = "AssignVariableOp_1"}, %AssignVariableOp_2.ctl {tfg.name = "AssignVariableOp_2"}, %AssignVariableOp_3.ctl {tfg.name = "AssignVariableOp_3"}] : tensor<!tf_type.string>
  }
} loc(fused<{hints_kept}>[unknown])
