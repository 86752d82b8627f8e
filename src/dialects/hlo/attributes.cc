#include "dialects/hlo/attributes.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "dialects/hlo/shardings.h"
#include "ops/common.h"
#include "value/text.h"

namespace misfold {
namespace {

// The keys within window={...}; pad stands for two fields.
constexpr std::array<std::pair<absl::string_view, WindowField>, 6> kWindowKeys =
    {{{"size", kWindowSize},
      {"stride", kWindowStride},
      {"pad", kWindowLow},
      {"lhs_dilate", kBaseDilation},
      {"rhs_dilate", kWindowDilation},
      {"rhs_reversal", kWindowReversal}}};

// The letters of the two named axes of input, kernel and output.
constexpr std::array<absl::string_view, 3> kAxisLetters = {"bf", "oi", "bf"};
constexpr std::array<absl::string_view, 3> kLabelSeparators = {"_", "->", ""};

int64_t ReadReal(Scanner& scanner) {
  const size_t start = scanner.Position();
  const absl::StatusOr<Element> value =
      ParseElement(DType::kF64, scanner.Value());
  scanner.FailAt(start, value.status());
  return value.ok() ? value->bits : 0;
}

std::string RealText(int64_t bits) {
  return ElementText(DType::kF64, Element::Real(DecodeReal(bits)));
}

int64_t ReadChoice(Scanner& scanner, const Field& field) {
  for (const auto& [word, choice] : field.synonyms) {
    if (scanner.AcceptWord(word)) return choice;
  }
  const size_t start = scanner.Position();
  const auto found = absl::c_find(field.choices, scanner.Name("a word"));
  if (found != field.choices.end()) return found - field.choices.begin();
  scanner.Rewind(start);
  scanner.FailExpecting(
      absl::StrCat("one of: ", absl::StrJoin(field.choices, " ")));
  return 0;
}

// Reads 1_2x3_4 into consecutive lists; entries after the first `required` may
// be left out, and are then 0.
void ReadGroups(Scanner& scanner, absl::Span<Ints> lists, size_t required) {
  for (Ints& list : lists) list.clear();
  do {
    for (size_t k = 0; k < lists.size(); ++k) {
      if (k > 0 && k < required) scanner.Expect('_');
      lists[k].push_back(
          k < required || (scanner.Adjacent() == '_' && scanner.Accept('_'))
              ? scanner.Integer()
              : 0);
    }
  } while (scanner.Adjacent() == 'x' && scanner.Accept('x'));
}

void AppendGroups(absl::Span<const Ints> lists, std::string& text) {
  for (size_t d = 0; d < lists[0].size(); ++d) {
    if (d > 0) text += 'x';
    for (size_t k = 0; k < lists.size(); ++k)
      absl::StrAppend(&text, k > 0 ? "_" : "", lists[k][d]);
  }
}

void ReadSlice(Scanner& scanner, absl::Span<Ints> lists) {
  scanner.Expect('{');
  scanner.ItemsUntil('}', [&] {
    scanner.Expect('[');
    lists[0].push_back(scanner.Integer());
    scanner.Expect(':');
    lists[1].push_back(scanner.Integer());
    lists[2].push_back(scanner.Accept(':') ? scanner.Integer() : 1);
    scanner.Expect(']');
  });
}

void AppendSlice(absl::Span<const Ints> lists, std::string& text) {
  text += '{';
  for (size_t d = 0; d < lists[0].size(); ++d) {
    absl::StrAppend(&text, d > 0 ? ", [" : "[", lists[0][d], ":", lists[1][d]);
    if (lists[2][d] != 1) absl::StrAppend(&text, ":", lists[2][d]);
    text += ']';
  }
  text += '}';
}

void ReadWindow(Scanner& scanner, Node& node) {
  scanner.Expect('{');
  while (scanner.ok() && !scanner.Accept('}')) {
    const auto* key = absl::c_find_if(kWindowKeys, [&](const auto& entry) {
      return scanner.AcceptWord(entry.first);
    });
    if (key == kWindowKeys.end())
      return scanner.FailExpecting(
          "size, stride, pad, lhs_dilate, rhs_dilate, rhs_reversal or '}'");
    scanner.Expect('=');
    const size_t count = key->second == kWindowLow ? 2 : 1;
    ReadGroups(scanner,
               absl::MakeSpan(node.attributes).subspan(key->second, count),
               count);
  }
  for (int f = kWindowStride; f < kWindowFieldCount; ++f) {
    if (node.attributes[f].empty())
      node.attributes[f].assign(node.attributes[kWindowSize].size(),
                                node.op->fields[f].neutral);
  }
}

void AppendWindow(const Node& node, std::string& text) {
  const auto is_neutral = [&](int f) {
    return AllAre(node.attributes[f], node.op->fields[f].neutral);
  };
  text += '{';
  for (const auto& [key, field] : kWindowKeys) {
    const int count = field == kWindowLow ? 2 : 1;
    if (field != kWindowSize && is_neutral(field) &&
        is_neutral(field + count - 1))
      continue;
    absl::StrAppend(&text, field == kWindowSize ? "" : " ", key, "=");
    AppendGroups(absl::MakeConstSpan(node.attributes).subspan(field, count),
                 text);
  }
  text += '}';
}

void ReadDimLabels(Scanner& scanner, absl::Span<Ints> lists) {
  const size_t start = scanner.Position();
  for (size_t k = 0; k < kAxisLetters.size(); ++k) {
    std::string labels;
    while (absl::ascii_isalnum(scanner.Adjacent())) {
      labels += scanner.Adjacent();
      scanner.Accept(labels.back());
    }
    const std::string order =
        absl::StrCat(kAxisLetters[k], "0123456789")
            .substr(0, std::max<size_t>(labels.size(), 2));
    if (!absl::c_is_permutation(labels, order) ||
        !scanner.Accept(kLabelSeparators[k])) {
      return scanner.FailAt(
          start, Invalid("dim_labels must look like b01f_01io->b01f"));
    }
    for (char label : order)
      lists[k].push_back(static_cast<int64_t>(labels.find(label)));
  }
}

void AppendDimLabels(absl::Span<const Ints> lists, std::string& text) {
  for (size_t k = 0; k < kAxisLetters.size(); ++k) {
    std::string labels(lists[k].size(), ' ');
    for (size_t i = 0; i < labels.size(); ++i)
      labels[lists[k][i]] =
          i < 2 ? kAxisLetters[k][i] : static_cast<char>('0' + i - 2);
    absl::StrAppend(&text, labels, kLabelSeparators[k]);
  }
}

}  // namespace

void ReadAttribute(Scanner& scanner, const Spelling& spelling, Node& node) {
  const absl::Span<Ints> lists =
      absl::MakeSpan(node.attributes).subspan(spelling.field);
  switch (spelling.syntax) {
    case Syntax::kInt:
      lists[0] = {scanner.Integer()};
      break;
    case Syntax::kInts:
      lists[0] = scanner.IntegerList('{', '}');
      break;
    case Syntax::kChoice:
      lists[0] = {ReadChoice(scanner, node.op->fields[spelling.field])};
      break;
    case Syntax::kReal:
      lists[0] = {ReadReal(scanner)};
      break;
    case Syntax::kReals:
      scanner.Expect('{');
      scanner.ItemsUntil('}', [&] { lists[0].push_back(ReadReal(scanner)); });
      break;
    case Syntax::kPadding:
      ReadGroups(scanner, lists.first(3), 2);
      break;
    case Syntax::kSlice:
      ReadSlice(scanner, lists);
      break;
    case Syntax::kWindow:
      ReadWindow(scanner, node);
      break;
    case Syntax::kDimLabels:
      ReadDimLabels(scanner, lists);
      break;
    case Syntax::kGroups:
      ReadDeviceGroups(scanner, lists[0], lists[1]);
      break;
    case Syntax::kShardings:
      if (const auto shardings = ReadShardings(scanner)) {
        lists[0] = EncodeShardings(*shardings);
      } else {
        scanner.FailExpecting("a list of shardings");
      }
      break;
    case Syntax::kBody:
    case Syntax::kBodies:
      break;
  }
}

void AppendAttribute(const Spelling& spelling, const Node& node,
                     std::string& text) {
  const absl::Span<const Ints> lists =
      absl::MakeConstSpan(node.attributes).subspan(spelling.field);
  switch (spelling.syntax) {
    case Syntax::kInt:
      absl::StrAppend(&text, lists[0][0]);
      break;
    case Syntax::kInts:
      absl::StrAppend(&text, "{", absl::StrJoin(lists[0], ","), "}");
      break;
    case Syntax::kChoice:
      absl::StrAppend(&text,
                      node.op->fields[spelling.field].choices[lists[0][0]]);
      break;
    case Syntax::kReal:
      text += RealText(lists[0][0]);
      break;
    case Syntax::kReals:
      absl::StrAppend(&text, "{",
                      absl::StrJoin(lists[0], ",",
                                    [](std::string* out, int64_t bits) {
                                      *out += RealText(bits);
                                    }),
                      "}");
      break;
    case Syntax::kPadding:
      AppendGroups(lists.first(AllAre(lists[2], 0) ? 2 : 3), text);
      break;
    case Syntax::kSlice:
      AppendSlice(lists, text);
      break;
    case Syntax::kWindow:
      AppendWindow(node, text);
      break;
    case Syntax::kDimLabels:
      AppendDimLabels(lists, text);
      break;
    case Syntax::kGroups:
      text += DeviceGroupsText(lists[0], lists[1]);
      break;
    case Syntax::kShardings:
      text += ShardingsText(DecodeShardings(lists[0]));
      break;
    case Syntax::kBody:
    case Syntax::kBodies:
      break;
  }
}

}  // namespace misfold
