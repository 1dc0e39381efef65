module attributes {
  graphlift.format = 1 : i64,
  graphlift.saved_model = {saved_model_schema_version = 1 : i64}
} {
  module attributes {
    graphlift.meta_graph = {
      collection_def = {outputs = {node_list = {value = ["id:0"]}}},
      meta_info_def = {
        stripped_op_list = {
          op = [{name = "Lookup", output_arg = [{name = "id", type = "DT_INT64"}]}]
        },
        tags = ["serve"]
      },
      signature_def = {
        serving_default = {
          inputs = {
            word = {dtype = "DT_STRING", name = "word:0", tensor_shape = {unknown_rank = true}}
          },
          method_name = "tensorflow/serving/predict",
          outputs = {id = {dtype = "DT_INT64", name = "id:0"}}
        }
      }
    },
    graphlift.ops = {op = [{name = "Lookup", output_arg = [{name = "id", type = "DT_INT64"}]}]}
  } {
    tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
      %word, %word.ctl = Placeholder name("word") {dtype = !tf_type.string} : () -> (tensor<*x!tf_type.string>)
      %id, %id.ctl = Lookup(%word) name("id") : (tensor<*x!tf_type.string>) -> (tensor<*xi64>)
    }
  }
  module attributes {
    graphlift.meta_graph = {
      meta_info_def = {tags = ["train", "gpu"]},
      saver_def = {max_to_keep = 5 : i64, restore_op_name = "step", version = "V2"}
    }
  } {
    tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
      %step.ctl = NoOp name("step")
    }
  }
}
