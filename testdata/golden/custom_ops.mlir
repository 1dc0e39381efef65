module attributes {graphlift.format = 1 : i64, graphlift.has_hints} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
    %source:3, %source.ctl = MySource name("source") {_mlir_key._mlir_name = "not the name"} : () -> (!tf_type.tensor, !tf_type.tensor, !tf_type.tensor)
    %b__c_, %b__c_.ctl = "tfg.Addons>Pair"(%source#2) {_mlir_name = "a/b \22c\22"} : (!tf_type.tensor) -> (!tf_type.tensor, !tf_type.control)
    %_0, %_0.ctl = tfg.$func(%b__c_) [%source.ctl] name("0") {_mlir_key.} : (!tf_type.tensor) -> (!tf_type.tensor) loc(fused<{control_positions = [0]}>[unknown])
    %gr____e.ctl = tfg.lower_case(%_0) name("gr\C3\B6\C3\9Fe") : !tf_type.tensor
  }
} loc(fused<{hints_kept}>[unknown])
