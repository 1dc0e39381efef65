// Messages for tests, from their text. Nothing here needs MLIR.

#ifndef GRAPHLIFT_TESTS_SUPPORT_PARSE_TEXT_H_
#define GRAPHLIFT_TESTS_SUPPORT_PARSE_TEXT_H_

#include <string_view>

#include "google/protobuf/text_format.h"
#include "graphlift/proto/graph.pb.h"
#include "gtest/gtest.h"

namespace graphlift {

template <typename Message = proto::GraphDef>
Message ParseText(std::string_view text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message))
      << text;
  return message;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_SUPPORT_PARSE_TEXT_H_
