// docs/passes.md is generated from this file.

include "mlir/Pass/PassBase.td"

// None depends on `tfg`, which a module of it has loaded. Loading it for one that was parsed
// without it would change its ops underfoot.
class GraphPass<string argument> : PassBase<argument, "::graphlift::passes::GraphPass">;

def AddDefaultAttrs : GraphPass<"add-default-attrs"> {
  let summary = "Spells out attributes left at their defaults";
  let description = [{
    Fits a graph to a consumer that does not fill in defaults. Each node gets
    the attributes that its op declares with a default and that it lacks. Nodes
    of unknown ops stay as they are.

    In a MetaGraph, a default in the `stripped_op_list` counts too, and beats the
    built-in one. That list gains the attributes that it did not know. If anything is
    added, `stripped_default_attrs` is cleared.
  }];
}

def InlineCalls : GraphPass<"inline-calls"> {
  let summary = "Replaces calls by the nodes of their functions";
  let description = [{
    Inlines `PartitionedCall`, `StatefulPartitionedCall` and calls by a
    function's name, in the graph and in the functions that stay, such as the
    bodies of `If`, `While` and `Case`. Then it drops the functions that nothing
    names. A node that neither an output nor a side effect needs is not copied.

    | Of a call | What happens |
    |---|---|
    | order | Its control inputs come before the whole body, and what its inputs do to state comes before what the body does. Its consumers wait for its control outputs and its stateful nodes. A reference is read once, at the call. The body stays in the call's loop and branch. An `Identity` or a `NoOp` is added only where the edges do not say so already. |
    | name | It stays, on an `Identity`, an `IdentityN` or a `NoOp`, if the MetaGraph, a colocation or `keep` names it, or if the call is at the top level and has no consumer, or an output without one. |
    | names of its nodes | They start with the call's name, less a last part such as `StatefulPartitionedCall_1` and less a function's serial number: `dense/PartitionedCall` gives `dense/MatMul`. A name that is taken gets a suffix such as `_1`. A prefix stops growing at 200 bytes. |
    | device | It fills in the parts that a node's device leaves open. |
    | loops and resources | Each copy of a loop gets its own frame. A resource that goes by its node's name keeps the old name. State that a kernel holds, such as a seeded random sequence, is no longer shared between two calls, as when TensorFlow inlines. |
    | `_noinline`, `_XlaMustCompile`, `_implements`, `api_implements`, `executor_type`, a gradient function | The call is inlined, with a warning of what is lost. The gradient of `tf.custom_gradient` is on a node, and stays. |
    | `config`, `config_proto` and other attributes | They are dropped. |

    A call stays, with a warning, if its function is missing or does not fit its
    inputs and outputs, if it depends on the attributes of a generic function
    around it, or if it is part of a TPU or XLA cluster. So does a call of a
    function that takes a reference, reads an output of an unknown op, or has a
    `ControlTrigger`, or a side effect behind a `Switch` that no output waits for.

    A function that calls itself, other than through an op such as `If`, is
    refused. So are calls that would add more than 4,000,000 nodes or 16,000,000
    edges, repeat more than 2 GiB of weights and other attributes, or need more
    than 500,000 nodes and edges for further instances of generic functions.
  }];
  let options = [
    ListOption<"keep", "keep", "std::string",
               "Top-level calls whose names stay though they have consumers. Other names are ignored.">
  ];
}

def BindVariables : GraphPass<"bind-variables"> {
  let summary = "Turns the variables that the outputs need into constants";
  let description = [{
    Drops the saver and the object graph, prunes to the outputs and the init op,
    and makes each variable that is left a `Const` with its value from the
    checkpoint. [Freezing](freeze.md#variables) says what becomes of each use.
    A variable that the outputs write is refused.
  }];
  let options = [
    ListOption<"outputs", "outputs", "std::string",
               "Top-level nodes or tensors. By default the outputs of the signatures.">,
    Option<"checkpoint", "checkpoint", "std::string", "",
           "A prefix or a folder. By default the model's own checkpoint.">
  ];
}

def DropIdleControl : GraphPass<"drop-idle-control"> {
  let summary = "Removes control edges that order nothing";
  let description = [{
    Removes each control edge from a node that only computes, and that nothing
    with state, no call, no branch and no loop leads to. An edge into a `Merge`
    stays. Reads of variables leave such edges behind when they are frozen. A read
    of a variable that nothing in the model writes counts as computing, and so
    does an `If`, a `Case` or a `While` that does no more than that.
  }];
}

def FoldConstants : GraphPass<"fold-constants"> {
  let summary = "Works out shape arithmetic, and takes constant branches";
  let description = [{
    Makes a `Const` of each tensor whose values [inference](shapes.md) knows, and
    removes the constants that only served to compute it. The node keeps its
    name; an output of a node with several becomes `NAME_1` and so on. A control
    edge keeps it in its loop and branch, and after any side effect.

    | With a constant predicate | Becomes |
    |---|---|
    | `If`, `Case` | a call of the branch, which `inline-calls` inlines; functions that nothing names are then dropped |
    | `Switch` | an `Identity`; the nodes of the other side go |
    | a `Merge` with one input left | an `Identity` |

    A `PlaceholderWithDefault` or an input of a signature is never constant. No
    tensor of more than 128 elements is worked out, and those of more than 64
    bytes add at most 64 KiB in all. A body keeps its `Switch` nodes, with a
    warning, if a signature, the saver or its function's result needs a dead node.
    Other nodes that lose their last consumer stay, for `prune` to remove.
  }];
  let options = [
    ListOption<"keep", "keep", "std::string",
               "Top-level nodes to keep, such as outputs that also have consumers.">
  ];
}

def InferShapes : GraphPass<"infer-shapes"> {
  let summary = "Gives each tensor the shape that the inputs imply";
  let description = [{
    Puts shapes into the types of results and arguments, as [shapes](shapes.md)
    describes. Types are not exported, so the model stays the same.

    With `annotate`, each node also gets `_output_shapes`. That replaces what it
    stated before, except for an output whose rank is not found.
  }];
  let options = [
    Option<"annotate", "annotate", "bool", "false", "Also write `_output_shapes`.">
  ];
}

def KeepSignatures : GraphPass<"keep-signatures"> {
  let summary = "Drops all signatures but the named ones";
  let description = [{
    Drops them from the MetaGraph and from the object graph, so that both of
    TensorFlow's loaders offer the same. The init op stays. No node is removed;
    `prune` does that.
  }];
  let options = [
    ListOption<"names", "names", "std::string", "The signatures to keep. Required.">
  ];
}

def Prune : GraphPass<"prune"> {
  let summary = "Keeps what the outputs need";
  let description = [{
    Keeps the outputs and all that they reach by data and control edges. In
    functions, it removes nodes that have no side effect and that no return
    needs. Then it drops the functions that nothing names.

    Each input becomes a `Placeholder` with the type, device and known shape of
    the tensor that it replaces. `node` stands for all outputs of the node that
    are in use, and `node:1` for one. The placeholder for output 0 takes the
    node's name if the node goes; any other is named like `node_1`.

    | In a MetaGraph | What happens |
    |---|---|
    | saver, init ops, table initializers, assets, object graph | what they name stays, so variables still load; an input that they depend on is refused |
    | signature | loses the inputs and outputs that go, gains the placeholders that it now depends on, and is dropped with its last output, from the object graph too; a sparse or composite input stays whole while any part is needed |
    | variable, queue runner, control-flow context | stays whole while its variable, its queue or a node inside it stays, and is dropped otherwise |
    | list of nodes | loses the nodes that go |
    | collection of unknown form | the nodes that it mentions stay |

    A table, an iterator or a variable that stays while every node that fills it
    goes gets a warning. A colocation with a node that goes is dropped. An input
    is refused if a remaining node needs it as a reference, or if it lies in a
    loop or in a branch of a conditional that remains.
  }];
  let options = [
    ListOption<"outputs", "outputs", "std::string",
               "Top-level nodes or tensors to keep. By default the outputs of the signatures.">,
    ListOption<"inputs", "inputs", "std::string",
               "Top-level nodes or tensors to turn into placeholders.">
  ];
}

def RemoveIdentity : GraphPass<"remove-identity"> {
  let summary = "Bypasses Identity nodes and idle casts";
  let description = [{
    Bypasses each `Identity`, and each `Cast` whose `SrcT` is its `DstT` and
    that does not truncate. A `_class` that named the node moves to its source.

    | A node stays if it | Because |
    |---|---|
    | has no consumer, is returned by its function, or is named by a signature, a collection, the saver or `keep` | it is an output |
    | has a control input or a control consumer, or follows a `Switch` | it carries or anchors control edges |
    | reads a reference, such as a `VariableV2` | it fixes the moment of reading |
    | reads a node that the graph lacks, or a top-level node of an unknown op | that may be a reference |
    | is on another device than its source, where no device matches any | it moves data |
    | would join two colocation groups, split one, or take away or contradict a group's device | it decides where other nodes run |
    | has any attribute but its types, `_class`, `_output_shapes`, `_handle_*`, `_has_manual_control_dependencies` and those of an XLA scope | it may be a marker, as for TPUs, TFLite or a custom gradient |
  }];
  let options = [
    ListOption<"keep", "keep", "std::string",
               "Nodes to keep, such as outputs that also have consumers.">
  ];
}

def Rename : GraphPass<"rename"> {
  let summary = "Renames a node";
  let description = [{
    Renames the top-level node of that name. If there is none, it renames the
    node in each function that has one. Inputs, colocations, returns, signatures,
    assets, the saver, collections, the object graph and debug info follow. The
    new name must be free and one that TensorFlow accepts.

    A node whose resource is known by the node's name, such as a `VariableV2`
    without `shared_name`, gets its old name as the resource's name. Checkpoints
    keep their keys, and the model's saver goes on reading them.

    A node that a collection of unknown form mentions is refused.
  }];
  let options = [
    Option<"from", "from", "std::string", "", "The node's name. Required.">,
    Option<"to", "to", "std::string", "", "Its new name. Required.">,
    Option<"function", "function", "std::string", "",
           "The only function to look in.">
  ];
}

def RenameKey : GraphPass<"rename-key"> {
  let summary = "Renames an input or an output of a signature";
  let description = [{
    Renames the key in the MetaGraph and in the object graph, so that both of
    TensorFlow's loaders take it. If an input and an output have the key, both
    are renamed. Nodes keep their names.

    Python's loader pairs the sorted keys with the arguments and the results of
    a function. So the signature gets a copy of its function if the new key sorts
    elsewhere, or if another signature shares it. An input is refused a key that
    is a keyword of Python, or that Python would spell like another.
  }];
  let options = [
    Option<"signature", "signature", "std::string", "",
           "Its name. By default the only one, or serving_default.">,
    Option<"from", "from", "std::string", "", "The key. Required.">,
    Option<"to", "to", "std::string", "", "The new key. Required.">
  ];
}

def RenameOp : GraphPass<"rename-op"> {
  let summary = "Swaps one op for another in every node";
  let description = [{
    Outputs correspond by position, also where a function names them. Attributes
    that only the old op declares are dropped, and one that was left at a default
    that the new op does not share is spelled out. A MetaGraph's
    `stripped_op_list` follows.

    The swap is refused if the new op takes other inputs, lacks an output that is
    in use or gives it another type, or requires an attribute that a node lacks
    or has as another kind of value. So is a swap that leaves an input without
    the reference that it needs, as an `Assign` without its variable. Whether the
    new op allows a node's types and values is not checked.

    An unknown new op is taken to have the old one's signature, with a warning.
  }];
  let options = [
    Option<"from", "from", "std::string", "", "The op to replace. Required.">,
    Option<"to", "to", "std::string", "", "The new op or function. Required.">
  ];
}

def RenameSignature : GraphPass<"rename-signature"> {
  let summary = "Renames a signature";
  let description = [{
    Renames it in each MetaGraph that has it, and in the object graph, so that
    both of TensorFlow's loaders offer the new name. That name must be free.
  }];
  let options = [
    Option<"from", "from", "std::string", "", "The signature's name. Required.">,
    Option<"to", "to", "std::string", "", "Its new name. Required.">
  ];
}

def SelectEntry : GraphPass<"select-entry"> {
  let summary = "Makes one signature, function or cut the model's only entry";
  let description = [{
    Makes each input a `Placeholder`, and names the nodes of the inputs and the
    outputs by their keys. A MetaGraph is left with that one signature, and loses
    its object graph. No node is pruned. [Freezing](freeze.md#the-entry) has the
    rules.
  }];
  let options = [
    Option<"signature", "signature", "std::string", "",
           "Its key. By default the only one, or serving_default.">,
    Option<"function", "function", "std::string", "", "A function to call instead.">,
    ListOption<"inputs", "inputs", "std::string",
               "Tensors to feed instead. By default the placeholders that the outputs need.">,
    ListOption<"outputs", "outputs", "std::string", "Nodes or tensors to fetch instead.">,
    ListOption<"shapes", "shapes", "std::string",
               "One for each input, such as ?x224x224x3, scalar or *.">,
    ListOption<"types", "types", "std::string",
               "One for each input, such as DT_FLOAT, or ? for the graph's.">,
    Option<"checkpoint", "checkpoint", "std::string", "",
           "Tells which variables a function captures. By default the model's own.">
  ];
}

def SetInitOp : GraphPass<"set-init-op"> {
  let summary = "Has a loader fill the tables that the signatures need";
  let description = [{
    Gives a MetaGraph one init op that both of TensorFlow's loaders run. It runs
    the earlier init op, or else the collection `table_initializer`, and the
    initializer of each table or iterator that a signature needs and that would
    stay empty, unless that has to be fed.
  }];
}

def StripAttrs : GraphPass<"strip-attrs"> {
  let summary = "Removes the named attributes";
  let description = [{
    Removes the attributes from nodes, functions and their arguments. It refuses
    one that a node's op requires, or that sets the number or the types of its
    inputs or outputs to other than the default. It warns when a node falls back
    to a different default, and of a name that occurs nowhere.
  }];
  let options = [
    ListOption<"names", "names", "std::string", "The attributes. Required.">
  ];
}

def StripDefaultAttrs : GraphPass<"strip-default-attrs"> {
  let summary = "Removes attributes that equal their defaults";
  let description = [{
    Fits a graph to an older consumer, which does not know attributes that were
    added since. An attribute stays if the model's definition of the op and the
    built-in one disagree on the default, and so do those of unknown ops and of
    function calls. One that only a MetaGraph's `stripped_op_list` knows goes if
    it has the default listed there. If anything is removed, a MetaGraph's
    `stripped_default_attrs` is set.
  }];
}

def StripDevices : GraphPass<"strip-devices"> {
  let summary = "Clears devices";
  let description = [{
    Clears the device of each node, and of each variable and resource in an
    object graph. Colocations stay; `strip-attrs{names=_class}` removes them.
  }];
}

def StripMetaGraph : GraphPass<"strip-meta-graph"> {
  let summary = "Leaves the bare graph that the signatures need";
  let description = [{
    Makes a MetaGraph or a SavedModel a GraphDef, pruned to the inputs and the
    outputs of its signatures. An initializer or an asset that those need gets a
    warning, since a bare graph has no place for it.
  }];
}

def StripSaver : GraphPass<"strip-saver"> {
  let summary = "Leaves what the signatures compute, to look at";
  let description = [{
    Drops the saver, the object graph and the collections, and prunes to the
    signatures. The init op and the assets stay if a signature may depend on them.
    Variables stay variables, and nothing restores them, so the result is to be
    read or compared and not run; `bind-variables` makes one that runs.
  }];
}

def Toposort : GraphPass<"toposort"> {
  let summary = "Puts each node after its inputs";
  let description = [{
    Sorts the graph and each function by data and control edges. Of the nodes
    that may come next it takes the earliest, so a sorted graph stays as it is.
    The edge from a `NextIteration` back to its `Merge` does not count. Any other
    cycle is broken where it closes, with a warning.
  }];
}
