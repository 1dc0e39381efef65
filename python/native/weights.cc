// A model's weights as buffers, of which the package makes arrays.

#include "python/native/call.h"

// The rest follows Python's headers.
#include <cstddef>
#include <cstdint>
#include <memory>

#include "graphlift/weights.h"
#include "nanobind/ndarray.h"

namespace graphlift::python {
namespace {

using Buffer = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig>;

// The array keeps the tensor alive, and that its bytes.
nb::ndarray<nb::numpy, const uint8_t> BufferOf(NamedTensor& tensor) {
  const std::string_view bytes = tensor.bytes.Flatten();
  return {reinterpret_cast<const uint8_t*>(bytes.empty() ? "" : bytes.data()),
          {bytes.size()},
          nb::find(tensor)};
}

std::vector<nb::bytes> StringsOf(const NamedTensor& tensor) {
  std::vector<nb::bytes> strings;
  for (const std::string& each : tensor.strings)
    strings.push_back(ToBytes(each));
  return strings;
}

// Copies, since the caller may go on to change its array.
NamedTensor WithValues(const NamedTensor& like, std::vector<int64_t> shape,
                       const Buffer& numbers,
                       const std::vector<nb::bytes>& strings) {
  NamedTensor tensor = {like.name, like.dtype, std::move(shape)};
  for (const nb::bytes& each : strings)
    tensor.strings.emplace_back(ViewOf(each));
  const Unlocked unlocked;
  auto copy = std::make_unique<std::string>(
      reinterpret_cast<const char*>(numbers.data()), numbers.size());
  const std::string_view view = *copy;
  tensor.bytes = absl::MakeCordFromExternal(view, [owner = std::move(copy)] {});
  return tensor;
}

}  // namespace

void BindWeights(nb::module_& module) {
  nb::class_<NamedTensor>(module, "Tensor")
      .def_prop_ro("name",
                   [](const NamedTensor& self) { return ToBytes(self.name); })
      .def_prop_ro("dtype",
                   [](const NamedTensor& self) {
                     return std::string(proto::DataType_Name(self.dtype));
                   })
      .def_ro("shape", &NamedTensor::shape)
      .def("buffer", BufferOf)
      .def("strings", StringsOf)
      .def("with_values", WithValues);
  module.def("read_weights", [](const Model& model) {
    return Call([&](const WarningHandler& warn) {
      return ReadWeights(model, {.warn = warn});
    });
  });
  module.def("replace_weights", [](const Model& model,
                                   const std::vector<NamedTensor>& weights) {
    // Reading them has warned already.
    return Call([&](auto&&) { return Joined(ReplaceWeights(model, weights)); });
  });
}

}  // namespace graphlift::python
