#include "dialects/onnx/printed_text.h"

#include <onnx/onnx_pb.h>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace misfold {
namespace {

bool IsIdentifier(absl::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name[0]) &&
         absl::c_all_of(
             name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

class TextAdapter {
 public:
  explicit TextAdapter(absl::string_view text)
      : original_(text), result_{.text = std::string(text)} {}

  ParsableText Adapt() && {
    for (size_t i = 0; i < original_.size(); ++i) {
      const char c = original_[i];
      if (c == '#') {
        i = BlankComment(i);
      } else if (c == '[' && brackets_.back() == '{' &&
                 absl::StrContains("{)", previous_)) {
        i = BlankNodeName(i);
      } else if (!absl::ascii_isspace(c)) {
        if (c == '"') i = AdaptString(i);
        FollowBrackets(c);
        previous_ = c;
      }
    }
    return std::move(result_);
  }

 private:
  size_t Find(char c, size_t from) const {
    return std::min(original_.find(c, from), original_.size());
  }

  void Overwrite(size_t first, size_t last, std::string text) {
    text.resize(last + 1 - first, ' ');
    result_.text.replace(first, text.size(), text);
  }

  void FollowBrackets(char c) {
    if (absl::StrContains("({[<", c)) {
      brackets_ += c;
    } else if (absl::StrContains(")}]>", c) && brackets_.size() > 1 &&
               previous_ != '=') {  // => closes nothing.
      brackets_.pop_back();
    }
  }

  // This and the next two return the offset of the last character that they
  // took. The parser itself would not end a comment at a lone carriage return.
  size_t BlankComment(size_t start) {
    const size_t last =
        std::min(original_.find_first_of("\r\n", start), original_.size()) - 1;
    Overwrite(start, last, "");
    return last;
  }

  size_t BlankNodeName(size_t start) {
    const bool is_quoted = original_.substr(start + 1, 1) == "\"";
    const size_t end = Find(']', is_quoted ? Find('"', start + 2) : start);
    if (end >= Find('\n', start)) return start;
    Overwrite(start, end, "");
    return end;
  }

  size_t AdaptString(size_t start) {
    const size_t end = Find('"', start + 1);
    // Between < and >, a name follows its type, and a value follows = or :.
    const bool is_name = brackets_.back() == '<'
                             ? !absl::StrContains("=:", previous_)
                             : brackets_.back() != '[';
    if (!is_name || end >= Find('\n', start)) return end;
    const std::string name(original_.substr(start + 1, end - start - 1));
    // The parser takes a list that starts with no name for an empty one.
    const bool is_parsable =
        name.empty() ? previous_ != '(' : IsIdentifier(name);
    Overwrite(start, end, is_parsable ? name : StandInFor(name));
    return end;
  }

  // Three characters, which is what the shortest name takes with its quotes;
  // and two for no name.
  std::string StandInFor(const std::string& name) {
    constexpr absl::string_view kLetters =
        "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    constexpr size_t kBase = kLetters.size();
    constexpr size_t kStandIns =
        (kBase - 10) * kBase * kBase;  // None starts with a digit.
    if (words_.empty())
      words_ =
          absl::StrSplit(original_, absl::ByAnyChar(" \t\r\n,()[]{}<>=\""));
    std::string& stand_in = stand_ins_[name];
    for (; stand_in.empty() && next_ < kStandIns; ++next_) {
      std::string word = {kLetters[next_ / kBase / kBase],
                          kLetters[next_ / kBase % kBase],
                          kLetters[next_ % kBase]};
      if (name.empty()) word = {'_', word.back()};
      if (words_.contains(word)) continue;
      stand_in = word;
      result_.names[word] = name;
    }
    // With none left, the parser refuses the name where it stands.
    return stand_in.empty() ? "?" : stand_in;
  }

  absl::string_view original_;
  ParsableText result_;
  // Those that are open, after a blank for none.
  std::string brackets_ = " ";
  char previous_ = ' ';
  absl::flat_hash_set<absl::string_view> words_;
  absl::flat_hash_map<std::string, std::string> stand_ins_;
  size_t next_ = 0;
};

class NameRestorer {
 public:
  explicit NameRestorer(const ParsableText& parsable) : parsable_(parsable) {}

  void operator()(std::string& name) const {
    if (const auto found = parsable_.names.find(name);
        found != parsable_.names.end())
      name = found->second;
  }

  // Of a node or a function.
  template <typename Message>
  void InputsAndOutputs(Message& message) const {
    absl::c_for_each(*message.mutable_input(), *this);
    absl::c_for_each(*message.mutable_output(), *this);
  }

  void operator()(onnx::NodeProto& node) const {
    InputsAndOutputs(node);
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) (*this)(*attribute.mutable_g());
    }
  }

  void operator()(onnx::GraphProto& graph) const {
    (*this)(*graph.mutable_name());
    for (auto* infos : {graph.mutable_input(), graph.mutable_output(),
                        graph.mutable_value_info()}) {
      for (onnx::ValueInfoProto& info : *infos) (*this)(*info.mutable_name());
    }
    for (onnx::TensorProto& tensor : *graph.mutable_initializer())
      (*this)(*tensor.mutable_name());
    absl::c_for_each(*graph.mutable_node(), *this);
  }

 private:
  const ParsableText& parsable_;
};

}  // namespace

ParsableText MakeParsable(absl::string_view text) {
  return TextAdapter(text).Adapt();
}

void RestoreNames(const ParsableText& parsable, onnx::ModelProto& model) {
  const NameRestorer restore(parsable);
  restore(*model.mutable_graph());
  for (onnx::FunctionProto& function : *model.mutable_functions()) {
    restore.InputsAndOutputs(function);
    absl::c_for_each(*function.mutable_node(), restore);
  }
}

}  // namespace misfold
