// Any protobuf message as a dictionary that is keyed by its field names. This
// is the form of everything that the `tfg` dialect has no place of its own for.
//
// A repeated field is a list, a map a dictionary, and an enum value its name.
// Fields that the schema lacks are the bytes under `unknown_fields`.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_MESSAGE_ATTR_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_MESSAGE_ATTR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace graphlift {

inline constexpr llvm::StringLiteral kUnknownFieldsKey = "unknown_fields";

mlir::DictionaryAttr LiftMessage(const google::protobuf::Message& message,
                                 mlir::MLIRContext* context);

// Null if `message` is empty.
mlir::DictionaryAttr LiftUnlessEmpty(const google::protobuf::Message& message,
                                     mlir::MLIRContext* context);

// A dictionary with the unknown fields of `message` alone; null if it has none.
mlir::DictionaryAttr LiftUnknownFields(const google::protobuf::Message& message,
                                       mlir::MLIRContext* context);

// Merges `attr` into `message`, which stands `depth` levels below the outermost
// message of its file. A null `attr` adds nothing.
absl::Status LowerMessage(mlir::Attribute attr, int depth,
                          google::protobuf::Message& message);

// Keeps every bit, also those of a signalling NaN.
mlir::FloatAttr LiftFloat(float value, mlir::MLIRContext* context);

// Each of these fails if `attr` is of another kind or out of range.
absl::StatusOr<float> LowerFloat(mlir::Attribute attr);
absl::StatusOr<std::string_view> LowerText(mlir::Attribute attr);
template <typename Integer>
absl::StatusOr<Integer> LowerInteger(mlir::Attribute attr);

// Fails unless `text` can be a `string` field, which must be UTF-8.
absl::Status CheckText(std::string_view text);

// For two names that spell one key, as "a" and "_mlir_key.a" do.
absl::Status RepeatedKey(std::string_view key);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_MESSAGE_ATTR_H_
