#include "value/contraction.h"

#include "absl/algorithm/container.h"
#include "absl/container/fixed_array.h"
#include "value/arithmetic.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

// Most contractions of a campaign fit on the stack.
template <typename T>
using Buffer = absl::FixedArray<T, 128>;

// An operand in either form of a tensor.
class Factor {
 public:
  Factor(MatrixIn matrix, int64_t count) : count_(count) {
    if (matrix.tensor.is_packed()) {
      packed_ = &matrix.tensor;
      start_ = matrix.start;
    } else {
      elements_ = matrix.tensor.elements().data() + matrix.start;
    }
  }

  int64_t count() const { return count_; }
  // Null if it is packed.
  const Element* elements() const { return elements_; }
  Element At(int64_t i) const {
    return packed_ != nullptr ? packed_->At(start_ + i) : elements_[i];
  }

  // Calls visit(i, element) for each element.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    if (packed_ == nullptr || !IsFloat(packed_->type())) {
      for (int64_t i = 0; i < count_; ++i) visit(i, At(i));
      return;
    }
    constexpr int64_t kBlock = 512;
    std::array<double, kBlock> numbers;
    for (int64_t first = 0; first < count_; first += kBlock) {
      const int64_t count = std::min(kBlock, count_ - first);
      LoadDoubles(*packed_, start_ + first, count, numbers.data());
      for (int64_t i = 0; i < count; ++i)
        visit(first + i, Element::Real(numbers[i]));
    }
  }

 private:
  const Element* elements_ = nullptr;
  const Tensor* packed_ = nullptr;
  int64_t start_ = 0;
  int64_t count_;
};

// Contracts one number taken from each element.
template <typename T, typename Left, typename Right>
void ContractPlanes(ContractionSize size, const Factor& lhs, Left left,
                    const Factor& rhs, Right right, T* result) {
  Buffer<T> lhs_plane(lhs.count());
  Buffer<T> rhs_plane(rhs.count());
  lhs.ForEach([&](int64_t i, const Element& x) {
    lhs_plane[i] = static_cast<T>(left(x));
  });
  rhs.ForEach([&](int64_t i, const Element& x) {
    rhs_plane[i] = static_cast<T>(right(x));
  });
  MultiplyMatrices(size, lhs_plane.data(), rhs_plane.data(), result);
}

// The properties of one row of an operand that every sum over that row
// inherits.
struct RowSummary {
  uint8_t marks = 0;
  bool finite = true;
  int grain = kCoarsestGrain;
  int terms = 1;
  int growth = 0;
  int shrink = 0;
};

using RowSummaries = absl::InlinedVector<RowSummary, 16>;

RowSummaries SummarizeRows(DType type, const Factor& factor, int64_t depth) {
  RowSummaries summaries(factor.count() / depth);
  RowSummary* row = summaries.data();
  int64_t row_end = depth;
  factor.ForEach([&](int64_t i, const Element& x) {
    if (i == row_end) {
      ++row;
      row_end += depth;
    }
    row->marks |= x.marks;
    if (!IsFloat(type)) return;
    row->finite = row->finite && std::isfinite(x.real());
    row->grain = std::min<int>(row->grain, x.grain);
    row->terms = std::max<int>(row->terms, x.terms);
    row->growth = std::max<int>(row->growth, x.growth);
    row->shrink = std::max<int>(row->shrink, x.shrink);
  });
  return summaries;
}

constexpr auto kValueOf = [](const Element& x) { return x.real(); };

class Contraction {
 public:
  Contraction(DType type, ContractionSize size, const Factor& lhs,
              const Factor& rhs)
      : type_(type),
        size_(size),
        count_(size.rows * size.columns),
        lhs_(lhs),
        rhs_(rhs),
        rows_(SummarizeRows(type, lhs, size.depth)),
        columns_(SummarizeRows(type, rhs, size.depth)) {}

  void WriteIntegers(Element* result) const {
    if (IsSmall()) {
      for (int64_t i = 0; i < count_; ++i) result[i] = SmallIntegerSum(i);
      return;
    }
    const auto number = [this](const Element& x) { return x.number(type_); };
    const auto magnitude = [&](const Element& x) {
      return std::abs(number(x));
    };
    Buffer<double> sums(count_);
    Buffer<double> magnitudes(count_);
    ContractPlanes(size_, lhs_, number, rhs_, number, sums.data());
    ContractPlanes(size_, lhs_, magnitude, rhs_, magnitude, magnitudes.data());
    // Up to here a double is exact, and no signed sum wraps.
    const double limit =
        IsSigned(type_)
            ? std::min(static_cast<double>(MaxInteger(type_)), 0x1p53)
            : 0x1p53;
    for (int64_t i = 0; i < count_; ++i) {
      const uint8_t marks = row(i).marks | column(i).marks;
      result[i] =
          magnitudes[i] >= limit || (marks & kInexact) != 0
              ? TermByTerm(i)
              : Element::Integer(WrapTo(type_, static_cast<int64_t>(sums[i])))
                    .With(marks);
    }
  }

  void WriteReals(Element* result) const {
    if (IsSmall()) {
      for (int64_t i = 0; i < count_; ++i) result[i] = SmallRealSum(i);
      return;
    }
    const auto magnitude = [](const Element& x) { return x.magnitude; };
    Buffer<double> sums(count_);
    Buffer<double> magnitudes(count_);
    Buffer<double> radii(count_, 0);
    ContractPlanes(size_, lhs_, kValueOf, rhs_, kValueOf, sums.data());
    ContractPlanes(size_, lhs_, magnitude, rhs_, magnitude, magnitudes.data());
    AddInheritedRadii(radii);
    bool any_rounds = false;
    for (int64_t i = 0; i < count_; ++i) {
      const bool regular = row(i).finite && column(i).finite &&
                           magnitudes[i] <= FormatOf(type_).max;
      result[i] =
          regular ? RealSum(row(i), column(i), sums[i], magnitudes[i], radii[i])
                  : TermByTerm(i);
      any_rounds = any_rounds || !result[i].exact();
    }
    if (type_ == DType::kF32 && any_rounds) PrintSingleSums(result);
  }

 private:
  const RowSummary& row(int64_t i) const { return rows_[i / size_.columns]; }
  const RowSummary& column(int64_t i) const {
    return columns_[i % size_.columns];
  }

  // For these, one pass over the elements is quicker than making planes.
  bool IsSmall() const {
    constexpr int64_t kFewProducts = 4096;
    return count_ * size_.depth <= kFewProducts && lhs_.elements() != nullptr &&
           rhs_.elements() != nullptr;
  }
  const Element* RowElements(int64_t i) const {
    return lhs_.elements() + i / size_.columns * size_.depth;
  }
  const Element* ColumnElements(int64_t i) const {
    return rhs_.elements() + i % size_.columns * size_.depth;
  }

  Element SmallIntegerSum(int64_t i) const {
    uint8_t marks = row(i).marks | column(i).marks;
    if ((marks & kInexact) != 0) return TermByTerm(i);
    const Element* a = RowElements(i);
    const Element* b = ColumnElements(i);
    WideInt sum = 0;
    for (int64_t k = 0; k < size_.depth; ++k) {
      const WideInt product = WideInt{a[k].bits} * b[k].bits;
      const WideInt whole = sum + WrapTo(type_, product);
      sum = WrapTo(type_, whole);
      if (IsSigned(type_) &&
          (sum != whole || WrapTo(type_, product) != product))
        marks |= kWrapped;
    }
    return Element::Integer(sum).With(marks);
  }

  Element SmallRealSum(int64_t i) const {
    if (!row(i).finite || !column(i).finite) return TermByTerm(i);
    const Element* a = RowElements(i);
    const Element* b = ColumnElements(i);
    double sum = 0;
    double magnitude = 0;
    double radius = 0;
    float single = 0;
    const bool has_radius = HasRadius(row(i)) || HasRadius(column(i));
    for (int64_t k = 0; k < size_.depth; ++k) {
      sum += a[k].real() * b[k].real();
      magnitude += a[k].magnitude * b[k].magnitude;
      single +=
          static_cast<float>(a[k].real()) * static_cast<float>(b[k].real());
      if (has_radius)
        radius +=
            RadiusOf(a[k]) * ReachOf(b[k]) + ReachOf(a[k]) * RadiusOf(b[k]);
    }
    if (!(magnitude <= FormatOf(type_).max)) return TermByTerm(i);
    Element result = RealSum(row(i), column(i), sum, magnitude, radius);
    if (type_ == DType::kF32) PrintAs(single, result);
    return result;
  }

  double RadiusOf(const Element& operand) const {
    const Element x = MaybeFlushed(type_, operand);
    return std::max(x.hi - x.real(), x.real() - x.lo);
  }
  static double ReachOf(const Element& x) { return std::max(-x.lo, x.hi); }
  bool HasRadius(const RowSummary& summary) const {
    return (summary.marks & kInexact) != 0 ||
           summary.shrink >= FormatOf(type_).max_exponent;
  }
  void PrintAs(float rounded, Element& sum) const {
    if (!sum.exact() && Range(type_, sum).Holds(rounded)) sum.set_real(rounded);
  }

  Element TermByTerm(int64_t i) const {
    const int64_t row_start = i / size_.columns * size_.depth;
    const int64_t column_start = i % size_.columns * size_.depth;
    Element sum = Element::Of(type_, 0);
    for (int64_t k = 0; k < size_.depth; ++k)
      sum = Add(
          type_, sum,
          Multiply(type_, lhs_.At(row_start + k), rhs_.At(column_start + k)));
    return sum;
  }

  // The printed value is rounded as an f32 sum would be. The enclosure is
  // around the exact sum.
  void PrintSingleSums(Element* result) const {
    Buffer<float> rounded(count_);
    ContractPlanes(size_, lhs_, kValueOf, rhs_, kValueOf, rounded.data());
    for (int64_t i = 0; i < count_; ++i) PrintAs(rounded[i], result[i]);
  }

  // How far the operands' own enclosures, and flushing their subnormals, can
  // move each sum.
  void AddInheritedRadii(Buffer<double>& radii) const {
    const auto radius = [this](const Element& x) { return RadiusOf(x); };
    const auto has_radius = [this](const RowSummary& x) {
      return HasRadius(x);
    };
    if (absl::c_any_of(rows_, has_radius))
      ContractPlanes(size_, lhs_, radius, rhs_, ReachOf, radii.data());
    if (absl::c_none_of(columns_, has_radius)) return;
    Buffer<double> more(count_);
    ContractPlanes(size_, lhs_, ReachOf, rhs_, radius, more.data());
    for (int64_t i = 0; i < count_; ++i) radii[i] += more[i];
  }

  Element RealSum(const RowSummary& a, const RowSummary& b, double sum,
                  double magnitude, double radius) const {
    const FloatFormat& format = FormatOf(type_);
    const uint8_t marks = a.marks | b.marks;
    const int shrink = a.shrink + b.shrink;
    // Products of doubles can underflow to a magnitude of zero.
    const bool is_zero = magnitude == 0 && shrink < 1022;
    const int grain = is_zero ? kCoarsestGrain : a.grain + b.grain;
    const int64_t roundings = size_.depth + a.terms + b.terms - 1;
    sum += 0.0;  // The sum starts from +0.
    Element result;
    if ((marks & kInexact) == 0 && radius == 0 &&
        FitsSignificand(type_, magnitude, grain)) {
      result = Element::Real(sum).With(marks);
      result.grain = static_cast<int16_t>(grain);
    } else {
      // Each product may underflow, also after the factors were regrouped.
      const double underflow =
          shrink < format.max_exponent
              ? 0
              : std::min(magnitude,
                         std::ldexp(format.min_normal, a.growth + b.growth) *
                             static_cast<double>(size_.depth));
      const double error =
          format.epsilon * magnitude * static_cast<double>(roundings) +
          underflow + (is_zero ? 0 : FlushError(type_, size_.depth));
      result =
          InexactReal(type_, sum, Interval{sum, sum}.Widened(radius + error),
                      marks & kInherited);
    }
    result.magnitude = std::max(result.magnitude, magnitude);
    result.terms = std::min<int64_t>(roundings, kMaxTerms);
    SetScale(type_, a.growth + b.growth, shrink, result);
    return result;
  }

  DType type_;
  ContractionSize size_;
  int64_t count_;
  const Factor& lhs_;
  const Factor& rhs_;
  RowSummaries rows_;
  RowSummaries columns_;
};

void ContractFactors(DType type, ContractionSize size, const Factor& lhs,
                     const Factor& rhs, Element* result) {
  if (size.rows * size.columns * size.depth == 0) {
    std::fill_n(result, size.rows * size.columns, Element::Of(type, 0));
  } else if (IsFloat(type)) {
    Contraction(type, size, lhs, rhs).WriteReals(result);
  } else {
    Contraction(type, size, lhs, rhs).WriteIntegers(result);
  }
}

void LoadNumbers(MatrixIn matrix, int64_t first, int64_t count,
                 double* numbers) {
  LoadDoubles(matrix.tensor, matrix.start + first, count, numbers);
}

void LoadNumbers(MatrixIn matrix, int64_t first, int64_t count,
                 float* numbers) {
  std::array<double, 512> block;
  for (int64_t done = 0; done < count; done += std::ssize(block)) {
    const int64_t part = std::min<int64_t>(block.size(), count - done);
    LoadNumbers(matrix, first + done, part, block.data());
    std::copy_n(block.data(), part, numbers + done);
  }
}

// Goes tile by tile, so that no weight is converted or transposed as a whole.
template <typename T>
void ContractNumbers(ContractionSize size, MatrixIn lhs, MatrixIn rhs,
                     Tensor& result, int64_t start) {
  constexpr int64_t kSide = 256;
  const int64_t depth = size.depth;
  Buffer<T> left(size.rows * depth);
  Buffer<T> right(std::min(kSide, size.columns) * depth);
  Buffer<T> sums(std::min(kSide, size.columns) * size.rows);
  std::array<double, kSide> row;
  LoadNumbers(lhs, 0, std::ssize(left), left.data());
  for (int64_t j = 0; j < size.columns; j += kSide) {
    const int64_t width = std::min(kSide, size.columns - j);
    for (int64_t k = 0; size.is_depth_first && k < depth; ++k)
      LoadNumbers(rhs, k * size.columns + j, width, right.data() + k * width);
    if (!size.is_depth_first)
      LoadNumbers(rhs, j * depth, width * depth, right.data());
    MultiplyMatrices({size.rows, width, depth, size.is_depth_first},
                     left.data(), right.data(), sums.data());
    for (int64_t i = 0; i < size.rows; ++i) {
      std::copy_n(sums.data() + i * width, width, row.data());
      StoreDoubles(row.data(), start + i * size.columns + j, width, result);
    }
  }
}

double LargestNumber(const Tensor& tensor) {
  constexpr int64_t kBlock = 512;
  std::array<double, kBlock> numbers;
  double largest = 0;
  for (int64_t first = 0; first < tensor.size(); first += kBlock) {
    const int64_t count = std::min(kBlock, tensor.size() - first);
    LoadDoubles(tensor, first, count, numbers.data());
    for (int64_t i = 0; i < count; ++i)
      largest = std::max(largest, std::abs(numbers[i]));
  }
  return largest;
}

}  // namespace

Tensor ForContraction(Numerics numerics, const Shape& shape, int64_t depth,
                      const Tensor& lhs, const Tensor& rhs) {
  const bool needs_elements =
      numerics == Numerics::kEnclosures || !FitsDoubles(lhs) ||
      !FitsDoubles(rhs) ||
      (!IsFloat(shape.type) &&
       LargestNumber(lhs) * LargestNumber(rhs) * static_cast<double>(depth) >
           static_cast<double>(MaxInteger(shape.type)));
  return needs_elements ? Tensor(shape) : ForDoubles(shape);
}

void Contract(Numerics numerics, ContractionSize size, MatrixIn lhs,
              MatrixIn rhs, Tensor& result, int64_t start) {
  if (!result.is_packed()) {
    ContractFactors(result.type(), size, Factor(lhs, size.rows * size.depth),
                    Factor(rhs, size.columns * size.depth),
                    result.mutable_elements().data() + start);
  } else if (numerics == Numerics::kRandomRounding && IsFloat(result.type()) &&
             result.type() != DType::kF64) {
    ContractNumbers<float>(size, lhs, rhs, result, start);
  } else {
    ContractNumbers<double>(size, lhs, rhs, result, start);
  }
}

}  // namespace misfold
