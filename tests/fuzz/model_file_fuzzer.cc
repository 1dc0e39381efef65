// Reads any bytes as a model file. What is read must be described, drawn and
// written as text without a crash, and the text must read back the same.

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/arena.h"
#include "graphlift/inspect.h"
#include "graphlift/model_file.h"
#include "proto/base/wire.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/model_message.h"
#include "proto/formats/unpack.h"
#include "proto/os/descriptor.h"
#include "proto/os/input_file.h"
#include "tests/fuzz/checks.h"

namespace graphlift {
namespace {

std::string Canonical(const Model& model) {
  google::protobuf::Arena arena;
  return SerializeDeterministically(**ParseModel(model, arena));
}

void WriteAndReadBack(const Model& model, Encoding encoding) {
  const FileDescriptor file(memfd_create("output", 0));
  const std::string path = absl::StrCat("/proc/self/fd/", file.get());
  if (!Check(WriteModel(model, path, {.encoding = encoding}))) return;
  const absl::StatusOr<Model> back = ReadModel(path, {.kind = model.kind()});
  Require(back.ok(), back.status().message());
  Require(Canonical(*back) == Canonical(model), "the model came back changed");
}

void Fuzz(std::string_view bytes) {
  InputFile input = {.path = "input",
                     .bytes = absl::MakeCordFromExternal(bytes, [] {})};
  if (!Unpack(input).ok()) return;
  HoldsMlir(input);
  Check(DecodeOpList(input).status());
  const absl::StatusOr<Model> model = DecodeModel(input, {});
  if (!Check(model.status())) return;
  PlaceOf(*model, {.node = 1});
  Check(SelectFromModel(*model, {.tags = {"serve"}}).status());
  Check(DescribeModel(*model).status());
  Check(DescribeModel(*model, {.json = true}).status());
  Check(DrawModel(*model).status());
  Check(DrawModel(*model, {.depth = 2}).status());
  WriteAndReadBack(*model, Encoding::kText);
  WriteAndReadBack(*model, Encoding::kJson);
}

}  // namespace
}  // namespace graphlift

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  graphlift::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
