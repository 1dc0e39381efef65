module attributes {
  graphlift.format = 1 : i64,
  graphlift.has_hints,
  graphlift.meta_graph = {
    collection_def = {saved_model_main_op = {node_list = {value = ["NoOp"]}}},
    meta_info_def = {
      stripped_default_attrs = true,
      stripped_op_list = {
        op = [
          {attr = [{allowed_values = {list = {type = ["DT_FLOAT", "DT_DOUBLE", "DT_INT32", "DT_UINT8", "DT_INT16", "DT_INT8", "DT_COMPLEX64", "DT_INT64", "DT_QINT8", "DT_QUINT8", "DT_QINT32", "DT_BFLOAT16", "DT_QINT16", "DT_QUINT16", "DT_UINT16", "DT_COMPLEX128", "DT_HALF", "DT_UINT32", "DT_UINT64"]}}, name = "T", type = "type"}, {allowed_values = {list = {s = ["NHWC", "NCHW"]}}, default_value = {s = "NHWC"}, name = "data_format", type = "string"}], input_arg = [{name = "value", type_attr = "T"}, {name = "bias", type_attr = "T"}], name = "BiasAdd", output_arg = [{name = "output", type_attr = "T"}]},
          {attr = [{name = "value", type = "tensor"}, {name = "dtype", type = "type"}], name = "Const", output_arg = [{name = "output", type_attr = "dtype"}]},
          {attr = [{name = "T", type = "type"}], input_arg = [{name = "input", type_attr = "T"}], name = "Identity", output_arg = [{name = "output", type_attr = "T"}]},
          {attr = [{default_value = {b = false}, name = "transpose_a", type = "bool"}, {default_value = {b = false}, name = "transpose_b", type = "bool"}, {allowed_values = {list = {type = ["DT_BFLOAT16", "DT_HALF", "DT_FLOAT", "DT_DOUBLE", "DT_INT32", "DT_INT64", "DT_UINT8", "DT_UINT16", "DT_UINT32", "DT_UINT64", "DT_COMPLEX64", "DT_COMPLEX128"]}}, name = "T", type = "type"}, {default_value = {b = false}, name = "grad_a", type = "bool"}, {default_value = {b = false}, name = "grad_b", type = "bool"}], input_arg = [{name = "a", type_attr = "T"}, {name = "b", type_attr = "T"}], name = "MatMul", output_arg = [{name = "product", type_attr = "T"}]},
          {name = "NoOp"},
          {attr = [{name = "dtype", type = "type"}, {default_value = {shape = {unknown_rank = true}}, name = "shape", type = "shape"}], name = "Placeholder", output_arg = [{name = "output", type_attr = "dtype"}]}
        ]
      },
      tags = ["serve"],
      tensorflow_git_version = "unknown",
      tensorflow_version = "2.19.1"
    },
    signature_def = {
      serving_default = {
        inputs = {
          keras_tensor = {
            dtype = "DT_FLOAT",
            name = "keras_tensor:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 16 : i64}]}
          }
        },
        method_name = "tensorflow/serving/predict",
        outputs = {
          output_0 = {
            dtype = "DT_FLOAT",
            name = "output_0:0",
            tensor_shape = {dim = [{size = -1 : i64}, {size = 20 : i64}]}
          }
        }
      }
    }
  },
  graphlift.saved_model = {saved_model_schema_version = 1 : i64}
} {
  tfg.graph #tf_type.version<producer = 2129, min_consumer = 12> {
    %bias_1, %bias_1.ctl = Const name("net/dense/bias_1") {dtype = f32, value = dense<0.000000e+00> : tensor<20xf32>} : () -> (tensor<20xf32>)
    %kernel_1, %kernel_1.ctl = Const name("net/dense/kernel_1") {dtype = f32, value = dense<"0x40D1513C50A41FBE7EAD8D3E6975A4BE40B2AFBDEAF782BE000647BAFC79CB3EE075353D582A51BD2CE76A3E6406833D80FDF43BB000B9BC319194BEA893F13D20BD46BC06F7C23E6E3B75BE32249BBE8061483E10DE263EC0511D3E32729B3E18748B3D7094C53ED11159BE38E9ECBDA0EEE0BCB8A0533E5ECDA83EE86F2FBDA53884BE58C624BD7762BBBE48DB763EA893B23E92CDA63ED4FD473E6897933EF0D55E3E2A92B2BE400F533EB47F6F3E3CDD213E8BBB47BECE75983E4851C33E104EA0BEF0D6583DD200A43E72F6913E061B36BEF05DB93EEC4D86BE7E35853ED8A748BDDC1BC1BE36F949BE50B9B93E00FFE3BD2825A23D9C6DC13E1AE1843EFA4798BE98EE603D3401883D222865BE70113C3E3484873E707DD5BC8A0AAC3E0002693BE06676BCC8EF82BDBCF4B1BD6C7BB5BE6088D2BDA83B3E3EA04792BC734A2FBE70E901BDB4A0593E1D454CBE92C5B0BEB8DBE2BDD94A3CBE6CA4C9BEF051733E7A07963E2E0EC7BE70E3AFBDA8AD5E3E10E786BEF804973D80DD7B3DC08309BD2080F03C9C942C3EA02A833C4488A33E746158BE44B68FBEEC3C883E9431BA3E40B29DBD8C5EAA3DA4B11BBECAC763BE00777CBD84E42C3E8277863EA8D3D43D80CD523BB8C4E03D3C61C73E80E212BED8F9BDBE48B810BE6440793ED63286BE3097D4BC34B0793EE83680BEB87FEB3DF87AA13D786B86BE98C276BD806E5ABB27072BBE7835C73D00E793BA88450C3DEE2A04BEB86F3DBDE8731C3DB8F0EEBDA824D23DB2F41ABE644AC03E55E648BE3AC9A0BEB0E829BE8610ADBE5BF5B2BED3C797BE04FD1C3EB0EC7C3DF45B273E38514BBDE08D7DBC10C2143EF08C613EC3A42ABECA66A4BEA0CBC9BE1A5CACBE8C1702BE388A74BDE416A8BEB18E7CBEC8A410BE28AB6EBEC0EB1FBDA04D823E162A8E3E673999BE9F706FBE6BE1BFBE1812B7BD18CFD83DA461A9BDC0FE8EBB00D1CC3E58DF283D0FB45DBEDA909FBE88F02F3E1CBB2A3E70553BBE4C5CD9BDFC35B1BDACC4593E58C4373E8E62B1BE0010F6BD2AD3C63E5EB8B43E5C8A4C3E080C553E0060C7BC3E4F923EE4C83E3E3CD3823E38BC7CBD13B5B1BE00CE0A3B68A60BBD78A2F4BD10EA93BEC064A1BC0E13AC3E181CBBBE02DEB7BE1872223E10133F3ED7478DBEA60092BECCDCCEBE8839C9BD784A8C3DACB22B3EF81C7F3E685A4B3D30AA193EC0F5AE3BC068AFBEA42E5CBE4837963E1E4F4BBE5DAAC1BECE3083BECA7BBB3EFE958E3EE0A31D3ED92546BE83C7ABBEF81D7E3D805BFA3C9AF113BEF05D563EE843813E9449B13D50C962BD94D8C73E36E6A43EA2C1CE3EAE0335BE543DA8BE148D1BBE50A73D3E5AA947BE08A7593E503F853E776A84BE50EA15BD10BA1BBD58BC213E66B89BBEAAE7B3BE70A68DBE8085153B34BACC3E5CAEC5BE9DC89CBEE09222BEA0DD6C3E0EA7883E2E6A3CBE2885203D90FCCB3E3B9095BEF01EA8BE40D1A5BD0B358FBEF8C4F53DE07B9FBCAA469CBEC4D2ADBD2DDEA4BED090063DEC909B3DF49F8FBE9ACA3DBECCD70C3EA42492BE103FC03D80E3483C62F269BEA0B173BCCE59953E221309BE21C6BFBEE44C843EA8B517BE0DA25BBE58154E3EF01D443E44B080BD54A5163E7DA7C3BE2C216A3E1AAA56BEC001F0BC8F60CABE5E3BB53E0CB53C3EF83B7B3EAEC4833EB8560EBD2E36813ECEB8C73E5DFEC0BED009BB3D08B695BE1055BC3D286DAE3E7AD53ABEB44428BE91B28FBED0C8F0BC403E9EBC487B823EA67A8B3E288445BEB8C97E3D72FA93BE8CFA713E480ABC3E012727BE"> : tensor<16x20xf32>} : () -> (tensor<16x20xf32>)
    %keras_tensor, %keras_tensor.ctl = Placeholder name("keras_tensor") {_output_shapes = [#tf_type.shape<-1x16>], dtype = f32, shape = #tf_type.shape<-1x16>} : () -> (tensor<?x16xf32>)
    %ReadVariableOp, %ReadVariableOp.ctl = Identity(%kernel_1) name("net_1/dense_1/Cast/ReadVariableOp") {T = f32, _output_shapes = [#tf_type.shape<16x20>]} : (tensor<16x20xf32>) -> (tensor<16x20xf32>)
    %MatMul, %MatMul.ctl = MatMul(%keras_tensor, %ReadVariableOp) name("net_1/dense_1/MatMul") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x16xf32>, tensor<16x20xf32>) -> (tensor<?x20xf32>)
    %ReadVariableOp.1, %ReadVariableOp.1.ctl = Identity(%bias_1) name("net_1/dense_1/BiasAdd/ReadVariableOp") {T = f32, _output_shapes = [#tf_type.shape<20>]} : (tensor<20xf32>) -> (tensor<20xf32>)
    %BiasAdd, %BiasAdd.ctl = BiasAdd(%MatMul, %ReadVariableOp.1) name("net_1/dense_1/BiasAdd") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>, tensor<20xf32>) -> (tensor<?x20xf32>)
    %NoOp_2.ctl = NoOp name("NoOp_2") {_output_shapes = []}
    %Identity_1, %Identity_1.ctl = Identity(%BiasAdd) name("Identity_1") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
    %NoOp_1.ctl = NoOp name("NoOp_1") {_output_shapes = []}
    %Identity, %Identity.ctl = Identity(%Identity_1) name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x20>]} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
    %NoOp.ctl = NoOp name("NoOp")
    %output_0, %output_0.ctl = Identity(%Identity) name("output_0") {T = f32} : (tensor<?x20xf32>) -> (tensor<?x20xf32>)
  }
} loc(fused<{frozen, hints_kept}>[unknown])
