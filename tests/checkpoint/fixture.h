// A scratch copy of the checkpoints that TensorFlow wrote, and tensors as text.

#ifndef GRAPHLIFT_TESTS_CHECKPOINT_FIXTURE_H_
#define GRAPHLIFT_TESTS_CHECKPOINT_FIXTURE_H_

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {

inline std::string ErrorOf(const absl::Status& status) {
  return status.ok() ? "no error" : std::string(status.message());
}

template <typename Value>
std::string ErrorOf(const absl::StatusOr<Value>& result) {
  return ErrorOf(result.status());
}

template <typename Number>
std::string BytesOf(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()),
          numbers.size() * sizeof(Number)};
}

// "DT_INT32[2] 1 2", or else the error. Other numbers are shown as hex bytes.
inline std::string Show(const absl::StatusOr<CheckpointTensor>& tensor) {
  if (!tensor.ok()) return ErrorOf(tensor);
  const TensorValues& values = tensor->values;
  std::string text = DataTypeName(values.dtype) + ShapeText(tensor->shape);
  for (int64_t i = 0; i < values.count; ++i) {
    const std::string_view element = values.At(i);
    if (values.dtype == proto::DT_INT32) {
      int32_t number = 0;
      std::memcpy(&number, element.data(), sizeof(number));
      absl::StrAppend(&text, " ", number);
    } else if (FindNumericType(values.dtype) != nullptr) {
      absl::StrAppend(&text, " ", absl::BytesToHexString(element));
    } else {
      absl::StrAppend(&text, " '", absl::CHexEscape(element), "'");
    }
  }
  return text;
}

inline std::string Show(const absl::StatusOr<Checkpoint>& checkpoint,
                        std::string_view key, std::string_view slice = {}) {
  return checkpoint.ok() ? Show(checkpoint->Read(key, slice))
                         : ErrorOf(checkpoint);
}

// Runs each test in its own copy of testdata/checkpoint.
class CheckpointTest : public testing::Test {
 protected:
  CheckpointTest() {
    std::string folder = testing::TempDir() + "XXXXXX";
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    std::filesystem::copy("testdata/checkpoint", folder,
                          std::filesystem::copy_options::recursive);
    std::filesystem::current_path(folder);
  }
  ~CheckpointTest() override { std::filesystem::current_path(earlier_folder_); }

  static void Put(const std::filesystem::path& path, std::string_view bytes) {
    std::filesystem::create_directories("." / path.parent_path());
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << bytes;
  }

  static std::string Get(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  const std::filesystem::path earlier_folder_ = std::filesystem::current_path();
};

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_CHECKPOINT_FIXTURE_H_
