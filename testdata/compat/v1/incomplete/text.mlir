module attributes {graphlift.format = 1 : i64} {
  tfg.graph #tf_type.version<producer = 0, min_consumer = 0> attributes {rest = {library = {}}} {
    %absent:2, %absent.ctl = tfg.external name("absent") : () -> (!tf_type.tensor, !tf_type.tensor)
    %gone.ctl = tfg.external name("gone")
    %y, %y.ctl = Add(%absent#1, %absent#0) [%gone.ctl] name("y") : (!tf_type.tensor, !tf_type.tensor) -> (!tf_type.tensor)
  }
}
