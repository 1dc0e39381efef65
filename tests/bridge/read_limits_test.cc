// A small file that asks for much is refused at once, with the limit's name.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/io/bytecode_cursor.h"
#include "mlir_bridge/io/bytecode_outline.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

std::string Repeat(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string InGraph(std::string_view nodes) {
  return absl::StrCat(
      "tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {\n", nodes,
      "\n}\n");
}

std::string WithValue(std::string_view value) {
  return InGraph(absl::StrCat(R"(%n = NoOp name("n") {v = )", value, "}"));
}

absl::StatusOr<std::string> Reprint(std::string file) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(std::move(file), &context, "m.mlir");
  if (!module.ok()) return module.status();
  return SerializeIr(**module);
}

TEST(TextLimits, LongNumbers) {
  const std::string digits = Repeat("7", 100'000);
  for (const std::string& value :
       {digits, "-" + digits, "0." + digits + " : f32", "1.0e-" + digits,
        "0x" + Repeat("f", 100'000),
        "dense<[1, " + digits + "]> : tensor<2xi32>",
        "array<i64: " + digits + ">", "tensor<?x" + digits + "xf32>",
        "#tf_type.shape<" + digits + ">", "!tf_type.dtype<" + digits + ">"}) {
    EXPECT_THAT(Reprint(WithValue(value)),
                FailsWith("node 'n': a number is longer than the limit of 512"))
        << value.substr(0, 20);
  }
  EXPECT_TRUE(Reprint(WithValue("0." + Repeat("7", 500) + " : f32")).ok());
  EXPECT_TRUE(
      Reprint(WithValue("{a" + digits + " = \"" + digits + "\"}")).ok());
}

TEST(TextLimits, LongListsOfDimensions) {
  const std::string ones = Repeat("1x", 100'000);
  for (const char* start : {"tensor<", "tensor<?x", "tensor<2 x"}) {
    EXPECT_THAT(Reprint(WithValue(start + ones + "f32>")),
                FailsWith("a list of dimensions is longer than the limit"));
  }
  EXPECT_TRUE(Reprint(WithValue("#tf_type.shape<" + ones + "1>")).ok());
}

TEST(TextLimits, WideIntegers) {
  for (const char* value :
       {"-1 : i16777215", "array<ui9999: 1>",
        "dense<[1, 2]> : tensor<2xsi9999>", "dense<1> : tensor<i9999>"}) {
    EXPECT_THAT(Reprint(WithValue(value)), FailsWith("wider than the limit"))
        << value;
  }
  EXPECT_TRUE(Reprint(WithValue("{i9998 = 1, i9999 = 2}")).ok());
}

TEST(TextLimits, CountsAndIndicesOfResults) {
  std::string many;
  for (int i = 0; i < 1000; ++i)
    absl::StrAppend(&many, "%a", i, " = A(%b", i, "#60000) : i1\n");
  for (const std::string& text :
       {InGraph("%a = A(%x#2000000000) : i1"),
        InGraph("%a = A(%x // c\n #2000000000) : i1"),
        InGraph("%a:2000000000 = A(%a#1999999999) : i1"), InGraph(many),
        "func.func @main(%x: tensor<i32>) { tf_executor.graph {\n" +
            Repeat("tf_executor._SwitchN %x, %x of 65536 : tensor<i32>\n",
                   1000) +
            "} return }"}) {
    EXPECT_THAT(Reprint(text), FailsWith("indices of results pass the limit"))
        << text.substr(0, 120);
  }
  // The line break keeps the line parser out.
  std::string wide =
      "%w:60000, %c =\nA : () -> (" + Repeat("i1, ", 59999) + "i1)\n";
  for (int i = 0; i < 1000; ++i)
    absl::StrAppend(&wide, "%u", i, " = B(%w#59999) : i1\n");
  EXPECT_TRUE(Reprint(InGraph(wide)).ok());
}

TEST(TextLimits, AliasesThatMultiply) {
  const std::string big = "\"" + Repeat("a", 100'000) + "\"";
  const std::string users = InGraph(Repeat("NoOp {v = #a}\n", 10'000));
  for (const std::string& text :
       {"#a = " + big + "\n" + users, "#a // c\n=\n{k = " + big + "}\n" + users,
        "#a = " + big + "\n#b = [" + Repeat("#a, ", 10'000) + "#a]\n" +
            WithValue("#b"),
        "!f = () -> (" + Repeat("i1,", 30'000) + "i1)\n" +
            InGraph(Repeat("A : !f\n", 1000)),
        InGraph(Repeat("NoOp loc(#a)\n", 10'000)) + "#a = loc(" + big + ")"}) {
    EXPECT_THAT(Reprint(text), FailsWith("stand for more than the limit"))
        << text.substr(0, 20);
  }
  EXPECT_TRUE(
      Reprint("#a = [1]\n\"builtin.module\"() ({\n" + users + "}) : () -> ()")
          .ok());
}

TEST(TextLimits, ManyAffineMapsAreNotOneLongOne) {
  std::string text;
  for (int i = 0; i < 1000; ++i) {
    absl::StrAppend(&text, "#m", i, " = affine_map<(d0) -> (d0 + ", i, ")>\n",
                    "#s", i, " = affine_set<(d0) : (d0 <= ", i, ")>\n");
  }
  EXPECT_TRUE(Reprint(text + InGraph("")).ok());
}

// As another tool writes it, without a seal.
std::string BytecodeOf(mlir::ModuleOp module, int64_t version) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  mlir::BytecodeWriterConfig config;
  config.setDesiredBytecodeVersion(version);
  EXPECT_TRUE(mlir::writeBytecodeToFile(module, stream, config).succeeded());
  return bytes;
}

std::string BytecodeWith(
    absl::FunctionRef<mlir::Attribute(mlir::Builder&)> make) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::Builder builder(&context);
  const mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(builder.getUnknownLoc());
  module.get()->setAttr("test.value", make(builder));
  return BytecodeOf(*module, /*version=*/1);
}

// `file` with other data in one of its sections.
std::string WithSection(std::string_view file, uint8_t id,
                        std::string_view data) {
  BytecodeCursor cursor(file);
  std::string out(cursor.Bytes(file.find('\0') + 1));
  while (!cursor.rest().empty()) {
    BytecodeCursor::Section section = cursor.NextSection();
    if (section.id == id) section.data = data;
    AppendBytecodeSection(section, /*alignment=*/1, out);
  }
  return out;
}

TEST(Bytecode, EveryVersionIsRead) {
  const std::string text = InGraph(R"(
      %b, %b.ctl = B(%a#1, %a#0, %a#1) name("b") {s = #tf_type.shape<2x3>} : (i1, i1, i1) -> (tensor<!tf_type.string>)
      %a:2, %a.ctl = A name("a") {w = dense<"0x)" +
                                   Repeat("01020304050607", 256) +
                                   R"("> : tensor<1792xi8>} : () -> (i1, i1)
      %c.ctl = C(%a#1, %a#0) name("c") : i1, i1)") +
                           R"(tfg.func @F(%x: i1, %y: i1) -> (i1) {
      %n.ctl = N(%z, %x) name("n") : i1, i1
      %z, %z.ctl = M(%x, %y) name("z") : (i1, i1) -> (i1)
      return(%x) : i1
      })";
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(text, &context);
  ASSERT_TRUE(module.ok()) << module.status();
  for (int64_t version = 0; version <= mlir::bytecode::kVersion; ++version)
    EXPECT_EQ(Reprint(BytecodeOf(**module, version)), SerializeIr(**module))
        << version;
}

TEST(Bytecode, NoTextIsLeftForMlirsQuadraticReader) {
  const std::string file =
      ImportText(GraphOf("node { name: 'n' op: 'A' attr { key: 's' value { "
                         "shape { dim { size: 7 } } } } }"),
                 {}, IrFormat::kBytecode);
  const absl::StatusOr<BytecodeOutline> outline = OutlineBytecode(file);
  ASSERT_TRUE(outline.ok());
  EXPECT_THAT(outline->texts, testing::Contains("#tf_type.shape<7>"));
  EXPECT_THAT(outline->bytes,
              testing::Not(testing::HasSubstr("tf_type.shape")));
}

TEST(BytecodeLimits, SharedAndNestedValues) {
  const auto nested = [](int levels, int width) {
    return BytecodeWith([&](mlir::Builder& builder) {
      mlir::Attribute value = builder.getUnitAttr();
      for (int i = 0; i < levels; ++i)
        value = builder.getArrayAttr(
            llvm::SmallVector<mlir::Attribute>(width, value));
      return value;
    });
  };
  EXPECT_TRUE(Reprint(nested(400, 1)).ok());
  EXPECT_THAT(Reprint(nested(1200, 1)),
              FailsWith("deeper than the limit of 1000"));
  EXPECT_THAT(Reprint(nested(80, 2)),
              FailsWith("stand for more than the limit"));
}

TEST(BytecodeLimits, WideIntegersAndLongNumbers) {
  EXPECT_THAT(Reprint(BytecodeWith([](mlir::Builder& builder) {
                return builder.getIntegerAttr(builder.getIntegerType(1 << 20),
                                              1);
              })),
              FailsWith("wider than the limit"));
  EXPECT_THAT(Reprint(BytecodeWith([](mlir::Builder& builder) {
                return mlir::OpaqueAttr::get(builder.getStringAttr("builtin"),
                                             Repeat("7", 100'000),
                                             builder.getNoneType());
              })),
              FailsWith("a number is longer than the limit"));
}

TEST(BytecodeLimits, CountsThatTheFileCannotBack) {
  namespace bytecode = mlir::bytecode;
  const std::string file = BytecodeWith(
      [](mlir::Builder& builder) { return builder.getUnitAttr(); });
  std::string huge;
  AppendBytecodeNumber(2'000'000'000, huge);
  for (const uint8_t id :
       {bytecode::Section::kString, bytecode::Section::kDialect,
        bytecode::Section::kAttrTypeOffset, bytecode::Section::kIR})
    EXPECT_THAT(Reprint(WithSection(file, id, huge)),
                FailsWith("a count or a size"));
  // One op, its name, what it has and its location; then its results, its
  // operands, or the values of its one region of one block.
  for (const char* op :
       {"\x05\x01\x02\x01", "\x05\x01\x04\x01", "\x05\x01\x10\x01\x05\x03"}) {
    EXPECT_THAT(
        Reprint(WithSection(file, bytecode::Section::kIR, op + huge + "\x01")),
        FailsWith("a count or a size"));
  }
  EXPECT_THAT(
      Reprint(WithSection(file, bytecode::Section::kIR,
                          Repeat("\x05\x01\x10\x01\x05\x03\x01", 50'000))),
      FailsWith("deeper than the limit of 500"));
}

}  // namespace
}  // namespace graphlift
