#include "converter/cli/entry_flags.h"

namespace graphlift::cli {

CLI::Option* AddSignatureFlag(CLI::App& parser, std::string& signature,
                              const std::string& help) {
  return parser.add_option("--signature", signature, help)->type_name("KEY");
}

void AddEntryFlags(CLI::App& parser, frontend::EntryText& entry,
                   const std::string& group) {
  const auto add = [&](const char* flag, std::string& target, const char* form,
                       const char* help) {
    parser.add_option(flag, target, help)->type_name(form)->group(group);
  };
  add("--inputs", entry.inputs, "TENSOR,...", "The tensors that are fed");
  add("--input-types", entry.types, "TYPE,...",
      "Their types, such as DT_FLOAT; by default those in the graph");
  add("--input-shapes", entry.shapes, "SHAPE:...",
      "Their shapes, such as ?,224,224,3:10; by default those in the graph");
  add("--outputs", entry.outputs, "TENSOR,...", "The tensors that are fetched");
  add("--control-outputs", entry.control_outputs, "NODE,...",
      "Nodes that must run");
  AddSignatureFlag(parser, entry.signature,
                   "Take the inputs and outputs from this signature, in the "
                   "order of their keys, and prune")
      ->group(group);
  add("--function", entry.function, "NAME",
      "Take them from this function: a path of Python attributes, or a name in "
      "the library");
}

}  // namespace graphlift::cli
