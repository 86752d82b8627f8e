#include "dialects/aten/spellings.h"

#include <numbers>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/literals.h"

namespace misfold::aten {
namespace {

constexpr absl::string_view kFunctionalSpace = "torch.nn.functional";
constexpr absl::string_view kAtenSpace = "torch.ops.aten";
constexpr absl::string_view kPrimsSpace = "torch.ops.prims";

// A call of one of misfold's ops, by its bare name.
struct Invocation {
  Argument Extract(const std::string& name) {
    auto entry = keywords.extract(name);
    return entry ? std::move(entry.mapped()) : Argument();
  }

  std::string callee;
  Arguments positional;
  Keywords keywords;
};

// Every name in `torch`, in `torch.ops.aten` and among the methods means the op
// of that name, unless kWrappers has it. In other spaces only these do.
struct PlainNames {
  absl::string_view space;
  absl::string_view names;
};

constexpr auto kPlainNames = std::to_array<PlainNames>({
    {kFunctionalSpace,
     "adaptive_avg_pool1d adaptive_avg_pool2d avg_pool1d avg_pool2d celu_ "
     "conv1d conv2d "
     "conv_transpose1d conv_transpose2d elu_ gelu glu "
     "group_norm hardshrink hardtanh_ interpolate layer_norm leaky_relu_ "
     "linear "
     "pixel_shuffle relu_ rms_norm scaled_dot_product_attention sigmoid "
     "softplus softshrink tanh threshold_"},
    {"torch.linalg", "matmul vector_norm"},
    {"torch.special",
     "erf exp2 expm1 log1p log_softmax logsumexp round softmax"},
    {kPrimsSpace,
     "_low_memory_max_pool_offsets_to_indices "
     "_low_memory_max_pool_with_offsets abs acos acosh add asin asinh atan "
     "atan2 atanh bitwise_and bitwise_not bitwise_or bitwise_xor cat ceil "
     "clone "
     "convert_element_type cos cosh empty_strided eq erf exp exp2 expm1 floor "
     "fma fmax fmin fmod full full_like ge gt iota isfinite le log log10 log1p "
     "log2 lt maximum minimum mul ne neg pow reciprocal remainder rev round "
     "rsqrt scalar_tensor sign sin sinh sqrt sub tan tanh trunc where"},
    {"misfold", "gradient overwritten"},
});

// prims.div truncates if it is given integers.
absl::Status AdaptPrimitiveDivision(const Functionalizer& functionalizer,
                                    Invocation& call) {
  const Argument& dividend = call.positional[0];
  if (dividend.is_tensor() ? !IsFloat(functionalizer.ShapeOf(dividend).type)
                           : dividend.kind != Argument::Kind::kFloat)
    call.keywords["rounding_mode"] = Argument::Text("trunc");
  return absl::OkStatus();
}

// Prims and ATen differ in what an empty list of axes means.
absl::Status AdaptPrimitiveReduction(const Functionalizer& /*functionalizer*/,
                                     Invocation& call) {
  return call.keywords["dim"].items.empty() ? Unsupported("it has no axes")
                                            : absl::OkStatus();
}

absl::Status AdaptLinalgDiagonal(const Functionalizer& /*functionalizer*/,
                                 Invocation& call) {
  call.keywords.try_emplace("dim1", Argument::Int(-2));
  call.keywords.try_emplace("dim2", Argument::Int(-1));
  return absl::OkStatus();
}

// Unlike the ops, the losses in `torch` itself reduce nothing by default.
absl::Status AdaptLoss(const Functionalizer& /*functionalizer*/,
                       Invocation& call) {
  call.keywords.try_emplace("reduction", Argument::Int(0));
  return absl::OkStatus();
}

absl::Status AdaptPad(const Functionalizer& /*functionalizer*/,
                      Invocation& call) {
  const auto mode = call.keywords.find("mode");
  if (mode == call.keywords.end() || mode->second.text == "constant") {
    call.Extract("mode");
    call.callee = "constant_pad_nd";
  }
  return absl::OkStatus();
}

absl::Status AdaptMaxPool(const Functionalizer& /*functionalizer*/,
                          Invocation& call) {
  const Argument flag = call.Extract("return_indices");
  MISFOLD_REQUIRE(flag.is_none() || flag.is_number(),
                  "return_indices must be a bool");
  if (flag.number != 0) call.callee += "_with_indices";
  return absl::OkStatus();
}

// A function with parameters of its own. The signature names them in their
// order, with ">" in front of the op's name for one where that differs. After
// "?" None stands for the op's default, and "-" marks one that cannot change a
// result. `inplace` chooses the variant. What the op lacks is refused.
struct Wrapper {
  absl::string_view space;
  absl::string_view signature;
  // Where it is not the same name.
  absl::string_view callee;
  absl::Status (*adapt)(const Functionalizer&, Invocation&) = nullptr;
};

constexpr absl::string_view kBatchNormOfTorch =
    "batch_norm(input, weight, bias, running_mean, running_var, training, "
    "momentum, eps, -cudnn_enabled)";

constexpr auto kWrappers = std::to_array<Wrapper>({
    {kTensorClass, "where(self, condition, other)"},
    {"torch", kBatchNormOfTorch},
    {"torch", "dropout(input, p, train>training)"},
    {"torch",
     "binary_cross_entropy_with_logits(input>self, target, weight, pos_weight, "
     "reduction)",
     "", AdaptLoss},
    {"torch", "kl_div(input>self, target, reduction, log_target)", "",
     AdaptLoss},
    {kAtenSpace, kBatchNormOfTorch},
    {kAtenSpace, "dropout(input, p, train>training)"},
    {kAtenSpace, "pad(self, pad, mode, ?value)", "", AdaptPad},
    {kFunctionalSpace,
     "batch_norm(input, running_mean, running_var, weight, bias, training, "
     "momentum, eps)"},
    {kFunctionalSpace, "celu(input, alpha, inplace)"},
    {kFunctionalSpace, "dropout(input, p, training, inplace)"},
    {kFunctionalSpace, "elu(input, alpha, inplace)"},
    {kFunctionalSpace,
     "embedding(input>indices, weight, ?padding_idx, ?max_norm, -norm_type, "
     "scale_grad_by_freq, sparse)"},
    {kFunctionalSpace, "hardsigmoid(input, inplace)"},
    {kFunctionalSpace, "hardswish(input, inplace)"},
    {kFunctionalSpace, "hardtanh(input, min_val, max_val, inplace)"},
    {kFunctionalSpace, "leaky_relu(input, negative_slope, inplace)"},
    {kFunctionalSpace, "log_softmax(input, dim, -_stacklevel, dtype)"},
    {kFunctionalSpace,
     "max_pool2d(input, kernel_size, ?stride, padding, dilation, ceil_mode, "
     "return_indices)",
     "", AdaptMaxPool},
    {kFunctionalSpace, "mish(input, inplace)"},
    {kFunctionalSpace, "pad(input, pad, mode, ?value)", "", AdaptPad},
    {kFunctionalSpace, "relu(input, inplace)"},
    {kFunctionalSpace, "silu(input, inplace)"},
    {kFunctionalSpace, "softmax(input, dim, -_stacklevel, dtype)"},
    {kFunctionalSpace, "threshold(input, threshold, value, inplace)"},
    {"torch.linalg", "diagonal(A>self, offset, dim1, dim2)", "",
     AdaptLinalgDiagonal},
    {"torch.special", "expit(input)", "sigmoid"},
    {kPrimsSpace, "amax(inp>self, dims>dim)", "", AdaptPrimitiveReduction},
    {kPrimsSpace, "amin(inp>self, dims>dim)", "", AdaptPrimitiveReduction},
    {kPrimsSpace, "div(self, other)", "", AdaptPrimitiveDivision},
    {kPrimsSpace, "squeeze(a>self, dimensions>dim)"},
    {kPrimsSpace, "sum(inp>self, dims>dim)", "", AdaptPrimitiveReduction},
    {kPrimsSpace, "transpose(a>self, permutation>dims)", "permute"},
    {kPrimsSpace, "var(inp>self, dims>dim, correction)", "",
     AdaptPrimitiveReduction},
});

absl::Status Unwrap(const Functionalizer& functionalizer,
                    const Wrapper& wrapper, Invocation& call) {
  const std::vector<absl::string_view> words = absl::StrSplit(
      wrapper.signature, absl::ByAnyChar("(, )"), absl::SkipEmpty());
  MISFOLD_REQUIRE(call.positional.size() < words.size(),
                  "it has too many arguments");
  Keywords renamed;
  for (size_t k = 0; k + 1 < words.size(); ++k) {
    absl::string_view word = words[k + 1];
    const bool is_idle = absl::ConsumePrefix(&word, "-");
    const bool may_lack = absl::ConsumePrefix(&word, "?");
    const std::string name(word.substr(0, word.find('>')));
    MISFOLD_REQUIRE(k >= call.positional.size() ||
                        call.keywords.emplace(name, call.positional[k]).second,
                    "it has two values for ", name);
    if (!call.keywords.contains(name)) continue;
    Argument value = call.Extract(name);
    if (!is_idle && !(may_lack && value.is_none()))
      renamed.emplace(word.substr(word.find('>') + 1), std::move(value));
  }
  if (!call.keywords.empty())
    return Unsupported("it has no argument ", call.keywords.begin()->first);
  call = {std::string(wrapper.callee.empty() ? words[0] : wrapper.callee),
          {},
          std::move(renamed)};
  const Argument in_place = call.Extract("inplace");
  MISFOLD_REQUIRE(in_place.is_none() || in_place.is_number(),
                  "inplace must be a bool");
  if (in_place.number != 0) call.callee += "_";
  // The op's first parameter, except for these two.
  if (words[0] != "where" && words[0] != "embedding")
    call.positional = {
        call.Extract(call.keywords.contains("self") ? "self" : "input")};
  return wrapper.adapt != nullptr ? wrapper.adapt(functionalizer, call)
                                  : absl::OkStatus();
}

// The overload `vec` has sizes, or else a list of scales that they follow from.
absl::Status UnwrapResizing(const Functionalizer& functionalizer,
                            Invocation& call) {
  Arguments& given = call.positional;
  if (given.size() < 3 || !given[0].is_tensor() || !given.back().is_list())
    return absl::OkStatus();
  const Arguments scales = given.back().items;
  const Ints& dims = functionalizer.ShapeOf(given[0]).dims;
  MISFOLD_REQUIRE(given[1].is_none() && scales.size() + 2 == dims.size(),
                  "it needs sizes, or a scale for each axis");
  given.pop_back();
  Ints sizes;
  for (const Argument& scale : scales) {
    const auto size = static_cast<double>(dims[sizes.size() + 2]);
    sizes.push_back(Argument::Float(size * scale.number).integer());
    given.push_back(scale);
  }
  given[1] = Argument::IntList(sizes);
  return absl::OkStatus();
}

// The keywords that may be dropped, and the values with which they ask for what
// would happen anyway.
bool IsIdleKeyword(absl::string_view name, const Argument& value) {
  const bool is_off = value.is_none() || value == Argument::Bool(false);
  if (name == "device")
    return value.is_none() || value.text == "cpu" || value.text == "cuda";
  if (name == "layout") return value.is_none() || value.text == "strided";
  if (name == "out" || name == "rounding_mode") return value.is_none();
  if (name == "pin_memory" || name == "requires_grad") return is_off;
  return name == "non_blocking";
}

// As torch.float, which is also a method that converts.
std::optional<DType> TypeOfShortName(absl::string_view name) {
  constexpr auto kNames = std::to_array<std::pair<absl::string_view, DType>>(
      {{"half", DType::kF16},
       {"float", DType::kF32},
       {"double", DType::kF64},
       {"short", DType::kS16},
       {"int", DType::kS32},
       {"long", DType::kS64},
       {"bool", DType::kPred},
       {"bfloat16", DType::kBF16}});
  for (const auto& [short_name, type] : kNames) {
    if (name == short_name) return type;
  }
  return std::nullopt;
}

absl::Status Resolve(const Functionalizer& functionalizer,
                     absl::string_view space, Invocation& call) {
  const std::string start = call.callee + "(";
  for (const Wrapper& wrapper : kWrappers) {
    if (wrapper.space == space && absl::StartsWith(wrapper.signature, start))
      return Unwrap(functionalizer, wrapper, call);
  }
  if (const std::optional<DType> type = TypeOfShortName(call.callee);
      type && space == kTensorClass) {
    call.callee = "to";
    call.positional.push_back(Argument::Type(*type));
  }
  // After a number, alpha needs no keyword. After a tensor of rank 0 it would
  // make a number of that, which promotes differently.
  if ((call.callee == "add" || call.callee == "sub" || call.callee == "rsub") &&
      call.positional.size() == 3 && call.positional[1].is_number() &&
      call.positional[2].is_number() &&
      call.keywords.emplace("alpha", call.positional[2]).second)
    call.positional.pop_back();
  if (space == "torch" || space == kTensorClass || space == kAtenSpace)
    return absl::StrContains(call.callee, "upsample_")
               ? UnwrapResizing(functionalizer, call)
               : absl::OkStatus();
  for (const PlainNames& plain : kPlainNames) {
    if (plain.space == space &&
        absl::StrContains(absl::StrCat(" ", plain.names, " "),
                          absl::StrCat(" ", call.callee, " ")))
      return absl::OkStatus();
  }
  return absl::NotFoundError("");
}

absl::StatusOr<Argument> MakeTensor(Functionalizer& functionalizer,
                                    Invocation& call) {
  const Argument type = call.Extract("dtype");
  if (call.positional.size() != 1 || !call.keywords.empty() ||
      (!type.is_none() && type.kind != Argument::Kind::kType))
    return Unsupported("torch.tensor takes data and a dtype");
  MISFOLD_ASSIGN_OR_RETURN(
      Tensor value,
      TensorOfLists(call.positional[0],
                    type.is_none() ? std::nullopt : std::optional(type.type)));
  return functionalizer.AddConstant(std::move(value));
}

// Calls the plain op for each entry of the lists, as PyTorch does on a CPU.
absl::StatusOr<Argument> CallForEach(Functionalizer& functionalizer,
                                     absl::string_view callee,
                                     Invocation call) {
  MISFOLD_REQUIRE(!call.positional.empty() && call.positional[0].is_list(),
                  call.callee, " needs a list of tensors");
  if (absl::StartsWith(callee, "addc") && call.positional.size() == 4) {
    call.keywords["value"] = call.positional.back();
    call.positional.pop_back();
  }
  const size_t count = call.positional[0].items.size();
  Argument results = Argument::List({});
  for (size_t k = 0; k < count; ++k) {
    Arguments positional;
    Keywords keywords;
    bool fits = true;
    const auto entry = [&](const Argument& given) {
      fits = fits && (!given.is_list() || given.items.size() == count);
      return given.is_list() && fits ? given.items[k] : given;
    };
    absl::c_transform(call.positional, std::back_inserter(positional), entry);
    for (const auto& [name, given] : call.keywords)
      keywords[name] = entry(given);
    MISFOLD_REQUIRE(fits, call.callee, " needs lists of one length");
    MISFOLD_ASSIGN_OR_RETURN(
        results.items.emplace_back(),
        functionalizer.Call(callee, positional, std::move(keywords)));
  }
  return results;
}

}  // namespace

absl::StatusOr<Argument> CallByPath(Functionalizer& functionalizer,
                                    absl::string_view path,
                                    Arguments positional, Keywords keywords) {
  std::erase_if(keywords, [](const auto& entry) {
    return IsIdleKeyword(entry.first, entry.second);
  });
  // The arguments say which overload it is, unless a number stands for a type.
  if (absl::StartsWith(path, "torch.ops.") && absl::c_count(path, '.') == 4) {
    if (absl::EndsWith(path, ".view.dtype") && positional.size() > 1 &&
        positional[1].is_number())
      return Unsupported("view: dtype cannot be a number");
    path = path.substr(0, path.rfind('.'));
  }
  const size_t dot = path.rfind('.');
  Invocation call = {std::string(path.substr(dot + 1)), std::move(positional),
                     std::move(keywords)};
  if (path == "torch.tensor") return MakeTensor(functionalizer, call);
  if (absl::string_view each = path.substr(dot + 1);
      absl::ConsumePrefix(&each, "_foreach_"))
    return CallForEach(functionalizer, each, std::move(call));
  const absl::Status resolved =
      Resolve(functionalizer, path.substr(0, dot), call);
  if (absl::IsNotFound(resolved))
    return Unsupported("misfold has no op ", path);
  MISFOLD_RETURN_IF_ERROR(At(path.substr(dot + 1), resolved));
  return functionalizer.Call(call.callee, call.positional,
                             std::move(call.keywords));
}

absl::StatusOr<Argument> ValueByPath(absl::string_view path) {
  const absl::string_view name = absl::StripPrefix(path, "torch.");
  if (name == "inf") return Argument::Float(HUGE_VAL);
  if (name == "nan") return Argument::Float(std::nan(""));
  if (name == "pi") return Argument::Float(std::numbers::pi);
  if (name == "e") return Argument::Float(std::numbers::e);
  for (const std::optional<DType> type :
       {TorchTypeNamed(name), TypeOfShortName(name)}) {
    if (type) return Argument::Type(*type);
  }
  if (name == "strided" || name == "contiguous_format" ||
      name == "preserve_format" || name == "channels_last" ||
      name == "channels_last_3d")
    return Argument::Text(std::string(name));
  return Unsupported("misfold has no ", path);
}

}  // namespace misfold::aten
