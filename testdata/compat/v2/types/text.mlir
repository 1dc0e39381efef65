module attributes {
  graphlift.format = 2 : i64,
  graphlift.meta_graph = {meta_info_def = {tags = ["serve"]}},
  graphlift.saved_model = {saved_model_schema_version = 1 : i64},
  graphlift.variables = [
    {key = "bool", value = dense<[true, false, true]> : tensor<3xi1>},
    {key = "complex", value = dense<(1.000000e+00,2.000000e+00)> : tensor<complex<f32>>},
    {key = "empty", value = dense<> : tensor<2x0xf32>},
    {key = "half", value = dense<1.500000e+00> : tensor<1xf16>},
    {key = "int64", value = dense<[[1], [-2]]> : tensor<2x1xi64>},
    {key = "no_strings", value = dense<> : tensor<0x!tf_type.string>},
    {key = "strings", value = dense<["a", "", "\00\FF", "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"]> : tensor<4x!tf_type.string>},
    {key = "variant", value = dense<["\0A\14tensorflow::Iterator\12%Iterator::Root::Prefetch@@buffer_size\1A@\08\15\12\00z:\0A!tensorflow.data.CompressedElement\12\15\0A\0A\08\1C\00\00\00\00\00\00\00\00\12\07\08\09\12\00\22\01\08", "\0A\14tensorflow::Iterator\12IIterator::Root::Prefetch::Range@@next@@global_shuffle_iterator_next_index\1AQ\08\15\12\00zK\0A!tensorflow.data.CompressedElement\12&\0A\12\10<\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\12\07\08\09\12\00\22\01\08\12\07\08\09\12\00\22\01\08"]> : tensor<2x!tf_type.string>, variants}
  ]
} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
    %x.ctl = NoOp name("x")
  }
}
