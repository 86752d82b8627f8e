#include "dialects/aten/reader.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/circumstances.h"
#include "dialects/aten/dialect.h"
#include "dialects/aten/expressions.h"
#include "dialects/aten/literals.h"
#include "dialects/aten/results.h"
#include "ops/open_sizes.h"

namespace misfold::aten {
namespace {

class ProgramReader {
 public:
  ProgramReader(const Source& source, const Graph* original)
      : source_(source),
        original_(original),
        tokens_(source.text()),
        functionalizer_(AtenDialect()),
        expressions_(tokens_, functionalizer_, original) {}

  absl::StatusOr<Graph> Read() && {
    while (!tokens_.Peek().empty()) {
      const size_t offset = tokens_.offset();
      if (const absl::Status status = ReadLine(); !status.ok())
        return source_.ErrorAt(offset, status);
    }
    absl::StatusOr<Graph> graph = Finish();
    if (graph.ok()) return graph;
    return source_.ErrorAt(source_.text().size(), graph.status());
  }

 private:
  enum class Place {
    kBeforeFunction,
    kInFunction,
    kAfterReturn,
    kAfterFunction
  };

  absl::Status ReadLine() {
    if (!tokens_.EndsLine()) {
      MISFOLD_RETURN_IF_ERROR(FollowIndentation());
      MISFOLD_RETURN_IF_ERROR(ReadStatement());
    }
    MISFOLD_REQUIRE(tokens_.EndsLine(), "expected the end of the line, found '",
                    tokens_.Peek().substr(0, 40), "'");
    tokens_.Take();
    return absl::OkStatus();
  }

  absl::Status FollowIndentation() {
    const absl::string_view blanks = tokens_.Indentation();
    if (place_ == Place::kInFunction || place_ == Place::kAfterReturn) {
      if (!indentation_) indentation_ = blanks;
      if (blanks == *indentation_ &&
          (place_ == Place::kInFunction || !blanks.empty()))
        return absl::OkStatus();
      place_ = Place::kAfterFunction;
    }
    MISFOLD_REQUIRE(blanks.empty(), "unexpected indentation");
    return absl::OkStatus();
  }

  absl::Status ReadStatement() {
    if (place_ == Place::kAfterReturn) return SkipUnreachedLine();
    if (IsTextToken(tokens_.Peek()) && tokens_.EndsLine(1)) {
      tokens_.Take();
      return absl::OkStatus();
    }
    if (tokens_.Accept("def")) return ReadSignature();
    if (place_ == Place::kInFunction)
      return tokens_.Accept("return") ? ReadReturn() : ReadAssignment();
    const absl::string_view first = tokens_.Peek();
    MISFOLD_REQUIRE(first != "INPUTS", "a program with INPUTS has to be run");
    if (first == "RESULTS" || first == "SOURCE" || first == "GRADIENTS" ||
        (first == "CALLED" && place_ == Place::kBeforeFunction))
      return ReadSetting();
    if (place_ == Place::kAfterFunction || first == "EARLIER")
      return Unsupported(
          "besides f, a program that is only read has imports and constants "
          "before it, and RESULTS");
    return tokens_.Accept("import") ? ReadImport() : ReadAssignment();
  }

  // These words count even where they are not reached.
  absl::Status SkipUnreachedLine() {
    while (!tokens_.EndsLine()) {
      const absl::string_view word = tokens_.Take();
      if (word == "yield" || word == "global")
        return Unsupported("misfold has no ", word);
    }
    return absl::OkStatus();
  }

  absl::Status ReadImport() {
    MISFOLD_RETURN_IF_ERROR(tokens_.Expect("torch"));
    std::string path = "torch";
    while (tokens_.Accept(".")) absl::StrAppend(&path, ".", tokens_.Take());
    if (!tokens_.Accept("as")) return absl::OkStatus();
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view name, tokens_.TakeName());
    return expressions_.Import(name, std::move(path));
  }

  // SOURCE and GRADIENTS are for the target.
  absl::Status ReadSetting() {
    const absl::string_view name = tokens_.Take();
    MISFOLD_RETURN_IF_ERROR(tokens_.Expect("="));
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view text, tokens_.TakeText());
    if (name == "RESULTS") ending_.listed_results = text;
    if (name != "CALLED") return absl::OkStatus();
    for (absl::string_view word : absl::StrSplit(text, ", ")) {
      const auto* found = absl::c_find_if(
          kCircumstances,
          [&](const Circumstance& one) { return one.name == word; });
      MISFOLD_REQUIRE(found != kCircumstances.end(), "CALLED cannot have '",
                      word.substr(0, 40), "'");
      circumstances_ |= 1U << (found - kCircumstances.begin());
    }
    return absl::OkStatus();
  }

  absl::Status ReadReturn() {
    place_ = Place::kAfterReturn;
    MISFOLD_ASSIGN_OR_RETURN(
        const Argument value,
        tokens_.EndsLine() ? Argument() : expressions_.ReadSequence());
    if (!value.is_none())
      ending_.returned = value.is_list() ? value.items : Arguments{value};
    return absl::OkStatus();
  }

  // How many tokens come before the line's "=", or 0 if it has none.
  size_t LengthOfTargets() const {
    int depth = 0;
    for (size_t k = 0; !tokens_.EndsLine(k); ++k) {
      const absl::string_view token = tokens_.Peek(k);
      if (token == "(" || token == "[") ++depth;
      if (token == ")" || token == "]") --depth;
      if (token == "=" && depth == 0) return k;
    }
    return 0;
  }

  // Python works out the value before the targets.
  absl::Status ReadAssignment() {
    const size_t start = tokens_.position();
    const size_t length = LengthOfTargets();
    if (length == 0) return expressions_.ReadSequence().status();
    const bool is_write = tokens_.Peek(length - 1) == "]";
    tokens_.Seek(start + length + 1);
    MISFOLD_ASSIGN_OR_RETURN(Argument value, expressions_.ReadSequence());
    const size_t end = tokens_.position();
    tokens_.Seek(start);
    MISFOLD_RETURN_IF_ERROR(is_write ? ReadWrite(value)
                                     : ReadNames(std::move(value)));
    tokens_.Seek(end);
    return absl::OkStatus();
  }

  absl::Status ReadWrite(const Argument& value) {
    MISFOLD_ASSIGN_OR_RETURN(const Argument part, expressions_.ReadTarget());
    MISFOLD_RETURN_IF_ERROR(tokens_.Expect("="));
    return functionalizer_
        .Call(value.is_tensor() ? "copy_" : "fill_", {part, value})
        .status();
  }

  absl::Status ReadNames(Argument value) {
    const bool unpacks = tokens_.Peek(1) == ",";
    std::vector<absl::string_view> names;
    MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil("=", [&]() -> absl::Status {
      MISFOLD_ASSIGN_OR_RETURN(names.emplace_back(), tokens_.TakeName());
      return absl::OkStatus();
    }));
    if (!unpacks) return expressions_.Assign(names[0], std::move(value));
    MISFOLD_REQUIRE(value.items.size() == names.size(), "expected ",
                    names.size(), " values");
    for (size_t k = 0; k < names.size(); ++k)
      MISFOLD_RETURN_IF_ERROR(
          expressions_.Assign(names[k], std::move(value.items[k])));
    return absl::OkStatus();
  }

  // Those of `f` get what `arguments` has returned.
  absl::Status ReadGivenParameters() {
    Arguments given = std::exchange(ending_.returned, {});
    for (const ProgramInput& input : ending_.inputs)
      expressions_.Forget(input.name);
    MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil(")", [&]() -> absl::Status {
      MISFOLD_ASSIGN_OR_RETURN(const absl::string_view name,
                               tokens_.TakeName());
      MISFOLD_REQUIRE(given_count_ < given.size(), "f has too many parameters");
      return expressions_.Assign(name, std::move(given[given_count_++]));
    }));
    MISFOLD_REQUIRE(given_count_ == given.size(), "f has too few parameters");
    return absl::OkStatus();
  }

  absl::Status ReadSignature() {
    const bool follows_caller = std::exchange(is_caller_, false);
    is_caller_ = circumstances_ != 0 && place_ == Place::kBeforeFunction &&
                 tokens_.Accept("arguments");
    MISFOLD_REQUIRE((is_caller_ || tokens_.Accept("f")) &&
                        tokens_.Accept("(") &&
                        place_ == (follows_caller ? Place::kAfterFunction
                                                  : Place::kBeforeFunction),
                    "expected one function, named f");
    place_ = Place::kInFunction;
    indentation_.reset();
    if (!follows_caller) functionalizer_.EnterFunction();
    MISFOLD_RETURN_IF_ERROR(
        follows_caller ? ReadGivenParameters()
                       : tokens_.ReadUntil(")", [&] { return ReadInput(); }));
    MISFOLD_RETURN_IF_ERROR(tokens_.Expect(":"));
    if (tokens_.EndsLine()) return absl::OkStatus();
    MISFOLD_RETURN_IF_ERROR(ReadStatement());
    place_ = Place::kAfterFunction;
    return absl::OkStatus();
  }

  absl::Status ReadInput() {
    Node input = {.op = AtenDialect().ops().Find("parameter"),
                  .attributes = {{std::ssize(ending_.inputs)}}};
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view name, tokens_.TakeName());
    MISFOLD_REQUIRE(input_names_.insert(name).second, "two inputs are named ",
                    name);
    input.name = std::string(absl::StripPrefix(name, "_"));
    MISFOLD_REQUIRE(tokens_.Accept(":") && IsTextToken(tokens_.Peek()),
                    "the input ", name,
                    " needs a shape, as in x: \"f32[2,3]\"");
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view annotation,
                             tokens_.TakeText());
    Ints named_axes;
    MISFOLD_ASSIGN_OR_RETURN(input.shape, ShapeOfText(annotation, named_axes));
    if (!named_axes.empty())
      LeaveOpen(named_axes, Naming::kBySize, ShapeSpelling::kConstant, input);
    if (tokens_.Accept("=")) {
      MISFOLD_RETURN_IF_ERROR(tokens_.Expect("from_bytes"));
      MISFOLD_ASSIGN_OR_RETURN(input.literal, expressions_.ReadBytes());
      MISFOLD_REQUIRE(input.literal.shape() == input.shape, "the value of ",
                      name, " has another shape");
    }
    const bool is_contiguous =
        (circumstances_ & kTransposedInputs) == 0 || input.shape.rank() < 2;
    ending_.inputs.push_back(
        {name, functionalizer_.AddInput(std::move(input), is_contiguous)});
    return expressions_.Assign(name, ending_.inputs.back().tensor);
  }

  absl::StatusOr<Graph> Finish() {
    MISFOLD_REQUIRE(place_ != Place::kBeforeFunction && !is_caller_,
                    "expected a function named f");
    for (ProgramInput& input : ending_.inputs)
      input.is_changed = functionalizer_.WasChanged(input.tensor);
    MISFOLD_ASSIGN_OR_RETURN(const Arguments results,
                             ResultsOf(ending_, original_));
    MISFOLD_ASSIGN_OR_RETURN(Graph graph,
                             std::move(functionalizer_).Finish(results));
    graph.circumstances = circumstances_;
    return graph;
  }

  const Source& source_;
  const Graph* original_;
  Tokens tokens_;
  Functionalizer functionalizer_;
  ExpressionReader expressions_;
  Place place_ = Place::kBeforeFunction;
  // That of the function's lines.
  std::optional<absl::string_view> indentation_;
  absl::flat_hash_set<absl::string_view> input_names_;
  Ending ending_;
  uint32_t circumstances_ = 0;
  // Whether the last function so far is `arguments`.
  bool is_caller_ = false;
  size_t given_count_ = 0;
};

bool IsInductorReproducer(absl::string_view text) {
  return absl::StrContains(text, "class Repro(") &&
         absl::StrContains(text, "def load_args(");
}

}  // namespace

absl::StatusOr<Graph> ReadProgram(const Source& source, const Graph* original) {
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  absl::StatusOr<Graph> graph = ProgramReader(source, original).Read();
  if (graph.ok() && (graph->circumstances & kOnCuda) == 0) {
    const size_t device = source.text().find("cuda");
    if (device != absl::string_view::npos && device > 0 &&
        absl::StrContains("\"'", source.text()[device - 1]))
      return source.ErrorAt(
          device,
          Unsupported("a program on that device needs CALLED = \"cuda\""));
  }
  if (graph.ok() || !IsInductorReproducer(source.text())) return graph;
  return source.ErrorAt(
      0, Unsupported(
             "this is a script that Inductor wrote, such as "
             "fx_graph_runnable.py. Add these lines at its end, and give it to "
             "`misfold check --target torch`:\n"
             "    reader = torch._dynamo.debug_utils.InputReader()\n"
             "    load_args(reader)\n"
             "    f, INPUTS = mod, reader.args"));
}

}  // namespace misfold::aten
