#include "value/contraction.h"

#include <unsupported/Eigen/CXX11/Tensor>
#include <vector>

#include "value/arithmetic.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

template <typename T>
[[gnu::noinline]] std::vector<T> ContractNumbers(ContractionSize size,
                                                 const std::vector<T>& lhs,
                                                 const std::vector<T>& rhs) {
  using Operand = Eigen::TensorMap<const Eigen::Tensor<T, 2, Eigen::RowMajor>>;
  using Result = Eigen::TensorMap<Eigen::Tensor<T, 2, Eigen::RowMajor>>;
  std::vector<T> result(size.rows * size.columns);
  const Eigen::array<Eigen::IndexPair<int>, 1> along_depth = {
      Eigen::IndexPair<int>(1, 1)};
  Result(result.data(), size.rows, size.columns) =
      Operand(lhs.data(), size.rows, size.depth)
          .contract(Operand(rhs.data(), size.columns, size.depth), along_depth);
  return result;
}

// Contracts one number taken from each element.
template <typename Left, typename Right>
auto ContractPlanes(ContractionSize size, const Element* lhs, Left left,
                    const Element* rhs, Right right) {
  std::vector<decltype(left(*lhs))> lhs_plane(size.rows * size.depth);
  std::vector<decltype(left(*lhs))> rhs_plane(size.columns * size.depth);
  std::transform(lhs, lhs + lhs_plane.size(), lhs_plane.begin(), left);
  std::transform(rhs, rhs + rhs_plane.size(), rhs_plane.begin(), right);
  return ContractNumbers(size, lhs_plane, rhs_plane);
}

// What every sum over one row of an operand inherits from it.
struct RowSummary {
  uint8_t marks = 0;
  bool finite = true;
  int grain = kCoarsestGrain;
  int terms = 1;
  int growth = 0;
  int shrink = 0;
};

std::vector<RowSummary> SummarizeRows(DType type, const Element* elements,
                                      int64_t rows, int64_t depth) {
  std::vector<RowSummary> summaries(rows);
  for (RowSummary& row : summaries) {
    for (int64_t k = 0; k < depth; ++k) {
      const Element& x = *elements++;
      row.marks |= x.marks;
      if (!IsFloat(type)) continue;
      row.marks |= SpecialMark(type, x);
      row.finite = row.finite && std::isfinite(x.real());
      row.grain = std::min<int>(row.grain, x.grain);
      row.terms = std::max<int>(row.terms, x.terms);
      row.growth = std::max<int>(row.growth, x.growth);
      row.shrink = std::max<int>(row.shrink, x.shrink);
    }
  }
  return summaries;
}

Element SumTermByTerm(DType type, const Element* lhs, const Element* rhs,
                      int64_t depth) {
  Element sum = Element::Of(type, 0);
  for (int64_t k = 0; k < depth; ++k)
    sum = Add(type, sum, Multiply(type, lhs[k], rhs[k]));
  return sum;
}

double RadiusOf(const Element& x) {
  return std::max(x.hi - x.real(), x.real() - x.lo);
}

class Contraction {
 public:
  Contraction(DType type, ContractionSize size, const Element* lhs,
              const Element* rhs)
      : type_(type),
        size_(size),
        lhs_(lhs),
        rhs_(rhs),
        rows_(SummarizeRows(type, lhs, size.rows, size.depth)),
        columns_(SummarizeRows(type, rhs, size.columns, size.depth)) {}

  void WriteIntegers(Element* result) const {
    const auto pattern = [](const Element& x) {
      return static_cast<uint64_t>(x.bits);
    };
    const auto magnitude = [this](const Element& x) {
      return std::abs(x.number(type_));
    };
    const std::vector<uint64_t> sums =
        ContractPlanes(size_, lhs_, pattern, rhs_, pattern);
    const std::vector<double> magnitudes =
        ContractPlanes(size_, lhs_, magnitude, rhs_, magnitude);
    for (int64_t i = 0; i < std::ssize(sums); ++i) {
      const uint8_t marks = row(i).marks | column(i).marks;
      const bool may_wrap =
          IsSigned(type_) &&
          magnitudes[i] >= static_cast<double>(MaxInteger(type_));
      result[i] = may_wrap || (marks & kInexact) != 0
                      ? TermByTerm(i)
                      : Element::Integer(WrapTo(type_, sums[i])).With(marks);
    }
  }

  void WriteReals(Element* result) const {
    const auto value = [](const Element& x) { return x.real(); };
    const auto magnitude = [](const Element& x) { return x.magnitude; };
    const std::vector<double> sums =
        ContractPlanes(size_, lhs_, value, rhs_, value);
    const std::vector<double> magnitudes =
        ContractPlanes(size_, lhs_, magnitude, rhs_, magnitude);
    const std::vector<double> radii = InheritedRadii();
    // What is printed rounds as an f32 sum does; what is enclosed is the real
    // sum.
    const auto single = [](const Element& x) {
      return static_cast<float>(x.real());
    };
    std::vector<float> rounded;
    for (int64_t i = 0; i < std::ssize(sums); ++i) {
      const bool regular = row(i).finite && column(i).finite &&
                           magnitudes[i] <= FormatOf(type_).max;
      result[i] =
          regular ? RealSum(row(i), column(i), sums[i], magnitudes[i], radii[i])
                  : TermByTerm(i);
      if (type_ != DType::kF32 || !regular || result[i].exact()) continue;
      if (rounded.empty())
        rounded = ContractPlanes(size_, lhs_, single, rhs_, single);
      if (Range(type_, result[i]).Holds(rounded[i]))
        result[i].set_real(rounded[i]);
    }
  }

 private:
  const RowSummary& row(int64_t i) const { return rows_[i / size_.columns]; }
  const RowSummary& column(int64_t i) const {
    return columns_[i % size_.columns];
  }

  Element TermByTerm(int64_t i) const {
    return SumTermByTerm(type_, lhs_ + i / size_.columns * size_.depth,
                         rhs_ + i % size_.columns * size_.depth, size_.depth);
  }

  // How far the operands' own enclosures can move each sum.
  std::vector<double> InheritedRadii() const {
    const auto inexact = [](const RowSummary& summary) {
      return (summary.marks & kInexact) != 0;
    };
    std::vector<double> radii(size_.rows * size_.columns);
    if (std::any_of(rows_.begin(), rows_.end(), inexact)) {
      radii = ContractPlanes(size_, lhs_, RadiusOf, rhs_, [](const Element& x) {
        return std::max(-x.lo, x.hi);
      });
    }
    if (std::any_of(columns_.begin(), columns_.end(), inexact)) {
      const std::vector<double> more = ContractPlanes(
          size_, lhs_, [](const Element& x) { return std::abs(x.real()); },
          rhs_, RadiusOf);
      for (size_t i = 0; i < radii.size(); ++i) radii[i] += more[i];
    }
    return radii;
  }

  Element RealSum(const RowSummary& a, const RowSummary& b, double sum,
                  double magnitude, double radius) const {
    const uint8_t marks = a.marks | b.marks | TinySumMark(type_, magnitude);
    const int grain = magnitude == 0 ? kCoarsestGrain : a.grain + b.grain;
    const int64_t roundings = size_.depth + a.terms + b.terms - 1;
    sum += 0.0;  // The sum starts from +0.
    Element result;
    if ((marks & kInexact) == 0 && FitsSignificand(type_, magnitude, grain)) {
      result = Element::Real(sum).With(marks);
      result.grain = static_cast<int16_t>(grain);
    } else {
      const double error =
          FormatOf(type_).epsilon * magnitude * static_cast<double>(roundings);
      result =
          InexactReal(type_, sum, Interval{sum, sum}.Widened(radius + error),
                      marks & kInherited);
    }
    result.magnitude = std::max(result.magnitude, magnitude);
    result.terms = std::min<int64_t>(roundings, kMaxTerms);
    SetScale(type_, a.growth + b.growth, a.shrink + b.shrink, result);
    return result;
  }

  DType type_;
  ContractionSize size_;
  const Element* lhs_;
  const Element* rhs_;
  std::vector<RowSummary> rows_;
  std::vector<RowSummary> columns_;
};

}  // namespace

void Contract(DType type, ContractionSize size, const Element* lhs,
              const Element* rhs, Element* result) {
  if (size.rows * size.columns * size.depth == 0) {
    std::fill_n(result, size.rows * size.columns, Element::Of(type, 0));
  } else if (IsFloat(type)) {
    Contraction(type, size, lhs, rhs).WriteReals(result);
  } else {
    Contraction(type, size, lhs, rhs).WriteIntegers(result);
  }
}

}  // namespace misfold
