// A node of ATen as its lowering sees it, with PyTorch's type promotion done.

#ifndef MISFOLD_DIALECTS_ATEN_CALL_H_
#define MISFOLD_DIALECTS_ATEN_CALL_H_

#include "dialects/aten/definition.h"

namespace misfold::aten {

using kit::Lowered;
using kit::Value;
using kit::Word;

class Call {
 public:
  explicit Call(const kit::Site& site);

  // The tensor or number for the parameter at this index of the signature, in
  // the type that the op computes in. Absent for None.
  Value operator[](int index) const;
  // The same by name.
  Value Get(absl::string_view name) const;
  // A tensor as it was given. Absent for a number.
  Value Given(int index) const;
  // The entries of the op's list of tensors. None is absent.
  std::vector<Value> List() const;

  // Of a backward op: the call of its forward op on `x`, which has the same
  // parameters without the first.
  Call ForwardOn(Value x) const {
    Call forward = *this;
    forward.forward_input_ = x;
    return forward;
  }

  // The promoted type, and the one that stands for it during the computation.
  DType type() const { return type_; }
  DType working_type() const;
  // Rounds a result of the working type to the promoted one.
  Value Rounded(Value result) const;

  bool Has(absl::string_view name) const {
    return schema_.Find(name) != nullptr;
  }
  // A Python number, or None.
  Argument Scalar(absl::string_view name) const;
  double Real(absl::string_view name) const { return Scalar(name).number; }
  // A Python number as a constant. An integer wraps.
  Value Constant(const Argument& number, DType type) const;
  // The same for an argument that PyTorch refuses if the type cannot hold it.
  Lowered Checked(const Argument& number, DType type) const;

  int64_t Int(absl::string_view name) const { return site_.Int(name); }
  bool Flag(absl::string_view name) const { return Int(name) != 0; }
  const Ints& Integers(absl::string_view name) const {
    return site_.List(name);
  }
  absl::string_view Choice(absl::string_view name) const {
    return site_.Choice(name);
  }
  std::string Text(absl::string_view name) const { return site_.Text(name); }
  std::optional<DType> Type() const { return TorchTypeNamed(Choice("dtype")); }

  // Stands for no tensor, and makes constants.
  Value none() const { return site_[-1]; }

 private:
  friend Lowered LowerCall(const kit::Site& site);

  DType PromotedType() const;
  Value ArgumentAt(int index) const;
  absl::Status CheckArguments() const;
  absl::Status CheckOperand(const Parameter& parameter, Value operand) const;

  const kit::Site& site_;
  const AtenSchema& schema_;
  DType type_;
  std::optional<Value> forward_input_;
};

// Schema::lower for every op of ATen.
Lowered LowerCall(const kit::Site& site);

// torch.promote_types
DType PromoteTypes(DType a, DType b);
// The type of torch.tensor(number).
DType TypeOfScalar(const Argument& number);
// f32 for the 16-bit floats and s32 for bool, which are computed in those.
DType WorkingType(DType type);
// torch.can_cast
bool CanCast(DType from, DType to);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CALL_H_
