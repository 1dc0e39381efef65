module attributes {
  graphlift.format = 1 : i64,
  graphlift.has_hints,
  graphlift.meta_graph = {
    asset_file_def = [{filename = "words.txt", tensor_info = {name = "asset_path_initializer:0"}}],
    collection_def = {saved_model_main_op = {node_list = {value = ["NoOp"]}}},
    meta_info_def = {
      stripped_default_attrs = true,
      stripped_op_list = {
        op = [
          {
            attr = [
              {
                allowed_values = {
                  list = {
                    type = [
                      "DT_BFLOAT16",
                      "DT_HALF",
                      "DT_FLOAT",
                      "DT_DOUBLE",
                      "DT_UINT8",
                      "DT_UINT16",
                      "DT_UINT32",
                      "DT_UINT64",
                      "DT_INT8",
                      "DT_INT16",
                      "DT_INT32",
                      "DT_INT64",
                      "DT_COMPLEX64",
                      "DT_COMPLEX128"
                    ]
                  }
                },
                name = "T",
                type = "type"
              }
            ],
            input_arg = [{name = "x", type_attr = "T"}, {name = "y", type_attr = "T"}],
            is_aggregate = true,
            is_commutative = true,
            name = "AddV2",
            output_arg = [{name = "z", type_attr = "T"}]
          },
          {
            attr = [
              {name = "dtype", type = "type"},
              {default_value = {b = false}, name = "validate_shape", type = "bool"}
            ],
            input_arg = [
              {name = "resource", type = "DT_RESOURCE"},
              {name = "value", type_attr = "dtype"}
            ],
            is_stateful = true,
            name = "AssignVariableOp"
          },
          {
            attr = [{name = "value", type = "tensor"}, {name = "dtype", type = "type"}],
            name = "Const",
            output_arg = [{name = "output", type_attr = "dtype"}]
          },
          {
            input_arg = [{name = "resource", type = "DT_RESOURCE"}],
            is_stateful = true,
            name = "DisableCopyOnRead"
          },
          {
            attr = [{name = "T", type = "type"}],
            input_arg = [{name = "input", type_attr = "T"}],
            name = "Identity",
            output_arg = [{name = "output", type_attr = "T"}]
          },
          {
            attr = [
              {default_value = {b = false}, name = "transpose_a", type = "bool"},
              {default_value = {b = false}, name = "transpose_b", type = "bool"},
              {
                allowed_values = {
                  list = {
                    type = [
                      "DT_BFLOAT16",
                      "DT_HALF",
                      "DT_FLOAT",
                      "DT_DOUBLE",
                      "DT_INT32",
                      "DT_INT64",
                      "DT_UINT8",
                      "DT_UINT16",
                      "DT_UINT32",
                      "DT_UINT64",
                      "DT_COMPLEX64",
                      "DT_COMPLEX128"
                    ]
                  }
                },
                name = "T",
                type = "type"
              },
              {default_value = {b = false}, name = "grad_a", type = "bool"},
              {default_value = {b = false}, name = "grad_b", type = "bool"}
            ],
            input_arg = [{name = "a", type_attr = "T"}, {name = "b", type_attr = "T"}],
            name = "MatMul",
            output_arg = [{name = "product", type_attr = "T"}]
          },
          {
            attr = [
              {default_value = {b = true}, name = "delete_old_dirs", type = "bool"},
              {default_value = {b = false}, name = "allow_missing_files", type = "bool"}
            ],
            input_arg = [
              {name = "checkpoint_prefixes", type = "DT_STRING"},
              {name = "destination_prefix", type = "DT_STRING"}
            ],
            is_stateful = true,
            name = "MergeV2Checkpoints"
          },
          {name = "NoOp"},
          {
            attr = [
              {has_minimum = true, minimum = 1 : i64, name = "N", type = "int"},
              {name = "T", type = "type"},
              {default_value = {i = 0 : i64}, name = "axis", type = "int"}
            ],
            input_arg = [{name = "values", number_attr = "N", type_attr = "T"}],
            name = "Pack",
            output_arg = [{name = "output", type_attr = "T"}]
          },
          {
            attr = [
              {name = "dtype", type = "type"},
              {default_value = {shape = {unknown_rank = true}}, name = "shape", type = "shape"}
            ],
            name = "Placeholder",
            output_arg = [{name = "output", type_attr = "dtype"}]
          },
          {
            attr = [{name = "dtype", type = "type"}],
            input_arg = [{name = "resource", type = "DT_RESOURCE"}],
            is_stateful = true,
            name = "ReadVariableOp",
            output_arg = [{name = "value", type_attr = "dtype"}]
          },
          {
            attr = [{has_minimum = true, minimum = 1 : i64, name = "dtypes", type = "list(type)"}],
            input_arg = [
              {name = "prefix", type = "DT_STRING"},
              {name = "tensor_names", type = "DT_STRING"},
              {name = "shape_and_slices", type = "DT_STRING"}
            ],
            is_stateful = true,
            name = "RestoreV2",
            output_arg = [{name = "tensors", type_list_attr = "dtypes"}]
          },
          {
            attr = [{has_minimum = true, minimum = 1 : i64, name = "dtypes", type = "list(type)"}],
            input_arg = [
              {name = "prefix", type = "DT_STRING"},
              {name = "tensor_names", type = "DT_STRING"},
              {name = "shape_and_slices", type = "DT_STRING"},
              {name = "tensors", type_list_attr = "dtypes"}
            ],
            is_stateful = true,
            name = "SaveV2"
          },
          {
            attr = [{name = "T", type = "type"}],
            input_arg = [
              {name = "condition", type = "DT_BOOL"},
              {name = "t", type_attr = "T"},
              {name = "e", type_attr = "T"}
            ],
            name = "Select",
            output_arg = [{name = "output", type_attr = "T"}]
          },
          {
            input_arg = [
              {name = "basename", type = "DT_STRING"},
              {name = "shard", type = "DT_INT32"},
              {name = "num_shards", type = "DT_INT32"}
            ],
            name = "ShardedFilename",
            output_arg = [{name = "filename", type = "DT_STRING"}]
          },
          {
            attr = [
              {has_minimum = true, name = "Tin", type = "list(type)"},
              {has_minimum = true, name = "Tout", type = "list(type)"},
              {name = "f", type = "func"},
              {default_value = {s = ""}, name = "config", type = "string"},
              {default_value = {s = ""}, name = "config_proto", type = "string"},
              {default_value = {s = ""}, name = "executor_type", type = "string"}
            ],
            input_arg = [{name = "args", type_list_attr = "Tin"}],
            is_distributed_communication = true,
            is_stateful = true,
            name = "StatefulPartitionedCall",
            output_arg = [{name = "output", type_list_attr = "Tout"}]
          },
          {
            attr = [{name = "pattern", type = "string"}],
            input_arg = [{name = "input", type = "DT_STRING"}],
            name = "StaticRegexFullMatch",
            output_arg = [{name = "output", type = "DT_BOOL"}]
          },
          {
            attr = [
              {has_minimum = true, name = "N", type = "int"},
              {default_value = {s = ""}, name = "separator", type = "string"}
            ],
            input_arg = [{name = "inputs", number_attr = "N", type = "DT_STRING"}],
            name = "StringJoin",
            output_arg = [{name = "output", type = "DT_STRING"}]
          },
          {
            attr = [
              {default_value = {s = ""}, name = "container", type = "string"},
              {default_value = {s = ""}, name = "shared_name", type = "string"},
              {default_value = {s = ""}, name = "debug_name", type = "string"},
              {name = "dtype", type = "type"},
              {name = "shape", type = "shape"},
              {default_value = {list = {}}, name = "allowed_devices", type = "list(string)"}
            ],
            is_stateful = true,
            name = "VarHandleOp",
            output_arg = [{name = "resource", type = "DT_RESOURCE"}]
          },
          {
            input_arg = [{name = "resource", type = "DT_RESOURCE"}],
            is_stateful = true,
            name = "VarIsInitializedOp",
            output_arg = [{name = "is_initialized", type = "DT_BOOL"}]
          }
        ]
      },
      tags = ["serve"],
      tensorflow_git_version = "unknown",
      tensorflow_version = "2.19.1"
    },
    object_graph_def = {
      concrete_functions = {
        "__inference_<lambda>_13" = {
          bound_inputs = [1],
          canonicalized_input_signature = {
            tuple_value = {
              values = [
                {
                  tuple_value = {
                    values = [
                      {
                        tensor_spec_value = {
                          dtype = "DT_FLOAT",
                          name = "x",
                          shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
                        }
                      }
                    ]
                  }
                },
                {dict_value = {}}
              ]
            }
          },
          output_signature = {
            tensor_spec_value = {
              dtype = "DT_FLOAT",
              name = "unknown",
              shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
            }
          }
        },
        "__inference_signature_wrapper_<lambda>_21" = {
          bound_inputs = [1],
          canonicalized_input_signature = {
            tuple_value = {
              values = [
                {tuple_value = {}},
                {
                  dict_value = {
                    fields = {
                      x = {
                        tensor_spec_value = {
                          dtype = "DT_FLOAT",
                          name = "x",
                          shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
                        }
                      }
                    }
                  }
                }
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
                    shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
                  }
                }
              }
            }
          }
        }
      },
      nodes = [
        {
          children = [
            {local_name = "bias", node_id = 1 : i64},
            {local_name = "words", node_id = 2 : i64},
            {local_name = "f", node_id = 3 : i64},
            {local_name = "signatures", node_id = 4 : i64}
          ],
          user_object = {
            identifier = "_generic_user_object",
            version = {min_consumer = 1 : i64, producer = 1 : i64}
          }
        },
        {
          variable = {
            dtype = "DT_FLOAT",
            name = "Variable",
            shape = {dim = [{size = 16 : i64}]},
            trainable = true
          }
        },
        {asset = {}},
        {
          children = [{local_name = "trace_0", node_id = 5 : i64}],
          dependencies = [{local_name = "trace_0", node_id = 5 : i64}],
          function = {
            concrete_functions = ["__inference_<lambda>_13"],
            function_spec = {
              fullargspec = {
                named_tuple_value = {
                  name = "FullArgSpec",
                  values = [
                    {key = "args", value = {list_value = {values = [{string_value = "x"}]}}},
                    {key = "varargs", value = {none_value = {}}},
                    {key = "varkw", value = {none_value = {}}},
                    {key = "defaults", value = {none_value = {}}},
                    {key = "kwonlyargs", value = {list_value = {}}},
                    {key = "kwonlydefaults", value = {none_value = {}}},
                    {key = "annotations", value = {dict_value = {}}}
                  ]
                }
              },
              input_signature = {
                tuple_value = {
                  values = [
                    {
                      tensor_spec_value = {
                        dtype = "DT_FLOAT",
                        name = "x",
                        shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
                      }
                    }
                  ]
                }
              }
            }
          }
        },
        {
          children = [{local_name = "serving_default", node_id = 6 : i64}],
          user_object = {
            identifier = "signature_map",
            version = {min_consumer = 1 : i64, producer = 1 : i64}
          }
        },
        {
          bare_concrete_function = {
            allowed_positional_arguments = 1 : i64,
            argument_keywords = ["x"],
            concrete_function_name = "__inference_<lambda>_13",
            function_spec = {
              fullargspec = {
                named_tuple_value = {
                  name = "FullArgSpec",
                  values = [
                    {key = "args", value = {list_value = {values = [{string_value = "x"}]}}},
                    {key = "varargs", value = {none_value = {}}},
                    {key = "varkw", value = {none_value = {}}},
                    {key = "defaults", value = {none_value = {}}},
                    {key = "kwonlyargs", value = {list_value = {}}},
                    {key = "kwonlydefaults", value = {none_value = {}}},
                    {key = "annotations", value = {dict_value = {}}}
                  ]
                }
              },
              input_signature = {none_value = {}}
            }
          }
        },
        {
          bare_concrete_function = {
            allowed_positional_arguments = 1 : i64,
            argument_keywords = ["x"],
            concrete_function_name = "__inference_signature_wrapper_<lambda>_21",
            function_spec = {
              fullargspec = {
                named_tuple_value = {
                  name = "FullArgSpec",
                  values = [
                    {key = "args", value = {list_value = {}}},
                    {key = "varargs", value = {none_value = {}}},
                    {key = "varkw", value = {none_value = {}}},
                    {key = "defaults", value = {none_value = {}}},
                    {key = "kwonlyargs", value = {list_value = {values = [{string_value = "x"}]}}},
                    {key = "kwonlydefaults", value = {none_value = {}}},
                    {key = "annotations", value = {dict_value = {}}}
                  ]
                }
              },
              input_signature = {none_value = {}}
            }
          }
        }
      ]
    },
    saver_def = {
      filename_tensor_name = "saver_filename:0",
      restore_op_name = "StatefulPartitionedCall_2",
      save_tensor_name = "StatefulPartitionedCall_1:0",
      version = "V2"
    },
    signature_def = {
      __saved_model_init_op = {
        outputs = {__saved_model_init_op = {name = "NoOp", tensor_shape = {unknown_rank = true}}}
      },
      serving_default = {
        inputs = {
          x = {
            dtype = "DT_FLOAT",
            name = "serving_default_x:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
          }
        },
        method_name = "tensorflow/serving/predict",
        outputs = {
          output_0 = {
            dtype = "DT_FLOAT",
            name = "StatefulPartitionedCall:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
          }
        }
      }
    }
  },
  graphlift.saved_model = {saved_model_schema_version = 1 : i64},
  graphlift.weights = {file = "external.safetensors", id = "7b3646c100bb8f2c"}
} {
  tfg.graph #tf_type.version<producer = 2129, min_consumer = 12> {
    %asset_path_initializer, %asset_path_initializer.ctl = Placeholder name("asset_path_initializer") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.string>)
    %Variable, %Variable.ctl = VarHandleOp name("Variable") {_class = ["loc:@Variable"], _output_shapes = [#tf_type.shape<>], debug_name = "Variable/", dtype = !tf_type.string, shape = #tf_type.shape<>, shared_name = "Variable"} : () -> (tensor<*x!tf_type.resource>)
    %VarIsInitializedOp, %VarIsInitializedOp.ctl = VarIsInitializedOp(%Variable) name("Variable/IsInitialized/VarIsInitializedOp") {_output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.resource>) -> (tensor<*xi1>)
    %Assign.ctl = AssignVariableOp(%Variable, %asset_path_initializer) name("Variable/Assign") {_has_manual_control_dependencies = true, dtype = !tf_type.string} : tensor<*x!tf_type.resource>, tensor<*x!tf_type.string>
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%Variable) name("Variable/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string} : (tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.string>)
    %Variable_1, %Variable_1.ctl = VarHandleOp name("Variable_1") {_output_shapes = [#tf_type.shape<>], debug_name = "Variable_1/", dtype = f32, shape = #tf_type.shape<16>, shared_name = "Variable_1"} : () -> (tensor<*x!tf_type.resource>)
    %ReadVariableOp.1, %ReadVariableOp.1.ctl = ReadVariableOp(%Variable_1) name("Variable_1/Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16>], dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %serving_default_x, %serving_default_x.ctl = Placeholder name("serving_default_x") {_output_shapes = [#tf_type.shape<-1x16>], dtype = f32, shape = #tf_type.shape<-1x16>} : () -> (tensor<*xf32>)
    %StatefulPartitionedCall, %StatefulPartitionedCall.ctl = StatefulPartitionedCall(%serving_default_x, %Variable_1) name("StatefulPartitionedCall") {Tin = [f32, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x16>], _read_only_resource_inputs = [1], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@"__inference_signature_wrapper_<lambda>_21", {}>} : (tensor<*xf32>, tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %NoOp.ctl = NoOp [%Assign.ctl] name("NoOp")
    %Const, %Const.ctl = Const device("/device:CPU:0") name("Const") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<"\0A0\0A\08\08\01\12\04bias\0A\09\08\02\12\05words\0A\05\08\03\12\01f\0A\0E\08\04\12\0Asignatures*\02\08\01\0AC\12=\0A\0EVARIABLE_VALUE\12\0AVariable_1\1A\1Fbias/.ATTRIBUTES/VARIABLE_VALUE*\02\08\01\0A\02*\00\0A\0F\0A\0B\08\05\12\07trace_0*\00\0A\17\0A\13\08\06\12\0Fserving_default*\00\0A\02*\00\0A\02*\00"> : tensor<!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %saver_filename, %saver_filename.ctl = Placeholder name("saver_filename") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.string>)
    %StatefulPartitionedCall_1, %StatefulPartitionedCall_1.ctl = StatefulPartitionedCall(%saver_filename, %Variable_1, %Const) name("StatefulPartitionedCall_1") {Tin = [!tf_type.string, !tf_type.resource, !tf_type.string], Tout = [!tf_type.string], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<>], _read_only_resource_inputs = [], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference__traced_save_53, {}>} : (tensor<*x!tf_type.string>, tensor<*x!tf_type.resource>, tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %StatefulPartitionedCall_2, %StatefulPartitionedCall_2.ctl = StatefulPartitionedCall(%saver_filename, %Variable_1) name("StatefulPartitionedCall_2") {Tin = [!tf_type.string, !tf_type.resource], Tout = [!tf_type.string], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<>], _read_only_resource_inputs = [], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@__inference__traced_restore_65, {}>} : (tensor<*x!tf_type.string>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.string>)
  }
  tfg.func @"__inference_signature_wrapper_<lambda>_21"(%x: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1x16>], tf._user_specified_name = "x", tfg.name = "x"}, %unknown: tensor<*x!tf_type.resource> {tf._user_specified_name = "17", tfg.handle_data = [tensor<16xf32>], tfg.name = "unknown"}) -> (tensor<*xf32> {tfg.name = "identity"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<-1x16>, #tf_type.shape<>]} {
    %StatefulPartitionedCall, %StatefulPartitionedCall.ctl = StatefulPartitionedCall(%x, %unknown) name("StatefulPartitionedCall") {Tin = [f32, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<-1x16>], _read_only_resource_inputs = [1], config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", f = #tf_type.func<@"__inference_<lambda>_13", {}>} : (tensor<*xf32>, tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %Identity, %Identity.ctl = Identity(%StatefulPartitionedCall) [%NoOp.ctl] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x16>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %NoOp.ctl = NoOp [%StatefulPartitionedCall.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%StatefulPartitionedCall.ctl {tfg.name = "StatefulPartitionedCall"}] : tensor<*xf32>
  }
  tfg.func @"__inference_<lambda>_13"(%x: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1x16>], tf._user_specified_name = "x", tfg.name = "x"}, %add_readvariableop_resource: tensor<*x!tf_type.resource> {tf._user_specified_name = "resource", tfg.handle_data = [tensor<16xf32>], tfg.name = "add_readvariableop_resource"}) -> (tensor<*xf32> {tfg.name = "identity"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<-1x16>, #tf_type.shape<>]} {
    %b, %b.ctl = Const name("MatMul/b") {_output_shapes = [#tf_type.shape<16x16>], dtype = f32, value = dense_resource<"MatMul/b@__inference_<lambda>_13"> : tensor<16x16xf32>} : () -> (tensor<*xf32>)
    %MatMul, %MatMul.ctl = MatMul(%x, %b) name("MatMul") {T = f32, _output_shapes = [#tf_type.shape<-1x16>]} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%add_readvariableop_resource) name("add/ReadVariableOp") {_output_shapes = [#tf_type.shape<16>], dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %add, %add.ctl = AddV2(%MatMul, %ReadVariableOp) name("add") {T = f32, _output_shapes = [#tf_type.shape<-1x16>]} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %Identity, %Identity.ctl = Identity(%add) [%NoOp.ctl] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x16>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %NoOp.ctl = NoOp [%ReadVariableOp.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%ReadVariableOp.ctl {tfg.name = "add/ReadVariableOp"}] : tensor<*xf32>
  }
  tfg.func @__inference__traced_restore_65(%file_prefix: tensor<*x!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "file_prefix", tfg.name = "file_prefix"}, %assignvariableop_variable_1: tensor<*x!tf_type.resource> {tf._user_specified_name = "Variable_1", tfg.handle_data = [tensor<16xf32>], tfg.name = "assignvariableop_variable_1"}) -> (tensor<*x!tf_type.string> {tfg.name = "identity_2"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>]} {
    %tensor_names, %tensor_names.ctl = Const device("/device:CPU:0") name("RestoreV2/tensor_names") {_output_shapes = [#tf_type.shape<2>], dtype = !tf_type.string, value = dense<["bias/.ATTRIBUTES/VARIABLE_VALUE", "_CHECKPOINTABLE_OBJECT_GRAPH"]> : tensor<2x!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %shape_and_slices, %shape_and_slices.ctl = Const device("/device:CPU:0") name("RestoreV2/shape_and_slices") {_output_shapes = [#tf_type.shape<2>], dtype = !tf_type.string, value = dense<""> : tensor<2x!tf_type.string>} : () -> (tensor<*x!tf_type.string>) loc(fused<{attrs = {value = {listed = 2 : i64}}}>[unknown])
    %RestoreV2:2, %RestoreV2.ctl = RestoreV2(%file_prefix, %tensor_names, %shape_and_slices) device("/device:CPU:0") name("RestoreV2") {_output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>], dtypes = [f32, !tf_type.string]} : (tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>) -> (tensor<*xf32>, tensor<*x!tf_type.string>)
    %Identity, %Identity.ctl = Identity(%RestoreV2#0) device("/device:CPU:0") name("Identity") {T = f32, _output_shapes = [#tf_type.shape<*>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %AssignVariableOp.ctl = AssignVariableOp(%assignvariableop_variable_1, %Identity) device("/device:CPU:0") name("AssignVariableOp") {_has_manual_control_dependencies = true, _output_shapes = [], dtype = f32} : tensor<*x!tf_type.resource>, tensor<*xf32>
    %NoOp.ctl = NoOp device("/device:CPU:0") name("NoOp") {_has_manual_control_dependencies = true, _output_shapes = []}
    %Identity_1, %Identity_1.ctl = Identity(%file_prefix) [%AssignVariableOp.ctl, %NoOp.ctl] device("/device:CPU:0") name("Identity_1") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %Identity_2, %Identity_2.ctl = Identity(%Identity_1) [%NoOp_1.ctl] name("Identity_2") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %NoOp_1.ctl = NoOp [%AssignVariableOp.ctl] name("NoOp_1") {_output_shapes = []}
    return(%Identity_2) [%AssignVariableOp.ctl {tfg.name = "AssignVariableOp"}] : tensor<*x!tf_type.string>
  }
  tfg.func @__inference__traced_save_53(%file_prefix: tensor<*x!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "file_prefix", tfg.name = "file_prefix"}, %read_disablecopyonread_variable_1: tensor<*x!tf_type.resource> {tf._user_specified_name = "Variable_1", tfg.handle_data = [tensor<16xf32>], tfg.name = "read_disablecopyonread_variable_1"}, %savev2_const: tensor<*x!tf_type.string> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "Const", tfg.name = "savev2_const"}) -> (tensor<*x!tf_type.string> {tfg.name = "identity_3"}) attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>]} {
    %StaticRegexFullMatch, %StaticRegexFullMatch.ctl = StaticRegexFullMatch(%file_prefix) device("/device:CPU:*") name("StaticRegexFullMatch") {_output_shapes = [#tf_type.shape<>], pattern = "^s3://.*"} : (tensor<*x!tf_type.string>) -> (tensor<*xi1>)
    %Const, %Const.ctl = Const device("/device:CPU:*") name("Const") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<".part"> : tensor<!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %Const_1, %Const_1.ctl = Const device("/device:CPU:*") name("Const_1") {_output_shapes = [#tf_type.shape<>], dtype = !tf_type.string, value = dense<"_temp/part"> : tensor<!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %Select, %Select.ctl = Select(%StaticRegexFullMatch, %Const, %Const_1) device("/device:CPU:*") name("Select") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi1>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %StringJoin, %StringJoin.ctl = StringJoin(%file_prefix, %Select) device("/device:CPU:*") name("StringJoin") {N = 2 : i64, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>, tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %DisableCopyOnRead.ctl = DisableCopyOnRead(%read_disablecopyonread_variable_1) name("Read/DisableCopyOnRead") {_output_shapes = []} : tensor<*x!tf_type.resource>
    %ReadVariableOp, %ReadVariableOp.ctl = ReadVariableOp(%read_disablecopyonread_variable_1) [%DisableCopyOnRead.ctl] name("Read/ReadVariableOp") {_output_shapes = [#tf_type.shape<16>], dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %Identity, %Identity.ctl = Identity(%ReadVariableOp) name("Identity") {T = f32, _output_shapes = [#tf_type.shape<16>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Identity_1, %Identity_1.ctl = Identity(%Identity) device("/device:CPU:0") name("Identity_1") {T = f32, _output_shapes = [#tf_type.shape<16>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %num_shards, %num_shards.ctl = Const name("num_shards") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %shard, %shard.ctl = Const device("/device:CPU:0") name("ShardedFilename/shard") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %ShardedFilename, %ShardedFilename.ctl = ShardedFilename(%StringJoin, %shard, %num_shards) device("/device:CPU:0") name("ShardedFilename") {_output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>, tensor<*xi32>, tensor<*xi32>) -> (tensor<*x!tf_type.string>)
    %tensor_names, %tensor_names.ctl = Const device("/device:CPU:0") name("SaveV2/tensor_names") {_output_shapes = [#tf_type.shape<2>], dtype = !tf_type.string, value = dense<["bias/.ATTRIBUTES/VARIABLE_VALUE", "_CHECKPOINTABLE_OBJECT_GRAPH"]> : tensor<2x!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %shape_and_slices, %shape_and_slices.ctl = Const device("/device:CPU:0") name("SaveV2/shape_and_slices") {_output_shapes = [#tf_type.shape<2>], dtype = !tf_type.string, value = dense<""> : tensor<2x!tf_type.string>} : () -> (tensor<*x!tf_type.string>) loc(fused<{attrs = {value = {listed = 2 : i64}}}>[unknown])
    %SaveV2.ctl = SaveV2(%ShardedFilename, %tensor_names, %shape_and_slices, %Identity_1, %savev2_const) device("/device:CPU:0") name("SaveV2") {_has_manual_control_dependencies = true, _output_shapes = [], dtypes = [f32, !tf_type.string]} : tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*xf32>, tensor<*x!tf_type.string>
    %checkpoint_prefixes, %checkpoint_prefixes.ctl = Pack(%ShardedFilename) [%SaveV2.ctl] device("/device:CPU:0") name("MergeV2Checkpoints/checkpoint_prefixes") {N = 1 : i64, T = !tf_type.string, _output_shapes = [#tf_type.shape<1>]} : (tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %MergeV2Checkpoints.ctl = MergeV2Checkpoints(%checkpoint_prefixes, %file_prefix) device("/device:CPU:0") name("MergeV2Checkpoints") {_has_manual_control_dependencies = true, _output_shapes = []} : tensor<*x!tf_type.string>, tensor<*x!tf_type.string>
    %Identity_2, %Identity_2.ctl = Identity(%file_prefix) [%MergeV2Checkpoints.ctl] device("/device:CPU:0") name("Identity_2") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %Identity_3, %Identity_3.ctl = Identity(%Identity_2) [%NoOp.ctl] name("Identity_3") {T = !tf_type.string, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.string>) -> (tensor<*x!tf_type.string>)
    %NoOp.ctl = NoOp [%MergeV2Checkpoints.ctl, %DisableCopyOnRead.ctl, %ReadVariableOp.ctl] name("NoOp") {_output_shapes = []}
    return(%Identity_3) [%MergeV2Checkpoints.ctl {tfg.name = "MergeV2Checkpoints"}, %DisableCopyOnRead.ctl {tfg.name = "Read/DisableCopyOnRead"}, %ReadVariableOp.ctl {tfg.name = "Read/ReadVariableOp"}] : tensor<*x!tf_type.string>
  }
} loc(fused<{hints_kept}>[unknown])
