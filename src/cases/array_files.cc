#include "cases/array_files.h"

#include <zip.h>

#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/list.h"
#include "support/status.h"
#include "value/index.h"

namespace misfold {
namespace {

constexpr absl::string_view kNpyMagic = "\x93NUMPY";
constexpr absl::string_view kZipMagic = "PK";

// np.savez numbers the arrays that were given without a name. Other tools sort
// them as text, with arr_10 before arr_2.
std::vector<NamedArray> InNumericOrder(std::vector<NamedArray> arrays) {
  constexpr uint64_t kNamed = std::numeric_limits<uint64_t>::max();
  const auto number_of = [&](const NamedArray& array) {
    absl::string_view name = array.name;
    uint64_t number = 0;
    return absl::ConsumePrefix(&name, "arr_") && absl::SimpleAtoi(name, &number)
               ? number
               : kNamed;
  };
  absl::c_stable_sort(arrays, [&](const NamedArray& a, const NamedArray& b) {
    return number_of(a) < number_of(b);
  });
  for (NamedArray& array : arrays) {
    if (number_of(array) != kNamed) array.name.clear();
  }
  return arrays;
}

// What follows a key of the header's dictionary, between these marks.
absl::string_view HeaderValue(absl::string_view header, absl::string_view key,
                              char open, char close) {
  const size_t found = header.find(key);
  const size_t start = found == absl::string_view::npos
                           ? found
                           : header.find(open, found + key.size());
  return start == absl::string_view::npos
             ? ""
             : header.substr(start + 1,
                             header.find(close, start + 1) - start - 1);
}

absl::StatusOr<DType> NumPyType(absl::string_view descr) {
  for (DType type : kElementTypes) {
    const char* kind = type == DType::kPred ? "b"
                       : IsFloat(type)      ? "f"
                       : IsSigned(type)     ? "i"
                                            : "u";
    if (type != DType::kBF16 && !descr.empty() &&
        descr.substr(1) == absl::StrCat(kind, ByteWidth(type)))
      return type;
  }
  return Invalid("misfold has no NumPy type '", descr, "'");
}

absl::StatusOr<std::vector<NamedArray>> ReadNpz(const std::string& bytes) {
  MISFOLD_REQUIRE(!bytes.empty(), "the file is empty");
  zip_source_t* source =
      zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (archive == nullptr) zip_source_free(source);
  MISFOLD_REQUIRE(archive != nullptr,
                  "this is no .npz archive, or only a part of one");
  std::vector<NamedArray> arrays;
  uint64_t total = 0;
  for (zip_stat_t entry;
       zip_stat_index(archive.get(), arrays.size(), 0, &entry) == 0;) {
    MISFOLD_LIMIT(entry.size <= kMaxFileBytes - total,
                  "unpacked, it is beyond the limit of ", kMaxFileBytes,
                  " bytes");
    total += entry.size;
    std::string content(entry.size, '\0');
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
    // Reading on to the end makes libzip compare the checksum.
    MISFOLD_REQUIRE(file != nullptr &&
                        zip_fread(file.get(), content.data(), entry.size + 1) ==
                            std::ssize(content) &&
                        zip_fread(file.get(), content.data(), 1) == 0,
                    entry.name, " is damaged");
    const absl::StatusOr<Tensor> value = ParseNpy(content);
    MISFOLD_RETURN_IF_ERROR(At(entry.name, value.status()));
    arrays.push_back(
        {std::string(absl::StripSuffix(entry.name, ".npy")), *value});
  }
  return InNumericOrder(std::move(arrays));
}

absl::StatusOr<std::vector<NamedArray>> ParseArrays(const Path& path,
                                                    const std::string& bytes) {
  if (Extension(path) == ".npz" || absl::StartsWith(bytes, kZipMagic))
    return ReadNpz(bytes);
  NamedArray array;
  const Dialect* owner = nullptr;
  for (const Dialect* dialect : Dialects()) {
    if (dialect->read_array != nullptr &&
        dialect->array_extension == Extension(path))
      owner = dialect;
  }
  MISFOLD_ASSIGN_OR_RETURN(
      array.value, owner != nullptr ? owner->read_array(bytes, array.name)
                                    : ParseNpy(bytes));
  return std::vector<NamedArray>{array};
}

absl::StatusOr<std::vector<NamedArray>> ReadArrayFolder(const Path& folder) {
  std::vector<Path> files;
  for (Path next;
       Exists(next = folder / absl::StrCat("input_", files.size(), ".pb"));)
    files.push_back(next);
  if (files.empty())
    absl::c_copy_if(ListFolder(folder), std::back_inserter(files),
                    [](const Path& path) { return Extension(path) == ".npy"; });
  std::vector<NamedArray> arrays;
  for (const Path& file : files) {
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<NamedArray> one,
                             ReadArrays(file));
    MISFOLD_REQUIRE(one.size() == 1, file.string(), " is no array");
    arrays.push_back(
        {Extension(file) == ".npy" ? file.stem().string() : one[0].name,
         one[0].value});
  }
  return InNumericOrder(std::move(arrays));
}

}  // namespace

absl::StatusOr<Tensor> ParseNpy(absl::string_view bytes) {
  constexpr size_t kVersionBytes = 2;
  MISFOLD_REQUIRE(absl::ConsumePrefix(&bytes, kNpyMagic) &&
                      bytes.size() >= kVersionBytes + 4,
                  "this is no .npy file");
  const size_t length_bytes = bytes[0] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + kVersionBytes, length_bytes);
  bytes.remove_prefix(kVersionBytes + length_bytes);
  MISFOLD_REQUIRE(length <= bytes.size(), "the file ends within its header");
  const absl::string_view header = bytes.substr(0, length);
  const absl::string_view descr = HeaderValue(header, "'descr':", '\'', '\'');
  Shape shape;
  MISFOLD_ASSIGN_OR_RETURN(shape.type, NumPyType(descr));
  for (absl::string_view size :
       absl::StrSplit(HeaderValue(header, "'shape':", '(', ')'), ',',
                      absl::SkipWhitespace()))
    MISFOLD_REQUIRE(absl::SimpleAtoi(size, &shape.dims.emplace_back()),
                    "its shape is malformed");
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  std::string data(bytes.substr(length));
  const int width = ByteWidth(shape.type);
  for (auto element = data.begin();
       descr[0] == '>' && data.end() - element >= width; element += width)
    std::reverse(element, element + width);
  if (!absl::StrContains(header, "'fortran_order': True"))
    return Tensor::FromBytes(shape, data);
  Ints order = Sequence(shape.rank());
  absl::c_reverse(order);
  MISFOLD_ASSIGN_OR_RETURN(
      const Tensor stored,
      Tensor::FromBytes(Shape(shape.type, Take(shape.dims, order)), data));
  return Transposed(stored, order);
}

bool IsArrayFile(const Path& path) {
  return IsFolder(path) || Extension(path) == ".npy" ||
         Extension(path) == ".npz" || Extension(path) == ".pb";
}

absl::StatusOr<std::vector<NamedArray>> ReadArrays(const Path& path) {
  if (IsFolder(path)) return ReadArrayFolder(path);
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ArraysOfFile(path, bytes);
}

bool StartsAsArrays(absl::string_view bytes) {
  return absl::StartsWith(bytes, kNpyMagic) ||
         absl::StartsWith(bytes, kZipMagic);
}

absl::StatusOr<std::vector<NamedArray>> ArraysOfFile(const Path& path,
                                                     const std::string& bytes) {
  absl::StatusOr<std::vector<NamedArray>> arrays = ParseArrays(path, bytes);
  MISFOLD_RETURN_IF_ERROR(At(NameOf(path), arrays.status()));
  return arrays;
}

}  // namespace misfold
