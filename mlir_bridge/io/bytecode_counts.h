// MLIR's bytecode reader makes room for as many items as a count says, before
// it reads them. These checks hold such counts to what the file can back.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_COUNTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_COUNTS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "mlir/Bytecode/BytecodeReaderConfig.h"

namespace graphlift {

absl::Status CountMismatch();

// Checks the section that holds the ops, and bounds their nesting.
absl::Status CheckOpCounts(std::string_view section, uint64_t version);

// Has the reader check builtin attributes and types, and bound their nesting.
void CheckValueCounts(uint64_t file_size, mlir::BytecodeReaderConfig& config);

// Offers `callback` each attribute and each type that has an encoding.
template <typename Callback>
void AttachToBoth(const Callback& callback,
                  mlir::BytecodeReaderConfig& config) {
  config.attachAttributeCallback(
      mlir::AttrTypeBytecodeReader<mlir::Attribute>::fromCallable(
          Callback(callback)));
  config.attachTypeCallback(
      mlir::AttrTypeBytecodeReader<mlir::Type>::fromCallable(
          Callback(callback)));
}

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_COUNTS_H_
