// Builds a module from HLO text in just the form that misfold prints. XLA's own
// parser costs three times what the simplifier does. It still reads whatever
// this declines, and every graph that misfold confirms a failure with.

#ifndef MISFOLD_TARGETS_XLA_WORKER_QUICK_READER_H_
#define MISFOLD_TARGETS_XLA_WORKER_QUICK_READER_H_

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_split.h"
#include "xla/hlo/ir/hlo_computation.h"
#include "xla/hlo/ir/hlo_instructions.h"
#include "xla/hlo/ir/hlo_module.h"
#include "xla/hlo/parser/hlo_parser.h"
#include "xla/primitive_util.h"

namespace misfold::worker {

using Numbers = absl::InlinedVector<int64_t, 8>;

// Takes the text before `separator` off the front, and the separator with it.
inline std::string_view TakeUntil(std::string_view& text,
                                  std::string_view separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return taken;
}

inline Numbers NumbersIn(std::string_view text) {
  Numbers numbers;
  for (const char* next = text.data(); next < text.data() + text.size();
       ++next) {
    if (*next == '-' || (*next >= '0' && *next <= '9'))
      next = std::from_chars(next, text.data() + text.size(),
                             numbers.emplace_back())
                 .ptr;
  }
  return numbers;
}

// The value of KEY=VALUE in a list that blanks separate.
inline std::string_view ValueOf(std::string_view list, std::string_view key) {
  for (size_t at = list.find(key); at != std::string_view::npos;
       at = list.find(key, at + 1)) {
    if ((at > 0 && list[at - 1] != ' ' && list[at - 1] != '{') ||
        list.substr(at + key.size(), 1) != "=")
      continue;
    list.remove_prefix(at + key.size() + 1);
    return list.substr(
        0, list[0] == '{' ? list.find('}') : list.find_first_of(", }"));
  }
  return {};
}

inline xla::Shape ShapeOf(std::string_view text) {
  if (text[0] == '(') {
    std::vector<xla::Shape> parts;
    for (text.remove_prefix(1); !text.empty();)
      parts.push_back(ShapeOf(TakeUntil(text, ", ")));
    return xla::ShapeUtil::MakeTupleShape(parts);
  }
  const xla::PrimitiveType type =
      *xla::primitive_util::StringToPrimitiveType(TakeUntil(text, "["));
  return xla::ShapeUtil::MakeShape(type, NumbersIn(text));
}

inline xla::Literal LiteralOf(const xla::Shape& shape, std::string_view text) {
  xla::Literal literal(shape);
  const xla::PrimitiveType type = shape.element_type();
  const int width = xla::primitive_util::ByteWidth(type);
  char* next = static_cast<char*>(literal.untyped_data());
  const auto store = [&](auto value) {
    std::memcpy(std::exchange(next, next + width), &value, width);
  };
  for (std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar("{}, "), absl::SkipEmpty())) {
    if (!xla::primitive_util::IsFloatingPointType(type)) {
      store(word == "true" ? 1 : std::strtoull(word.data(), nullptr, 10));
      continue;
    }
    const double real = std::strtod(word.data(), nullptr);
    if (type == xla::F64) store(real);
    if (type == xla::F32) store(static_cast<float>(real));
    if (type == xla::F16) store(static_cast<xla::half>(real));
    if (type == xla::BF16) store(static_cast<xla::bfloat16>(real));
  }
  return literal;
}

inline xla::Window WindowOf(std::string_view text) {
  const auto list = [&](std::string_view key) {
    return NumbersIn(ValueOf(text, key));
  };
  const Numbers sizes = list("size");
  const Numbers strides = list("stride");
  const Numbers pads = list("pad");
  const Numbers base_dilations = list("lhs_dilate");
  const Numbers dilations = list("rhs_dilate");
  const Numbers reversals = list("rhs_reversal");
  xla::Window window;
  for (size_t d = 0; d < sizes.size(); ++d) {
    xla::WindowDimension& dimension = *window.add_dimensions();
    dimension.set_size(sizes[d]);
    dimension.set_stride(strides.empty() ? 1 : strides[d]);
    dimension.set_padding_low(pads.empty() ? 0 : pads[2 * d]);
    dimension.set_padding_high(pads.empty() ? 0 : pads[2 * d + 1]);
    dimension.set_base_dilation(base_dilations.empty() ? 1 : base_dilations[d]);
    dimension.set_window_dilation(dilations.empty() ? 1 : dilations[d]);
    dimension.set_window_reversal(!reversals.empty() && reversals[d] != 0);
  }
  return window;
}

class QuickReader {
 public:
  // Making a configuration costs a tenth of a simplification, so modules share
  // one.
  explicit QuickReader(std::shared_ptr<const xla::HloModuleConfig> config)
      : module_(std::make_unique<xla::HloModule>(
            "case", std::move(config),
            std::make_unique<xla::CompilationEnvironments>())) {}

  // Null for a module that it declines.
  std::unique_ptr<xla::HloModule> Read(std::string_view text) && {
    if (TakeUntil(text, "\n\n") != "HloModule case") return nullptr;
    while (!text.empty()) {
      const std::string_view heading = TakeUntil(text, " {\n");
      std::unique_ptr<xla::HloComputation> computation =
          ReadComputation(TakeUntil(text, "\n}\n"));
      if (computation == nullptr) return nullptr;
      if (heading == "ENTRY main") {
        module_->AddEntryComputation(std::move(computation));
        return std::move(module_);
      }
      computations_.emplace_back(
          heading, module_->AddEmbeddedComputation(std::move(computation)));
      TakeUntil(text, "\n");
    }
    return nullptr;
  }

 private:
  using Instruction = xla::HloInstruction;
  using Opcode = xla::HloOpcode;
  using Operands = absl::Span<Instruction* const>;

  std::unique_ptr<xla::HloComputation> ReadComputation(std::string_view lines) {
    xla::HloComputation::Builder builder("body");
    std::vector<Instruction*> made;
    Instruction* root = nullptr;
    while (!lines.empty()) {
      attributes_ = TakeUntil(lines, "\n");
      const std::string_view name = TakeUntil(attributes_, " = ");
      const bool is_root = name.substr(0, 7) == "  ROOT ";
      if (name.substr(is_root ? 7 : 2) != "v" + std::to_string(made.size()) ||
          attributes_.empty())
        return nullptr;
      const std::string_view shape =
          TakeUntil(attributes_, attributes_[0] == '(' ? ") " : " ");
      const absl::StatusOr<Opcode> opcode =
          xla::StringToHloOpcode(TakeUntil(attributes_, "("));
      if (!opcode.ok() || shape.find('(', 1) != std::string_view::npos ||
          (shape[0] == '(' && *opcode == Opcode::kConstant))
        return nullptr;
      const std::string_view arguments = TakeUntil(attributes_, ")");
      absl::InlinedVector<Instruction*, 4> operands;
      if (*opcode != Opcode::kConstant && *opcode != Opcode::kParameter) {
        for (int64_t id : NumbersIn(arguments)) operands.push_back(made[id]);
      }
      std::unique_ptr<Instruction> instruction =
          Make(*opcode, ShapeOf(shape), arguments, operands);
      if (instruction == nullptr) return nullptr;
      made.push_back(builder.AddInstruction(std::move(instruction)));
      if (is_root) root = made.back();
    }
    return builder.Build(root);
  }

  std::string_view Text(std::string_view key) const {
    return ValueOf(attributes_, key);
  }
  Numbers List(std::string_view key) const { return NumbersIn(Text(key)); }
  int64_t Number(std::string_view key) const {
    return Text(key).empty() ? 1 : List(key)[0];
  }
  bool Flag(std::string_view key) const { return Text(key) == "true"; }
  xla::HloComputation* Named(std::string_view name) const {
    return absl::c_find_if(
               computations_,
               [&](const auto& known) { return known.first == name; })
        ->second;
  }
  xla::HloComputation* Body(std::string_view key = "to_apply") const {
    return Named(Text(key));
  }

  std::unique_ptr<Instruction> MakeConditional(const xla::Shape& shape,
                                               Operands in) const {
    std::vector<xla::HloComputation*> branches;
    for (std::string_view name :
         absl::StrSplit(Text("branch_computations"), absl::ByAnyChar("{, "),
                        absl::SkipEmpty()))
      branches.push_back(Named(name));
    if (branches.empty())
      branches = {Body("true_computation"), Body("false_computation")};
    return Instruction::CreateConditional(shape, in[0], branches,
                                          in.subspan(1));
  }

  std::unique_ptr<Instruction> MakeSlice(const xla::Shape& shape,
                                         Instruction* operand) const {
    Numbers starts;
    Numbers limits;
    Numbers strides;
    for (std::string_view ranges = Text("slice"); ranges.size() > 1;) {
      const Numbers range = NumbersIn(TakeUntil(ranges, "]"));
      starts.push_back(range[0]);
      limits.push_back(range[1]);
      strides.push_back(range.size() > 2 ? range[2] : 1);
    }
    return Instruction::CreateSlice(shape, operand, starts, limits, strides);
  }

  std::unique_ptr<Instruction> MakePad(const xla::Shape& shape,
                                       Operands in) const {
    xla::PaddingConfig padding;
    for (std::string_view axes = Text("padding"); !axes.empty();) {
      const Numbers amounts = NumbersIn(TakeUntil(axes, "x"));
      auto& dimension = *padding.add_dimensions();
      dimension.set_edge_padding_low(amounts[0]);
      dimension.set_edge_padding_high(amounts[1]);
      dimension.set_interior_padding(amounts.size() > 2 ? amounts[2] : 0);
    }
    return Instruction::CreatePad(shape, in[0], in[1], padding);
  }

  static xla::PrecisionConfig DefaultPrecision() {
    xla::PrecisionConfig precision;
    precision.add_operand_precision(xla::PrecisionConfig::DEFAULT);
    precision.add_operand_precision(xla::PrecisionConfig::DEFAULT);
    return precision;
  }

  std::unique_ptr<Instruction> MakeDot(const xla::Shape& shape,
                                       Operands in) const {
    xla::DotDimensionNumbers axes;
    for (int64_t axis : List("lhs_batch_dims"))
      axes.add_lhs_batch_dimensions(axis);
    for (int64_t axis : List("rhs_batch_dims"))
      axes.add_rhs_batch_dimensions(axis);
    for (int64_t axis : List("lhs_contracting_dims"))
      axes.add_lhs_contracting_dimensions(axis);
    for (int64_t axis : List("rhs_contracting_dims"))
      axes.add_rhs_contracting_dimensions(axis);
    return Instruction::CreateDot(shape, in[0], in[1], axes,
                                  DefaultPrecision());
  }

  // XLA 2.22 takes the operands in a list.
  template <typename Class = Instruction, typename... Rest>
  static auto MakeConvolution(int /*preferred*/, const xla::Shape& shape,
                              Operands in, const Rest&... rest)
      -> decltype(Class::CreateConvolve(shape, in[0], in[1], rest...)) {
    return Class::CreateConvolve(shape, in[0], in[1], rest...);
  }
  template <typename Class = Instruction, typename... Rest>
  static auto MakeConvolution(char /*otherwise*/, const xla::Shape& shape,
                              Operands in, const Rest&... rest)
      -> decltype(Class::CreateConvolve(shape, in, rest...)) {
    return Class::CreateConvolve(shape, in, rest...);
  }

  std::unique_ptr<Instruction> Make(Opcode opcode, const xla::Shape& shape,
                                    std::string_view arguments,
                                    Operands in) const {
    const size_t half = in.size() / 2;
    switch (opcode) {
      case Opcode::kParameter:
        return Instruction::CreateParameter(NumbersIn(arguments)[0], shape,
                                            "p");
      case Opcode::kConstant:
        return Instruction::CreateConstant(LiteralOf(shape, arguments));
      case Opcode::kIota:
        return Instruction::CreateIota(shape, Number("iota_dimension"));
      case Opcode::kTuple:
        return Instruction::CreateTuple(in);
      case Opcode::kGetTupleElement:
        return Instruction::CreateGetTupleElement(shape, in[0],
                                                  Number("index"));
      case Opcode::kBroadcast:
        return Instruction::CreateBroadcast(shape, in[0], List("dimensions"));
      case Opcode::kReshape:
        return Instruction::CreateReshape(shape, in[0]);
      case Opcode::kTranspose:
        return Instruction::CreateTranspose(shape, in[0], List("dimensions"));
      case Opcode::kReverse:
        return Instruction::CreateReverse(shape, in[0], List("dimensions"));
      case Opcode::kConcatenate:
        return Instruction::CreateConcatenate(shape, in, Number("dimensions"));
      case Opcode::kConvert:
        return Instruction::CreateConvert(shape, in[0]);
      case Opcode::kBitcastConvert:
        return Instruction::CreateBitcastConvert(shape, in[0]);
      case Opcode::kReducePrecision:
        return Instruction::CreateReducePrecision(
            shape, in[0], Number("exponent_bits"), Number("mantissa_bits"));
      case Opcode::kSlice:
        return MakeSlice(shape, in[0]);
      case Opcode::kPad:
        return MakePad(shape, in);
      case Opcode::kDot:
        return MakeDot(shape, in);
      case Opcode::kDynamicSlice:
        return Instruction::CreateDynamicSlice(shape, in[0], in.subspan(1),
                                               List("dynamic_slice_sizes"));
      case Opcode::kDynamicUpdateSlice:
        return Instruction::CreateDynamicUpdateSlice(shape, in[0], in[1],
                                                     in.subspan(2));
      case Opcode::kCompare:
        return !Text("type").empty()
                   ? nullptr
                   : Instruction::CreateCompare(
                         shape, in[0], in[1],
                         *xla::StringToComparisonDirection(Text("direction")));
      case Opcode::kWhile:
        return Instruction::CreateWhile(shape, Body("condition"), Body("body"),
                                        in[0]);
      case Opcode::kConditional:
        return MakeConditional(shape, in);
      case Opcode::kMap:
        return Instruction::CreateMap(shape, in, Body());
      case Opcode::kCall:
        return Instruction::CreateCall(shape, in, Body());
      case Opcode::kSort:
        return Instruction::CreateSort(shape, Number("dimensions"), in, Body(),
                                       Flag("is_stable"));
      case Opcode::kReduce:
        return Instruction::CreateReduce(shape, in.first(half), in.last(half),
                                         List("dimensions"), Body());
      case Opcode::kReduceWindow:
        return Instruction::CreateReduceWindow(
            shape, in.first(half), in.last(half), WindowOf(Text("window")),
            Body());
      case Opcode::kSelectAndScatter:
        return Instruction::CreateSelectAndScatter(
            shape, in[0], Body("select"), WindowOf(Text("window")), in[1],
            in[2], Body("scatter"));
      case Opcode::kConvolution:
        return MakeConvolution(
            0, shape, in, Number("feature_group_count"),
            Number("batch_group_count"), WindowOf(Text("window")),
            *xla::ParseConvolutionDimensionNumbers(Text("dim_labels")),
            DefaultPrecision());
      case Opcode::kGather:
        return Instruction::CreateGather(
            shape, in[0], in[1],
            xla::HloGatherInstruction::MakeGatherDimNumbers(
                List("offset_dims"), List("collapsed_slice_dims"),
                List("start_index_map"), Number("index_vector_dim"),
                List("operand_batching_dims"),
                List("start_indices_batching_dims")),
            List("slice_sizes"), Flag("indices_are_sorted"));
      case Opcode::kScatter:
        return Instruction::CreateScatter(
            shape, in.first(half), in[half], in.last(half), Body(),
            xla::HloScatterInstruction::MakeScatterDimNumbers(
                List("update_window_dims"), List("inserted_window_dims"),
                List("scatter_dims_to_operand_dims"),
                Number("index_vector_dim"), List("input_batching_dims"),
                List("scatter_indices_batching_dims")),
            Flag("indices_are_sorted"), Flag("unique_indices"));
      default:
        return attributes_.empty() ? MakeElementwise(opcode, shape, in)
                                   : nullptr;
    }
  }

  static std::unique_ptr<Instruction> MakeElementwise(Opcode opcode,
                                                      const xla::Shape& shape,
                                                      Operands in) {
    if (in.size() == 1) return Instruction::CreateUnary(shape, opcode, in[0]);
    if (in.size() == 2)
      return Instruction::CreateBinary(shape, opcode, in[0], in[1]);
    return in.size() == 3
               ? Instruction::CreateTernary(shape, opcode, in[0], in[1], in[2])
               : nullptr;
  }

  std::unique_ptr<xla::HloModule> module_;
  std::vector<std::pair<std::string_view, xla::HloComputation*>> computations_;
  // Of the instruction being read.
  std::string_view attributes_;
};

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_QUICK_READER_H_
