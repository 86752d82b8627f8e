#include "dialects/hlo/values.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "support/status.h"
#include "value/limits.h"
#include "value/text.h"

namespace misfold {
namespace {

void ReadLayout(Scanner& scanner, Layout& layout) {
  // After a signature, a brace may also open the computation.
  const char first = scanner.Adjacent(1);
  if (scanner.Adjacent() != '{' ||
      !(absl::ascii_isdigit(first) || first == ':' || first == '}'))
    return;
  const size_t start = scanner.Position();
  scanner.Expect('{');
  layout.minor_to_major.emplace();
  while (absl::ascii_isdigit(scanner.Peek())) {
    layout.minor_to_major->push_back(scanner.Integer());
    scanner.Accept(',');
  }
  layout.is_default &=
      absl::c_is_sorted(*layout.minor_to_major, std::greater<>());
  if (scanner.Accept('}')) return;
  layout.is_default = false;
  layout.tiled = scanner.Accept(":T");
  scanner.Rewind(start);
  scanner.SkipValue();
}

Shape ReadNestedShape(Scanner& scanner, Layout& layout, int depth) {
  const size_t start = scanner.Position();
  if (scanner.Accept('(')) {
    if (depth >= kMaxNesting)
      scanner.FailAt(
          start, BeyondLimit("tuples nest beyond the limit of ", kMaxNesting));
    std::vector<Shape> parts;
    scanner.ItemsUntil(')', [&] {
      parts.push_back(ReadNestedShape(scanner, layout, depth + 1));
    });
    return Shape::Tuple(std::move(parts));
  }
  const absl::string_view name = scanner.Word();
  const std::optional<DType> type = TypeNamed(name);
  if (!type && scanner.Adjacent() == '[' && !name.empty()) {
    scanner.FailAt(start,
                   Unsupported("misfold has no element type '", name, "'"));
  } else if (!type) {
    scanner.Rewind(start);
    scanner.FailExpecting("a shape, such as f32[2,3]");
  }
  Shape shape(type.value_or(DType::kS32));
  scanner.Expect('[');
  scanner.ItemsUntil(']', [&] {
    if (scanner.Peek() == '<' || scanner.Peek() == '?')
      scanner.FailAt(scanner.Position(),
                     Unsupported("misfold has no dynamic dimensions"));
    shape.dims.push_back(scanner.Integer());
  });
  scanner.FailAt(start, CheckShape(shape));
  ReadLayout(scanner, layout);
  return scanner.ok() ? shape : Shape();
}

void ReadElements(Scanner& scanner, const Shape& shape, int axis,
                  std::vector<Element>& elements) {
  const size_t start = scanner.Position();
  if (axis == shape.rank()) {
    const absl::StatusOr<Element> element =
        ParseElement(shape.type, scanner.Value());
    scanner.FailAt(start, element.status());
    if (element.ok()) elements.push_back(*element);
    return;
  }
  scanner.Expect('{');
  if (scanner.Accept("...")) {
    scanner.FailAt(start,
                   Invalid("the dump left this constant out; dump again with "
                           "XLA_FLAGS=--xla_dump_large_constants=true, or "
                           "print with print_large_constants"));
  }
  int64_t count = 0;
  scanner.ItemsUntil('}', [&] {
    ReadElements(scanner, shape, axis + 1, elements);
    ++count;
  });
  if (count != shape.dims[axis] &&
      !(count == 0 && shape.element_count() == 0)) {
    scanner.FailAt(start, Invalid("this list has ", count,
                                  " entries, but dimension ", axis, " of ",
                                  shape.ToString(), " has ", shape.dims[axis]));
  }
}

std::string LiteralElementText(DType type, const Element& x) {
  // XLA reads -0 as an integer, which has no sign.
  if (IsFloat(type) && std::signbit(x.real()) && !(x.real() < 0))
    return x.real() == 0 ? "-0.0" : "-nan";
  return ElementText(type, x);
}

}  // namespace

bool AtShape(Scanner& scanner) {
  const size_t start = scanner.Position();
  const bool found = scanner.Peek() == '(' ||
                     (!scanner.Word().empty() && scanner.Adjacent() == '[');
  scanner.Rewind(start);
  return found;
}

Shape ReadShape(Scanner& scanner, Layout* layout) {
  Layout ignored;
  return ReadNestedShape(scanner, layout != nullptr ? *layout : ignored, 0);
}

Tensor ReadLiteral(Scanner& scanner, const Shape& shape) {
  if (shape.is_tuple()) {
    std::vector<Tensor> parts;
    scanner.Expect('(');
    for (const Shape& part : shape.parts) {
      if (!parts.empty()) scanner.Expect(',');
      if (!part.is_tuple() && AtShape(scanner)) ReadShape(scanner);
      parts.push_back(ReadLiteral(scanner, part));
    }
    scanner.Expect(')');
    return Tensor::Tuple(std::move(parts));
  }
  // Collected first, so that a short text cannot claim much memory.
  std::vector<Element> elements;
  ReadElements(scanner, shape, 0, elements);
  if (!scanner.ok()) return {};
  Tensor literal(shape);
  std::copy(elements.begin(), elements.end(),
            literal.mutable_elements().begin());
  return literal;
}

void AppendLiteral(const Tensor& literal, std::string& text) {
  if (!literal.shape().is_tuple()) {
    text += TensorText(literal, {'{', '}', LiteralElementText});
    return;
  }
  text += '(';
  for (const Tensor& part : literal.parts()) {
    if (&part != literal.parts().data()) text += ", ";
    AppendLiteral(part, text);
  }
  text += ')';
}

absl::StatusOr<Shape> ParseShape(absl::string_view text) {
  const Source source("shape", text);
  Scanner scanner(source);
  Shape shape = ReadShape(scanner);
  if (!scanner.AtEnd()) scanner.FailExpecting("the end");
  MISFOLD_RETURN_IF_ERROR(scanner.error());
  return shape;
}

}  // namespace misfold
