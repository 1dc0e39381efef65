// Writes docs/linalg_ops.md from the tables of lowerings.

#include <algorithm>
#include <iostream>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "converter/linalg/lowering.h"
#include "mlir_bridge/shapes/rule.h"
#include "proto/ops/op_table.h"

int main() {
  std::cout
      << "<!-- Generated. To update it:\n"
         "     ./dev bazel run //tests/linalg:list_ops >docs/linalg_ops.md "
         "-->\n\n"
         "# Ops that are lowered to Linalg\n\n"
         "[Freezing](freeze.md) removes variables and calls before. Any other "
         "op that only\n"
         "computes a small constant or a size is replaced by its value.\n\n"
         "| Family | Ops |\n|---|---|\n";
  for (const graphlift::linalg::Family& family :
       graphlift::linalg::AllFamilies()) {
    std::vector<std::string_view> names;
    for (const graphlift::linalg::Lowering& lowering : family.lowerings) {
      for (const std::string_view name : absl::StrSplit(lowering.ops, ' '))
        names.push_back(name);
    }
    std::ranges::sort(names);
    std::cout << "| " << family.title << " |";
    for (const std::string_view name : names) {
      const graphlift::OpInfo* op = graphlift::FindBuiltinOp(name);
      if (op == nullptr || (op->definition().output_arg_size() > 0 &&
                            !graphlift::shapes::FindRule(*op))) {
        std::cerr << name << " is no op, or has no shape rule\n";
        return 1;
      }
      std::cout << " `" << name << "`";
    }
    std::cout << " |\n";
  }
}
