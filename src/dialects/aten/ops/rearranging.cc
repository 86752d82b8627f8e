// Ops that join, repeat, pad and reorder elements.

#include "dialects/aten/ops/families.h"

namespace misfold::aten {
namespace {

Lowered LowerCat(const Call& call) {
  std::vector<Value> parts;
  for (const Value part : call.List()) {
    MISFOLD_REQUIRE(part.rank() > 0, "its tensors need an axis");
    // For old programs' sake, the shape [0] joins any other.
    if (part.dims() != Ints{0}) parts.push_back(part.As(call.type()));
  }
  if (parts.empty()) return call.List()[0].As(call.type());
  return Joined(parts, call.Int("dim"));
}

Lowered LowerStack(const Call& call) {
  std::vector<Value> parts;
  for (const Value part : call.List()) {
    MISFOLD_REQUIRE(part.dims() == call.List()[0].dims(),
                    "its tensors must have one shape");
    parts.push_back(kit::WithNewAxes(part.As(call.type()), {call.Int("dim")}));
  }
  return Joined(parts, call.Int("dim"));
}

NodeId GenerateJoin(CallRecipe& r, std::optional<int64_t> axis) {
  Arguments parts = {r.self()};
  // The other results of a split are often joined again.
  const Node source = r.draft().graph()[r.x()];
  if (source.op->role == Role::kTupleElement && r.Percent(70)) {
    parts.clear();
    for (int64_t k = 0;
         k < std::ssize(r.draft().shape(source.operands[0]).parts); ++k) {
      if (r.Percent(90))
        parts.push_back(
            Argument::Of(r.draft().TupleElement(source.operands[0], k)));
    }
  }
  for (int more = parts.size() > 1 ? 0 : r.random().Pick({0, 1, 1, 1, 1, 2});
       more > 0; --more) {
    Ints sizes = r.dims();
    if (axis && r.Percent(50)) sizes[*axis] = r.Percent(10) ? 0 : r.Extent();
    parts.push_back(r.Tensor(axis && r.Percent(3) ? Ints{0} : sizes, 12));
  }
  if (r.Percent(25)) r.random().Shuffle(parts);
  Keywords given = {{"tensors", Argument::List(std::move(parts))}};
  if (axis) given["dim"] = r.Dim(*axis);
  return r.Make(std::move(given));
}

Lowered LowerFlip(const Call& call) {
  return call[0].rank() == 0
             ? call[0]
             : call[0].Core("reverse", {},
                            {.attributes = {call.Integers("dims")}});
}

Lowered LowerRoll(const Call& call) {
  const bool is_flat = call.Integers("dims").empty();
  const Ints axes = is_flat ? Ints{0} : call.Integers("dims");
  Value x = is_flat ? call[0].Reshaped({call[0].count()}) : call[0];
  MISFOLD_REQUIRE(axes.size() == call.Integers("shifts").size() && x.rank() > 0,
                  "it needs a shift for each dim");
  for (size_t k = 0; k < axes.size() && x.count() > 0; ++k) {
    const int64_t size = x.size(axes[k]);
    const int64_t cut = (size - call.Integers("shifts")[k] % size) % size;
    x = x.Sliced(axes[k], cut, size)
            .Joined(axes[k], {x.Sliced(axes[k], 0, cut)});
  }
  return x.Reshaped(call[0].dims());
}

NodeId GenerateRoll(CallRecipe& r) {
  return r.Make({{"shifts", Argument::IntList({r.draft().Amount()})},
                 {"dims", r.Percent(80) ? Argument::List({r.Dim(r.Axis())})
                                        : Argument::List({})}});
}

Lowered LowerRepeat(const Call& call) {
  const Ints& repeats = call.Integers("repeats");
  MISFOLD_REQUIRE(std::ssize(repeats) >= call[0].rank(),
                  "it needs a count for each axis");
  return kit::Tiled(
      call[0].Reshaped(
          Concat(Ints(repeats.size() - call[0].rank(), 1), call[0].dims())),
      repeats);
}

NodeId GenerateRepeat(CallRecipe& r) {
  const Ints repeats = r.Steps(r.rank() + (r.Percent(25) ? 1 : 0));
  return r.Make({{"repeats", Argument::IntList(repeats)}});
}

Lowered LowerRepeatEach(const Call& call) {
  const int64_t dim = call.Int("dim");
  MISFOLD_REQUIRE(call[0].rank() > 0 && call.Int("repeats") >= 0,
                  "it needs an axis, and a count");
  Ints dims = call[0].dims();
  Ints spread = dims;
  spread.insert(spread.begin() + dim + 1, 1);
  const Value raised = call[0].Reshaped(spread);
  spread[dim + 1] = call.Int("repeats");
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(call.type(), spread)));
  dims[dim] *= call.Int("repeats");
  return raised.BroadcastTo(spread).Reshaped(dims);
}

// The amounts are pairs, for the last axis first.
Lowered Padded(const Call& call, absl::string_view mode,
               const Argument& value) {
  const Ints& amounts = call.Integers("pad");
  Value x = call[0];
  const int64_t count = std::ssize(amounts) / 2;
  MISFOLD_REQUIRE(amounts.size() % 2 == 0 && count <= x.rank(),
                  "pad needs pairs, at most one for each axis");
  MISFOLD_REQUIRE(
      mode == "constant" || (count > 0 && count <= 3 && x.rank() > count &&
                             x.rank() <= count + 2 && x.count() > 0 &&
                             value.is_none() && x.type() != DType::kPred),
      "its mode does not suit its operand");
  MISFOLD_ASSIGN_OR_RETURN(
      const Value filler,
      call.Checked(value.is_none() ? Argument::Int(0) : value, x.type()));
  for (int64_t k = 0; k < count; ++k) {
    const int64_t axis = x.rank() - 1 - k;
    const auto [low, high] = std::pair(amounts[2 * k], amounts[2 * k + 1]);
    MISFOLD_REQUIRE(
        x.size(axis) + std::min<int64_t>(low, 0) + std::min<int64_t>(high, 0) >=
            0,
        "it crops too much");
    if (mode == "constant") {
      x = kit::PaddedWith(filler, x, axis, low, high);
      continue;
    }
    if (low < 0 || high < 0) return Unsupported("it crops in this mode");
    MISFOLD_REQUIRE(
        mode == "replicate" ||
            std::max(low, high) < x.size(axis) + (mode == "reflect" ? 0 : 1),
        "it pads more than there is");
    const kit::Border border =
        mode == "reflect" ? kit::Border::kReflect : kit::Border::kWrap;
    MISFOLD_ASSIGN_OR_RETURN(
        x, kit::PaddedByCopying(
               x, mode == "replicate" ? kit::Border::kEdge : border, axis, low,
               high));
  }
  return x;
}

template <Word kMode>
Lowered LowerPadding(const Call& call) {
  return Padded(call, kMode.text, {});
}

template <Word kMode>
Definition Padding(absl::string_view signature) {
  return Moving(signature, LowerPadding<kMode>, 0, nullptr, kAtenOnly);
}

NodeId GeneratePad(CallRecipe& r) {
  Ints amounts(2 * r.random().Between(std::min(r.rank(), 1), r.rank()));
  for (int64_t& amount : amounts) amount = r.draft().Amount();
  return r.Make({{"pad", Argument::IntList(amounts)}});
}

template <Direction kKept>
Lowered LowerTriangle(const Call& call) {
  const Value x = call[0];
  MISFOLD_REQUIRE(x.rank() >= 2, "it needs two axes");
  const Value offsets = Positions(x, x.size(x.rank() - 1)) -
                        Positions(x, x.size(x.rank() - 2)).Along(0, 2);
  return offsets.Is(kKept, offsets.Scalar(call.Int("diagonal")))
      .Choose(x, x.Scalar(0));
}

Lowered LowerPixelShuffle(const Call& call) {
  const int64_t factor = call.Int("upscale_factor");
  Ints dims = call[0].dims();
  const int64_t channel = call[0].rank() - 3;
  MISFOLD_REQUIRE(
      channel >= 0 && factor > 0 && dims[channel] % (factor * factor) == 0,
      "its factor does not suit the channels");
  const Value cells = call[0].Reshaped(
      {Product(Take(dims, Sequence(channel + 1))) / (factor * factor), factor,
       factor, dims[channel + 1], dims[channel + 2]});
  dims[channel] /= factor * factor;
  dims[channel + 1] *= factor;
  dims[channel + 2] *= factor;
  return cells.Transposed({0, 3, 1, 4, 2}).Reshaped(dims);
}

Lowered LowerPixelUnshuffle(const Call& call) {
  const int64_t factor = call.Int("downscale_factor");
  Ints dims = call[0].dims();
  const int64_t channel = call[0].rank() - 3;
  MISFOLD_REQUIRE(channel >= 0 && factor > 0 &&
                      dims[channel + 1] % factor == 0 &&
                      dims[channel + 2] % factor == 0,
                  "its factor does not suit the image");
  dims[channel + 1] /= factor;
  dims[channel + 2] /= factor;
  const Value cells =
      call[0].Reshaped({Product(Take(dims, Sequence(channel + 1))),
                        dims[channel + 1], factor, dims[channel + 2], factor});
  dims[channel] *= factor * factor;
  return cells.Transposed({0, 2, 4, 1, 3}).Reshaped(dims);
}

}  // namespace

Definitions RearrangingOps() {
  return {
      {"cat(Tensor[] tensors, dim dim=0)", LowerCat, Promotion::kCommon,
       kTorchTypes, 0, 10,
       [](CallRecipe& r) {
         return r.rank() == 0 ? kNoNode : GenerateJoin(r, r.Axis());
       }},
      {"stack(Tensor[] tensors, newdim dim=0)", LowerStack, Promotion::kCommon,
       kTorchTypes, 0, 3,
       [](CallRecipe& r) { return GenerateJoin(r, std::nullopt); }},
      Moving("flip(Tensor self, dim[] dims)", LowerFlip, 2, nullptr, "torch.",
             0, "rev"),
      Moving("roll(Tensor self, int[] shifts, dim[] dims=[])", LowerRoll, 2,
             GenerateRoll),
      Moving("repeat(Tensor self, int[] repeats)", LowerRepeat, 3,
             GenerateRepeat, kMethod),
      Moving("repeat_interleave(Tensor self, int repeats, dim dim)",
             LowerRepeatEach, 1,
             [](CallRecipe& r) {
               return r.Make({{"repeats", Argument::Int(r.draft().Step())}});
             }),
      Moving(
          "constant_pad_nd(Tensor self, int[] pad, Scalar value=0)",
          [](const Call& c) {
            return Padded(c, "constant", c.Scalar("value"));
          },
          4, GeneratePad),
      Moving(
          "pad(Tensor self, int[] pad, reflect|replicate|circular mode)",
          [](const Call& c) { return Padded(c, c.Choice("mode"), {}); }, 1,
          GeneratePad, kFunctional),
      Padding<"reflect">("reflection_pad1d(Tensor self, int[] pad)"),
      Padding<"reflect">("reflection_pad2d(Tensor self, int[] pad)"),
      Padding<"replicate">("replication_pad1d(Tensor self, int[] pad)"),
      Padding<"replicate">("replication_pad2d(Tensor self, int[] pad)"),
      Backward("reflection_pad1d_backward(Tensor grad_output, Tensor self, "
               "int[] pad)",
               LowerAdjoint<LowerPadding<"reflect">>),
      Backward("reflection_pad2d_backward(Tensor grad_output, Tensor self, "
               "int[] pad)",
               LowerAdjoint<LowerPadding<"reflect">>),
      Backward("replication_pad1d_backward(Tensor grad_output, Tensor self, "
               "int[] pad)",
               LowerAdjoint<LowerPadding<"replicate">>),
      Backward("replication_pad2d_backward(Tensor grad_output, Tensor self, "
               "int[] pad)",
               LowerAdjoint<LowerPadding<"replicate">>),
      Moving("tril(Tensor self, int diagonal=0)", LowerTriangle<Direction::kLe>,
             1, nullptr, "torch.", kHasInPlace),
      Moving("triu(Tensor self, int diagonal=0)", LowerTriangle<Direction::kGe>,
             1, nullptr, "torch.", kHasInPlace),
      Moving("pixel_shuffle(Tensor self, int upscale_factor)",
             LowerPixelShuffle, 1),
      Moving("pixel_unshuffle(Tensor self, int downscale_factor)",
             LowerPixelUnshuffle),
  };
}

}  // namespace misfold::aten
