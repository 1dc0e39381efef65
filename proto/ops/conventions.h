// Names and numbers to which TensorFlow gives a meaning outside the op table.

#ifndef GRAPHLIFT_PROTO_OPS_CONVENTIONS_H_
#define GRAPHLIFT_PROTO_OPS_CONVENTIONS_H_

namespace graphlift {

// Up to this version, a Placeholder's empty shape stands for any shape.
inline constexpr int kLastProducerWithoutScalars = 21;

// The `shared_name` with which each node makes a resource of its own.
inline constexpr char kAnonymousName[] = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

// The attribute in which a node records the shapes of its outputs.
inline constexpr char kOutputShapesKey[] = "_output_shapes";

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_CONVENTIONS_H_
