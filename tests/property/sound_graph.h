// Random graphs whose nodes have the inputs, types and attributes that their
// ops declare. Few graphs of random_model.h do.

#ifndef GRAPHLIFT_TESTS_PROPERTY_SOUND_GRAPH_H_
#define GRAPHLIFT_TESTS_PROPERTY_SOUND_GRAPH_H_

#include <string>

#include "tests/property/random.h"

namespace graphlift::property {

// A GraphDef in protobuf's text format.
std::string RandomSoundGraph(Random& random);

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_SOUND_GRAPH_H_
