// A scratch folder and some small models for the tests of model files.

#ifndef GRAPHLIFT_TESTS_FILES_FIXTURE_H_
#define GRAPHLIFT_TESTS_FILES_FIXTURE_H_

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "graphlift/model.h"
#include "graphlift/model_file.h"
#include "gtest/gtest.h"
#include "proto/base/wire.h"
#include "tests/support/parse_text.h"

namespace graphlift {

inline constexpr char kGraph[] = R"(node { name: "x" op: "Placeholder" }
node { name: "y" op: "Neg" input: "x"
  attr { key: "T" value { type: DT_FLOAT } } }
versions { producer: 27 }
)";

inline std::string MetaGraphText(const std::string& tags,
                                 const std::string& rest = "") {
  return "meta_info_def { tags: [" + tags + "] }\ngraph_def {\n" + kGraph +
         "}\n" + rest;
}

inline std::string SavedModelText(const std::string& rest = "") {
  return "saved_model_schema_version: 1\nmeta_graphs {\n" +
         MetaGraphText("'serve'", rest) + "}\n";
}

template <typename Message = proto::GraphDef>
std::string Wire(std::string_view text) {
  return SerializeDeterministically(ParseText<Message>(text));
}

template <typename Message = proto::GraphDef>
Model ModelOf(std::string_view text) {
  return *Model::FromMessage(ParseText<Message>(text));
}

inline std::string Field(int number, std::string_view payload) {
  std::string field;
  AppendField(number, payload, field);
  return field;
}

// The bytes of a model, or else the error, which no test expects as bytes.
inline std::string BytesOf(const absl::StatusOr<Model>& model) {
  return model.ok() ? std::string(model->bytes())
                    : std::string(model.status().message());
}

inline std::string ErrorOf(const absl::Status& status) {
  return status.ok() ? "no error" : std::string(status.message());
}

template <typename Value>
std::string ErrorOf(const absl::StatusOr<Value>& result) {
  return ErrorOf(result.status());
}

// Runs each test in an empty working folder, so that paths are short.
class FileTest : public testing::Test {
 protected:
  FileTest() {
    std::string folder = testing::TempDir() + "XXXXXX";
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    std::filesystem::current_path(folder);
  }
  ~FileTest() override { std::filesystem::current_path(earlier_folder_); }

  static void Put(const std::filesystem::path& path, std::string_view bytes) {
    std::filesystem::create_directories("." / path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
  }

  static std::string Get(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  static std::set<std::string> List(const std::string& folder = ".") {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  // Reads `bytes` from a file called "in".
  absl::StatusOr<Model> Read(std::string_view bytes, ReadOptions options = {}) {
    std::filesystem::remove("in");
    Put("in", bytes);
    options.warn = warn_;
    return ReadModel("in", options);
  }

  std::vector<std::string> warnings_;
  const WarningHandler warn_ = [this](std::string_view warning) {
    warnings_.emplace_back(warning);
  };

 private:
  const std::filesystem::path earlier_folder_ = std::filesystem::current_path();
};

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_FILES_FIXTURE_H_
