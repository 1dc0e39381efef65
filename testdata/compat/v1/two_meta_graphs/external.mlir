module attributes {
  graphlift.format = 1 : i64,
  graphlift.saved_model = {saved_model_schema_version = 1 : i64, unknown_fields = "\C0>\07"},
  graphlift.weights = {file = "external.safetensors", id = "ac3ffb8ae0003207"}
} {
  module attributes {
    graphlift.meta_graph = {
      collection_def = {
        outputs = {node_list = {value = ["pair:1"]}},
        raw = {bytes_list = {value = ["\FF"]}}
      },
      meta_info_def = {
        any_info = {type_url = "example/Note", value = "\08\01"},
        stripped_op_list = {
          op = [
            {
              input_arg = [{name = "a", type = "DT_FLOAT"}],
              name = "MyPair",
              output_arg = [{name = "low", type = "DT_FLOAT"}, {name = "high", type = "DT_INT32"}]
            }
          ]
        },
        tags = ["serve"],
        tensorflow_version = "1.15.0"
      },
      saver_def = {
        filename_tensor_name = "x:0",
        keep_checkpoint_every_n_hours = 5.000000e-01 : f32,
        version = "V2"
      },
      signature_def = {
        predict = {
          inputs = {x = {dtype = "DT_FLOAT", name = "x:0", tensor_shape = {unknown_rank = true}}},
          method_name = "m",
          outputs = {y = {dtype = "DT_INT32", name = "pair:1"}},
          unknown_fields = "\C0>\07"
        }
      },
      unknown_fields = "\C0>\07"
    },
    graphlift.ops = {
      op = [
        {
          input_arg = [{name = "a", type = "DT_FLOAT"}],
          name = "MyPair",
          output_arg = [{name = "low", type = "DT_FLOAT"}, {name = "high", type = "DT_INT32"}]
        }
      ]
    }
  } {
    tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
      %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
      %w, %w.ctl = Const name("w") {dtype = f32, value = dense_resource<"meta_graphs[0]/w"> : tensor<16x16xf32>} : () -> (tensor<*xf32>)
      %pair:2, %pair.ctl = MyPair(%w) name("pair") : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
    }
    tfg.func @f(%a: tensor<*xf32> {tfg.name = "a"}) -> (tensor<*xi32> {tfg.name = "b"}) {
      %p:2, %p.ctl = MyPair(%a) name("p") : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
      return(%p#1) : tensor<*xi32>
    }
  }
  module attributes {
    graphlift.meta_graph = {
      collection_def = {
        outputs = {node_list = {value = ["pair:1"]}},
        raw = {bytes_list = {value = ["\FF"]}}
      },
      meta_info_def = {
        any_info = {type_url = "example/Note", value = "\08\01"},
        stripped_op_list = {
          op = [
            {
              input_arg = [{name = "a", type = "DT_FLOAT"}],
              name = "MyPair",
              output_arg = [{name = "low", type = "DT_FLOAT"}, {name = "high", type = "DT_INT32"}]
            }
          ]
        },
        tags = ["train"],
        tensorflow_version = "1.15.0"
      },
      saver_def = {
        filename_tensor_name = "x:0",
        keep_checkpoint_every_n_hours = 5.000000e-01 : f32,
        version = "V2"
      },
      signature_def = {
        predict = {
          inputs = {x = {dtype = "DT_FLOAT", name = "x:0", tensor_shape = {unknown_rank = true}}},
          method_name = "m",
          outputs = {y = {dtype = "DT_INT32", name = "pair:1"}}
        }
      }
    },
    graphlift.ops = {
      op = [
        {
          input_arg = [{name = "a", type = "DT_FLOAT"}],
          name = "MyPair",
          output_arg = [{name = "low", type = "DT_FLOAT"}, {name = "high", type = "DT_INT32"}]
        }
      ]
    }
  } {
    tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
      %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
      %w, %w.ctl = Const name("w") {dtype = f32, value = dense_resource<"meta_graphs[1]/w"> : tensor<16x16xf32>} : () -> (tensor<*xf32>)
      %pair:2, %pair.ctl = MyPair(%w) name("pair") : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
    }
    tfg.func @f(%a: tensor<*xf32> {tfg.name = "a"}) -> (tensor<*xi32> {tfg.name = "b"}) {
      %p:2, %p.ctl = MyPair(%a) name("p") : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
      return(%p#1) : tensor<*xi32>
    }
  }
}
