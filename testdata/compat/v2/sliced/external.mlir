module attributes {
  graphlift.format = 2 : i64,
  graphlift.meta_graph = {meta_info_def = {tags = ["serve"]}},
  graphlift.saved_model = {saved_model_schema_version = 1 : i64},
  graphlift.variables = [
    {key = "first", value = dense<1> : tensor<i32>},
    {key = "long", value = dense_resource<"long"> : tensor<8200xui8>},
    {key = "s", value = dense<["a", "bc", "d"]> : tensor<3x!tf_type.string>},
    {key = "second", value = dense<2> : tensor<i32>},
    {key = "w", value = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]> : tensor<6x4xi32>}
  ],
  graphlift.weights = {file = "external.safetensors", id = "2a572faeaeb77936"}
} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
    %x.ctl = NoOp name("x")
  }
}
