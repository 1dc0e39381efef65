// MLIR's bytecode reader trusts counts and offsets, and may fault on a damaged
// file. So ours carry a checksum in their producer string, which other tools
// ignore. It leaves out the weights, which take long and cannot cause a fault.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_SEAL_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_SEAL_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace graphlift {

// The producer string to write bytecode with, so that it can be sealed.
std::string UnsealedProducer();

// Fills in the producer string of a file that is `head`, then `weight_bytes`
// from the first weight to the last, and then `tail`.
void SealBytecode(std::string& head, uint64_t weight_bytes,
                  std::string_view tail);

bool IsUnsealedBytecode(std::string_view bytes);

// False for bytecode that has no seal, such as another tool's.
bool HasBrokenSeal(std::string_view bytecode);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_BYTECODE_SEAL_H_
