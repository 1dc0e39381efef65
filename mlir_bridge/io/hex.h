// Hexadecimal digits, with vector instructions where the processor has them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_HEX_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_HEX_H_

#include <string_view>

namespace graphlift {

// Writes two upper-case digits for each byte to `digits`.
void EncodeHex(std::string_view bytes, char* digits);

// Writes a byte for each two digits, of either case, to `bytes`. False if a
// character is no digit, or one is left over.
bool DecodeHex(std::string_view digits, char* bytes);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_HEX_H_
