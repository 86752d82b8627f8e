// RNN, GRU and LSTM, unrolled over time.

#include "absl/strings/str_split.h"
#include "dialects/onnx/ops/families.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

struct RecurrentState {
  Value hidden;
  // Only LSTM changes it.
  Value cell;
};

// The weights and activations of one direction.
class RecurrentLayer {
 public:
  RecurrentLayer(const Site& site, int64_t direction,
                 std::vector<std::string> activations)
      : site_(site),
        direction_(direction),
        size_(site[2].size(2)),
        activations_(std::move(activations)) {}

  const Site& site() const { return site_; }
  // x * W + Wb, and h * R + Rb, for one gate.
  Value FromInput(Value x, int gate) const { return Affine(x, 1, gate, gate); }
  Value FromState(Value hidden, int gate) const {
    return Affine(hidden, 2, gate, site_[2].size(1) / size_ + gate);
  }
  Value Both(Value x, Value hidden, int gate) const {
    return FromInput(x, gate) + FromState(hidden, gate);
  }
  // Adds the cell as a gate of LSTM sees it.
  Value Peeping(Value sum, Value cell, int gate) const {
    return site_[7] ? sum + cell * Block(7, gate) : sum;
  }
  Value Activate(int function, Value x) const {
    return *Activated(activations_[function], x);
  }
  Value Gate(int function, Value sum) const {
    const double bound = site_.Real("clip");
    return Activate(function, bound > 0 ? Clipped(sum, -bound, bound) : sum);
  }

 private:
  Value Block(int operand, int64_t block) const {
    return WithoutAxes(site_[operand]
                           .Sliced(0, direction_, direction_ + 1)
                           .Sliced(1, block * size_, (block + 1) * size_),
                       {0});
  }
  Value Affine(Value x, int weights, int gate, int64_t bias) const {
    const Value product =
        x.Core("dot", {Block(weights, gate)},
               {.attributes = {{}, {}, {1}, {1}}, .shape = Shape(x.type())});
    return site_[3] ? product + Block(3, bias) : product;
  }

  const Site& site_;
  int64_t direction_;
  int64_t size_;
  std::vector<std::string> activations_;
};

RecurrentState RnnStep(const RecurrentLayer& layer, Value x,
                       RecurrentState state) {
  return {layer.Gate(0, layer.Both(x, state.hidden, 0)), state.cell};
}

RecurrentState GruStep(const RecurrentLayer& layer, Value x,
                       RecurrentState state) {
  const Value update = layer.Gate(0, layer.Both(x, state.hidden, 0));
  const Value reset = layer.Gate(0, layer.Both(x, state.hidden, 1));
  const Value recalled = layer.site().Int("linear_before_reset") != 0
                             ? reset * layer.FromState(state.hidden, 2)
                             : layer.FromState(reset * state.hidden, 2);
  const Value candidate = layer.Gate(1, layer.FromInput(x, 2) + recalled);
  return {(x.Scalar(1) - update) * candidate + update * state.hidden,
          state.cell};
}

RecurrentState LstmStep(const RecurrentLayer& layer, Value x,
                        RecurrentState state) {
  const auto gate = [&](int number, Value cell) {
    return layer.Gate(
        0, layer.Peeping(layer.Both(x, state.hidden, number), cell, number));
  };
  const Value input = gate(0, state.cell);
  const Value forget = layer.site().Int("input_forget") != 0
                           ? x.Scalar(1) - input
                           : gate(2, state.cell);
  const Value cell = forget * state.cell +
                     input * layer.Gate(1, layer.Both(x, state.hidden, 3));
  return {gate(1, cell) * layer.Activate(2, cell), cell};
}

struct RecurrentKind {
  int64_t gates;
  std::vector<std::string> activations;
  RecurrentState (*step)(const RecurrentLayer&, Value x, RecurrentState);
};

absl::StatusOr<std::vector<std::string>> ActivationsOf(
    const Site& site, const RecurrentKind& kind, int64_t direction) {
  if (site.Text("activations").empty()) return kind.activations;
  const std::vector<std::string> all =
      absl::StrSplit(site.Text("activations"), ',');
  const int64_t count = std::ssize(kind.activations);
  MISFOLD_REQUIRE(std::ssize(all) >= (direction + 1) * count, "it needs ",
                  count, " activation(s) for each direction");
  for (const std::string& name : all) {
    if (name != "Relu" && name != "Tanh" && name != "Sigmoid")
      return Unsupported("misfold has no recurrent activation " + name);
  }
  return std::vector<std::string>(all.begin() + direction * count,
                                  all.begin() + (direction + 1) * count);
}

// Along a new first axis.
Value StackOf(std::vector<Value> parts) {
  for (Value& part : parts) part = part.Reshaped(Concat({1}, part.dims()));
  return Joined(parts, 0);
}

Lowered Unrolled(const Site& site, const RecurrentKind& kind) {
  const auto laid_out = [&](Value x) {
    return site.Int("layout") != 0 ? x.Transposed({1, 0, 2}) : x;
  };
  const Value x = laid_out(site[0]);
  const int64_t length = x.size(0);
  const int64_t size = site[2].size(2);
  const int64_t directions =
      site.Choice("direction") == "bidirectional" ? 2 : 1;
  MISFOLD_REQUIRE(x.rank() == 3 && length > 0 && size > 0,
                  "it needs an input of three dimensions, with a step of time");
  constexpr int64_t kMostSteps = 1 << 12;
  MISFOLD_LIMIT(length <= kMostSteps, "its sequence is beyond the limit of ",
                kMostSteps, " steps");
  MISFOLD_RETURN_IF_ERROR(RequireShape(
      "W", site[1].shape(),
      Shape(x.type(), {directions, kind.gates * size, x.size(2)})));
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("R", site[2].shape(),
                   Shape(x.type(), {directions, kind.gates * size, size})));
  const Value zeros = x.Scalar(0).BroadcastTo({x.size(1), size});
  std::vector<Value> outputs;
  std::vector<Value> hiddens;
  std::vector<Value> cells;
  for (int64_t d = 0; d < directions; ++d) {
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<std::string> activations,
                             ActivationsOf(site, kind, d));
    const RecurrentLayer layer(site, d, activations);
    const auto initial = [&](Value given) {
      return given ? laid_out(given).Sliced(0, d, d + 1).Reshaped(zeros.dims())
                   : zeros;
    };
    RecurrentState state = {initial(site[5]), initial(site[6])};
    std::vector<Value> steps(length, zeros);
    for (int64_t i = 0; i < length; ++i) {
      const int64_t time =
          d == 1 || site.Choice("direction") == "reverse" ? length - 1 - i : i;
      const RecurrentState next = kind.step(
          layer, WithoutAxes(x.Sliced(0, time, time + 1), {0}), state);
      // Beyond the end of its sequence, a row keeps its state and gives zeros.
      const auto while_running = [&](Value inside, Value beyond) {
        return site[4] ? (site[4].Along(0, 2) > site[4].Scalar(time))
                             .Choose(inside, beyond)
                       : inside;
      };
      steps[time] = while_running(next.hidden, zeros);
      state = {while_running(next.hidden, state.hidden),
               while_running(next.cell, state.cell)};
    }
    outputs.push_back(StackOf(steps));
    hiddens.push_back(state.hidden);
    cells.push_back(state.cell);
  }
  return site.Results(
      {StackOf(outputs).Transposed(site.Int("layout") != 0 ? Ints{2, 1, 0, 3}
                                                           : Ints{1, 0, 2, 3}),
       laid_out(StackOf(hiddens)), laid_out(StackOf(cells))});
}

Schema Recurrent(absl::string_view name, int max_operands,
                 std::vector<AttributeSchema> attributes,
                 decltype(Schema::lower) lower) {
  attributes.insert(
      attributes.end(),
      {Label("hidden_size"),
       Choice("direction", {"forward", "reverse", "bidirectional"}),
       Text("activations", Type::kTexts), Real("clip", 0), Flag("layout", 14),
       Omissions(), OutputCount()});
  return {.name = name,
          .operands = {3, max_operands},
          .attributes = std::move(attributes),
          .since = 7,
          .lower = lower};
}

}  // namespace

std::vector<Schema> RecurrentOps() {
  return {
      Recurrent("RNN", 6, {},
                [](const Site& s) {
                  return Unrolled(s, {1, {"Tanh"}, RnnStep});
                }),
      Recurrent("GRU", 6, {Flag("linear_before_reset")},
                [](const Site& s) {
                  return Unrolled(s, {3, {"Sigmoid", "Tanh"}, GruStep});
                }),
      Recurrent(
          "LSTM", 8, {Flag("input_forget")},
          [](const Site& s) {
            return Unrolled(s, {4, {"Sigmoid", "Tanh", "Tanh"}, LstmStep});
          }),
  };
}

}  // namespace misfold::onnx_ops
