// Random well-formed models.
//
// Well-formed means that names are unique where they have to be. As in real
// files, ops may be unknown, inputs may dangle and edges may form cycles.

#ifndef GRAPHLIFT_TESTS_PROPERTY_RANDOM_MODEL_H_
#define GRAPHLIFT_TESTS_PROPERTY_RANDOM_MODEL_H_

#include <memory>

#include "google/protobuf/message.h"
#include "graphlift/model.h"
#include "tests/property/random.h"

namespace graphlift::property {

// Mostly a GraphDef, and sometimes a MetaGraphDef or a SavedModel.
std::unique_ptr<google::protobuf::Message> RandomModel(Random& random);

// Between a model and the message of its kind.
Model ToModel(const google::protobuf::Message& message);
std::unique_ptr<google::protobuf::Message> ToMessage(const Model& model);

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_RANDOM_MODEL_H_
