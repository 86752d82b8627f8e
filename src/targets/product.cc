#include "targets/product.h"

#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "support/files.h"
#include "support/json.h"
#include "support/status.h"

namespace misfold {
namespace {

using Words = std::vector<std::string>;
using WordsByName = std::map<std::string, std::string>;
using Fact = std::variant<std::string*, Words*, WordsByName*, const Json**>;

// Fails on a key that is not among `facts`, since it is probably misspelled.
absl::Status ReadFacts(const Json& object, absl::string_view file,
                       const std::map<std::string, Fact>& facts) {
  for (const Json& member : object.items) {
    const auto fact = facts.find(member.key);
    MISFOLD_REQUIRE(fact != facts.end(), file, " has the unknown key '",
                    member.key, "'");
    if (auto* const* text = std::get_if<std::string*>(&fact->second)) {
      **text = member.text;
    } else if (auto* const* words = std::get_if<Words*>(&fact->second)) {
      for (const Json& item : member.items) (*words)->push_back(item.text);
    } else if (auto* const* map = std::get_if<WordsByName*>(&fact->second)) {
      for (const Json& item : member.items) (**map)[item.key] = item.text;
    } else {
      *std::get<const Json**>(fact->second) = &member;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ProductInfo> ReadProduct(const EmbeddedFile& facts,
                                        absl::Span<const EmbeddedFile> files) {
  const Path folder = Path(std::string(facts.path)).parent_path();
  const Source source(facts.path, facts.text);
  MISFOLD_ASSIGN_OR_RETURN(const Json root, ParseJson(source));
  ProductInfo product = {.name = folder.filename()};
  Words shares;
  std::string only_for_scripts;
  const Json* scripts = nullptr;
  MISFOLD_RETURN_IF_ERROR(ReadFacts(root, facts.path,
                                    {{"title", &product.title},
                                     {"summary", &product.summary},
                                     {"version_note", &product.version_note},
                                     {"tested_version", &only_for_scripts},
                                     {"advice", &product.advice},
                                     {"shares", &shares},
                                     {"packages", &product.packages},
                                     {"own_copy", &product.own_copy},
                                     {"settings", &product.settings},
                                     {"environment", &product.environment},
                                     {"heap", &product.heap},
                                     {"loads", &product.loads},
                                     {"scripts", &scripts},
                                     {"allowances", &product.allowances},
                                     {"stands_in_for", &product.stands_in_for},
                                     {"caveats", &product.caveats}}));
  for (size_t i = 0; scripts != nullptr && i < scripts->items.size(); ++i) {
    ScriptKind& kind =
        product.scripts.emplace_back(ScriptKind{.runner = product.name});
    MISFOLD_RETURN_IF_ERROR(ReadFacts(scripts->items[i], facts.path,
                                      {{"format", &kind.format},
                                       {"runner", &kind.runner},
                                       {"language", &kind.language},
                                       {"file", &kind.file},
                                       {"command", &kind.command}}));
  }
  // Its own file takes the place of a shared one of the same name.
  product.files = FilesAt(folder.string(), files);
  product.files.erase("product.json");
  for (const std::string& path : shares) {
    auto shared = FilesAt(path, files);
    MISFOLD_REQUIRE(!shared.empty(), facts.path, " shares '", path,
                    "', which has no files");
    product.files.merge(shared);
  }
  return product;
}

}  // namespace

std::map<std::string, absl::string_view> FilesAt(
    absl::string_view path, absl::Span<const EmbeddedFile> files) {
  std::map<std::string, absl::string_view> found;
  for (const EmbeddedFile& file : files) {
    const size_t slash = file.path.rfind('/');
    if (file.path == path || file.path.substr(0, slash) == path)
      found.emplace(file.path.substr(slash + 1), file.text);
  }
  return found;
}

absl::StatusOr<std::vector<ProductInfo>> ReadProducts(
    absl::Span<const EmbeddedFile> files) {
  std::vector<ProductInfo> products;
  for (const EmbeddedFile& file : files) {
    if (!absl::EndsWith(file.path, "/product.json")) continue;
    MISFOLD_ASSIGN_OR_RETURN(products.emplace_back(), ReadProduct(file, files));
  }
  absl::c_sort(products, [](const ProductInfo& a, const ProductInfo& b) {
    return a.name < b.name;
  });
  return products;
}

absl::Span<const ProductInfo> Products() {
  // A test checks that they can be read, and says why not.
  static const auto* const kProducts = new std::vector<ProductInfo>(
      ReadProducts(EmbeddedFiles()).value_or(std::vector<ProductInfo>()));
  return *kProducts;
}

const ProductInfo* FindProduct(absl::string_view name) {
  const absl::Span<const ProductInfo> products = Products();
  const auto* found = absl::c_find_if(
      products,
      [&](const ProductInfo& product) { return product.name == name; });
  return found == products.end() ? nullptr : found;
}

}  // namespace misfold
