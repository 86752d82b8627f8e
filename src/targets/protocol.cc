#include "targets/protocol.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "targets/options.h"

namespace misfold {
namespace {

// Debian's Abseil has a string_view of its own.
absl::string_view View(std::string_view text) {
  return {text.data(), text.size()};
}

absl::string_view FieldOf(const Dialect& dialect) {
  return dialect.field.empty() ? dialect.name : dialect.field;
}

absl::Status AppendGraph(const Request& request, std::string& bytes) {
  const Dialect& dialect = DialectToSend(*request.graph);
  MISFOLD_ASSIGN_OR_RETURN(const std::string written,
                           dialect.write(*request.graph));
  // What follows a large model must not make the string move.
  if (written.size() > bytes.capacity()) bytes.reserve(2 * written.size());
  wire::Append(bytes, std::string(FieldOf(dialect)), written);
  if (request.graph->devices > 1)
    wire::Append(bytes, "devices", absl::StrCat(request.graph->devices));
  for (const Circumstance* circumstance : CircumstancesOf(*request.graph))
    wire::Append(bytes, "circumstance", std::string(circumstance->name));
  return absl::OkStatus();
}

void AppendInputNames(const Request& request, std::string& bytes) {
  const Dialect& dialect = DialectOf(*request.graph);
  if (dialect.input_names == nullptr) return;
  for (const std::string& name : dialect.input_names(*request.graph))
    wire::Append(bytes, "input", name);
}

// Whether `answered` is `sent` and nothing else. A generated graph can have
// attributes that its file spells in another way, or not at all. Such a graph
// differs from itself once it has been written and read.
bool IsSentGraph(const Graph& answered, const Graph& sent) {
  const uint64_t sent_print = Fingerprint(sent);
  const uint64_t answered_print = Fingerprint(answered);
  if (answered_print == sent_print) return true;
  if (sent.original != nullptr && sent.original->fingerprint == sent_print)
    return false;
  const Dialect& dialect = DialectOf(sent);
  absl::StatusOr<std::string> bytes = dialect.write(sent);
  if (!bytes.ok()) return false;
  const absl::StatusOr<Graph> read =
      ReadRewritten(dialect, {.bytes = *std::move(bytes)}, {&sent});
  return read.ok() && Fingerprint(*read) == answered_print;
}

std::pair<std::string, std::string> SplitOnce(absl::string_view text,
                                              char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

}  // namespace

void AddToGreeting(const wire::Field& field, Greeting& greeting) {
  TargetInfo& info = greeting.info;
  const absl::string_view value = View(field.value);
  if (field.key == "version") {
    greeting.version = std::string(value);
  } else if (field.key == "option" || field.key == "list") {
    const auto [name, values] = SplitOnce(value, '=');
    const auto [default_value, others] = SplitOnce(values, '|');
    OptionInfo& option =
        info.options.emplace_back(OptionInfo{.name = name,
                                             .default_value = default_value,
                                             .is_list = field.key == "list"});
    (option.is_list ? option.members : option.alternatives) =
        absl::StrSplit(others, '|', absl::SkipEmpty());
  } else if (field.key == "values") {
    const auto [name, values] = SplitOnce(value, '=');
    for (OptionInfo& option : info.options)
      if (option.name == name) option.values = absl::StrSplit(values, '|');
  } else if (field.key == "preset") {
    const auto [name, settings] = SplitOnce(value, ' ');
    info.presets[name] = OptionsOfText(settings);
  } else if (field.key == "unoptimized") {
    info.unoptimized = OptionsOfText(value);
  } else if (field.key == "allow") {
    const auto [name, rest] = SplitOnce(value, '|');
    const auto [stages, source] = SplitOnce(rest, '|');
    info.allowances.push_back(
        {name, absl::StrSplit(stages, ',', absl::SkipEmpty()), source});
  } else if (field.key == "rule") {
    info.rules.emplace_back(value);
  } else if (field.key == "alias" || field.key == "alias-in-any-stage") {
    const auto [pass, name] = SplitOnce(value, '=');
    info.aliases[pass] = {name, /*spans_stages=*/field.key != "alias"};
  } else if (field.key == "cost") {
    const auto [name, number] = SplitOnce(value, '=');
    int cost = 0;
    if (!absl::SimpleAtoi(number, &cost) || cost < 1) return;
    if (name == "build") info.costs.build = cost;
    if (name == "alone") info.costs.alone = cost;
    if (name == "rules") info.costs.rules = cost;
    if (name == "execution") info.costs.execution = cost;
  } else if (field.key == "types") {
    for (absl::string_view name : absl::StrSplit(value, ',')) {
      if (const std::optional<DType> type = TypeNamed(name))
        info.types |= Only(*type);
    }
  } else if (field.key == "batch") {
    constexpr int kLargestBatch = 1024;
    info.batch_size = absl::SimpleAtoi(value, &info.batch_size)
                          ? std::clamp(info.batch_size, 1, kLargestBatch)
                          : 1;
  } else if (field.key == "executes") {
    info.executes = true;
    info.executes_with = std::string(value);
  } else if (field.key == "reads" && value == "stablehlo") {
    info.reads_stablehlo = true;
  } else if (field.key == "reads" || field.key == "format") {
    if (const Dialect* dialect = FindDialect(value)) info.dialect = dialect;
  } else if (field.key == "other-format") {
    if (const Dialect* dialect = FindDialect(value))
      info.other_dialects.push_back(dialect);
  } else if (field.key == "blame") {
    info.blame_option = std::string(value);
  } else if (field.key == "switch-option") {
    const auto [name, values] = SplitOnce(value, '=');
    info.switch_option = name;
    info.switches_of_build = absl::StrSplit(values, '|', absl::SkipEmpty());
  } else if (field.key == "code-share") {
    constexpr int kLargestShare = 90;
    info.takes_circumstances = true;
    if (absl::SimpleAtoi(value, &info.code_percent))
      info.code_percent = std::clamp(info.code_percent, 0, kLargestShare);
  } else if (field.key == "circumstances") {
    info.takes_circumstances = true;
    info.circumstances = SplitList(value);
  } else if (field.key == "shards") {
    info.takes_devices = true;
  } else if (field.key == "op-by-op") {
    info.works_op_by_op = true;
  } else if (field.key == "merge") {
    greeting.merges = true;
  } else if (field.key == "verifies") {
    greeting.verifies = true;
  }
}

Batch EncodeBatch(absl::Span<const Request> requests) {
  Batch batch;
  std::string& bytes = batch.bytes;
  for (const Request& request : requests) {
    if (!request.program.empty()) {
      wire::Append(bytes, "program", request.program);
      for (const std::string& message : request.lacking)
        wire::Append(bytes, "decompose", message);
      if (request.wants_gradients) wire::Append(bytes, "gradients");
    } else if (request.graph == nullptr) {
      wire::Append(bytes, "stablehlo", request.stablehlo);
    } else {
      batch.error = AppendGraph(request, bytes);
      if (!batch.error.ok()) break;
    }
    ++batch.size;
    for (const auto& [name, value] : request.options)
      wire::Append(bytes, "option", absl::StrCat(name, "=", value));
    if (!request.inputs.empty()) AppendInputNames(request, bytes);
    for (const Tensors& inputs : request.inputs) {
      wire::Append(bytes, "inputs");
      for (const Tensor& input : inputs)
        wire::Append(
            bytes, "tensor",
            absl::StrCat(input.shape().ToString(), "\n", input.ToBytes()));
    }
    if (request.trace) wire::Append(bytes, "trace");
    if (!request.wants_rules) wire::Append(bytes, "no-rules");
    if (!request.last_stage.empty())
      wire::Append(bytes, "until", request.last_stage);
  }
  wire::Append(bytes, "end");
  return batch;
}

void AnswerDecoder::Add(const wire::Field& field) {
  if (field.key == "fired") answer_.fired.emplace_back(field.value);
  if (field.key == "code") answer_.kinds_of_code.emplace_back(field.value);
  if (field.key == "switch") answer_.switches.emplace_back(field.value);
  if (field.key == "note") answer_.notes.emplace_back(field.value);
  if (field.key == "last-pass" && answer_.failure.kind == Kind::kCrash) {
    answer_.failure.place.pass = std::string(field.value);
    answer_.failure.place.canonical.emplace();
    absl::StrAppend(&answer_.failure.message,
                    "\nThe last pass to start: ", View(field.value));
  }
  if (ended()) return;
  const std::string_view key = field.key;
  const absl::string_view value = View(field.value);
  if (key == "last-pass") {
    place_.pass = std::string(value);
    place_.canonical.emplace();
  } else if (key == "stage") {
    place_ = {.stage = std::string(value)};
    has_outputs_ = false;
  } else if (key == "allow") {
    allowances_.emplace_back(value);
  } else if (key == "pass") {
    place_.pass = std::string(value);
    place_.sweep = 0;
  } else if (key == "sweep") {
    if (!absl::SimpleAtoi(value, &place_.sweep))
      Decline("the worker answered garbage: a sweep that is no number");
  } else if (const Dialect* dialect = DialectOfField(View(key))) {
    AddGraphOf(*dialect, value);
  } else if (key == "generic" && original_ == nullptr) {
    absl::StatusOr<Graph> given =
        ReadRewritten(*FindDialect("stablehlo"),
                      {.name = "given", .bytes = std::string(value)}, {});
    if (given.ok() || answer_.stages.empty()) AddStage(std::move(given));
  } else if (key == "reference" && original_ != nullptr) {
    AddReference(value);
  } else if (key == "unchanged") {
    answer_.stages.push_back({.place = place_});
  } else if (key == "outputs") {
    if (!std::exchange(has_outputs_, true) || answer_.stages.empty() ||
        answer_.stages.back().outputs.empty())
      answer_.stages.push_back({.place = place_,
                                .allowances = allowances_,
                                .first_unread = first_unread_});
    answer_.stages.back().outputs.emplace_back();
  } else if (key == "tensor") {
    AddOutput(value);
  } else if (key == "skip") {
    Decline(value.empty() ? "the worker gave no reason" : std::string(value));
  } else if (key == "crash-anywhere") {
    Fail(Kind::kCrash, std::string(value), Cause::kCrashAnywhere);
  } else if (key == "error-in-pass") {
    Fail(Kind::kInvalidOutput, std::string(value), Cause::kErrorInFunction);
  } else if (key == "invalid-output" || key == "contract" || key == "hang" ||
             key == "crash") {
    Fail(KindNamed(View(key)).value_or(Kind::kCrash), std::string(value));
  }
}

void AnswerDecoder::Fail(Kind kind, std::string message, Cause cause) {
  if (ended()) return;
  // The target's own verifier may only run some passes later.
  const bool confirms = kind == Kind::kInvalidOutput && malformed_after_;
  answer_.failure = {kind, confirms ? *malformed_after_ : place_,
                     std::move(message), cause};
}

void AnswerDecoder::Decline(absl::string_view reason) {
  if (!ended()) answer_.skipped = Skip(reason);
}

const Dialect* AnswerDecoder::DialectOfField(absl::string_view key) const {
  if (original_ != nullptr && key == FieldOf(DialectOf(*original_)))
    return &DialectOf(*original_);
  for (const Dialect* dialect : Dialects()) {
    if (key == FieldOf(*dialect) ||
        (key == dialect->name && dialect == &CoreDialect()))
      return dialect;
  }
  return nullptr;
}

void AnswerDecoder::AddGraph(absl::string_view text) {
  AddGraphOf(original_ != nullptr ? DialectOf(*original_) : CoreDialect(),
             text);
}

void AnswerDecoder::AddGraphOf(const Dialect& dialect,
                               absl::string_view bytes) {
  if (original_ == nullptr && dialect.read_rewritten != nullptr &&
      !dialect.has_programs)
    return Decline("the worker answered garbage: a model, but none was sent");
  std::vector<const Graph*> relatives = {original_};
  for (const Stage& stage : answer_.stages) {
    if (stage.graph) relatives.push_back(&*stage.graph);
  }
  absl::StatusOr<Graph> graph = ReadRewritten(
      dialect, {.name = "optimized", .bytes = std::string(bytes)}, relatives);
  if (original_ == nullptr && dialect.has_programs && !graph.ok()) {
    // The place is in a text that the user has never seen.
    const absl::string_view message = graph.status().message();
    return Decline(SplitOnce(message, ' ').second);
  }
  const bool is_unread =
      absl::IsUnimplemented(graph.status()) || (verified_ && !graph.ok());
  if (original_ == nullptr ||
      (!dialect.answers_with_whole_models &&
       (!is_unread || IsMalformedRewrite(graph.status()))))
    return AddStage(std::move(graph));
  if (graph.ok() &&
      (relatives.size() == 1
           ? IsSentGraph(*graph, *original_)
           : Fingerprint(*graph) == Fingerprint(*relatives.back()))) {
    answer_.stages.push_back({.place = place_});
  } else if (is_unread) {
    if (dialect.has_core_ops && !malformed_after_ &&
        absl::IsInvalidArgument(graph.status()))
      malformed_after_ = place_;
    unread_ = graph.status();
    answer_.has_unread_stage = true;
    if (first_unread_.empty())
      first_unread_ = place_.pass.empty() ? place_.stage : place_.pass;
  } else {
    AddStage(std::move(graph));
  }
}

void AnswerDecoder::AddReference(absl::string_view bytes) {
  const Dialect& own = DialectOf(*original_);
  absl::StatusOr<Graph> graph = ReadRewritten(
      own.has_core_ops ? CoreDialect() : own,
      {.name = "reference", .bytes = std::string(bytes)}, {original_});
  if (!graph.ok())
    return Decline(
        absl::StrCat("misfold cannot read the reference: ",
                     SplitOnce(graph.status().message(), ' ').second));
  answer_.stages.push_back(
      {.place = place_, .graph = *std::move(graph), .is_reference = true});
}

void AnswerDecoder::AddStage(absl::StatusOr<Graph> graph) {
  if (graph.ok()) {
    const Stage stage = {.place = place_,
                         .allowances = allowances_,
                         .first_unread = std::exchange(first_unread_, "")};
    if (original_ == nullptr) {
      answer_.stages.emplace_back(stage).graph = *std::move(graph);
    } else {
      AddGraphStages(stage, *std::move(graph), answer_);
    }
  } else if (IsMalformedRewrite(graph.status()) ||
             (absl::IsInvalidArgument(graph.status()) && !verified_)) {
    Fail(InvalidOutput(graph.status()));
  } else {
    Decline(absl::StrCat("misfold cannot read the answer: ",
                         graph.status().message()));
  }
}

Answer AnswerDecoder::Finish() && {
  if (!unread_.ok() &&
      (answer_.stages.empty() || answer_.stages.back().outputs.empty()))
    AddStage(unread_);
  return std::move(answer_);
}

void AnswerDecoder::AddOutput(absl::string_view encoded) {
  const auto [shape_text, bytes] = SplitOnce(encoded, '\n');
  const absl::StatusOr<Shape> shape = ParseOwnShape(shape_text);
  absl::StatusOr<Tensor> tensor =
      shape.ok() ? Tensor::FromBytes(*shape, bytes) : shape.status();
  if (answer_.stages.empty() || answer_.stages.back().outputs.empty())
    return Decline("the worker answered garbage: a tensor outside outputs");
  if (tensor.ok())
    return answer_.stages.back().outputs.back().push_back(*std::move(tensor));
  answer_.stages.pop_back();
  Decline(
      absl::StrCat("the worker answered garbage: ", tensor.status().message()));
}

Failure InvalidOutput(const absl::Status& reading) {
  return {.kind = Kind::kInvalidOutput,
          .message = std::string(reading.message()),
          .cause = absl::IsOutOfRange(reading) ? Cause::kPinnedSize
                                               : Cause::kInMessage};
}

std::string CrashMessage(absl::string_view death, absl::string_view printed) {
  // The last message of a fatal log or a sanitizer, or else the last line.
  const std::string lines = absl::StrCat("\n", printed);
  const absl::string_view output = absl::StripTrailingAsciiWhitespace(lines);
  size_t fatal = absl::string_view::npos;
  for (absl::string_view sign : {"\nF0", "\nF1", ": F ", "SUMMARY: "}) {
    if (fatal == absl::string_view::npos) fatal = output.rfind(sign);
  }
  absl::string_view cause = output.substr(output.rfind('\n', fatal) + 1);
  for (absl::string_view trailer : {"\n***", "\n===", "\n[symbolize_"})
    cause = cause.substr(0, cause.find(trailer));
  // A log line's time and thread stand before its source file.
  if (const size_t source = std::min(cause.find(".cc:"), cause.find(".h:"));
      source < cause.find("] ") && fatal != absl::string_view::npos) {
    cause.remove_prefix(cause.find_last_of(" /", source) + 1);
  }
  constexpr size_t kLongestCause = 500;
  return absl::StrCat(
      death, cause.empty() ? "" : ": ",
      absl::StrReplaceAll(cause.substr(0, kLongestCause), {{"\n", " "}}));
}

}  // namespace misfold
