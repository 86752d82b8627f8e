#include "dialects/hlo/reader.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/bitcast.h"
#include "dialects/hlo/directives.h"
#include "dialects/hlo/placement.h"
#include "dialects/hlo/values.h"
#include "dialects/list.h"
#include "ir/axes.h"
#include "ir/verifier.h"
#include "value/limits.h"

namespace misfold {
namespace {

struct Computation {
  Body body;
  int depth = 0;
  int64_t inlined_ops = 0;
};

// Whether operands and attributes leave the result's shape open.
bool NeedsStatedShape(const Op& op) {
  return op.declares_dims || op.max_operands == 0 || op.name == "convert" ||
         op.name == "bitcast-convert" || !op.dialect.empty();
}

class ModuleReader {
 public:
  explicit ModuleReader(const Source& source)
      : source_(source),
        scanner_(source),
        directives_(source),
        placement_(scanner_) {}

  absl::StatusOr<Graph> Read(const Graph* original) && {
    ReadHeader();
    std::optional<Graph> entry;
    do {
      const size_t start = scanner_.Position();
      const bool is_entry = scanner_.AcceptWord("ENTRY");
      if (is_entry && entry)
        scanner_.FailAt(start, Invalid("the module has a second ENTRY"));
      is_entry_ = is_entry;
      ReadComputation();
      if (is_entry || (!entry && scanner_.AtEnd())) {
        entry = std::move(graph_);
        continue;
      }
      const std::string name = graph_.name;
      current_.body = std::make_shared<const Graph>(std::move(graph_));
      if (!computations_.emplace(name, current_).second)
        scanner_.FailAt(start,
                        Invalid("computation ", name, " is defined twice"));
    } while (!scanner_.AtEnd());
    if (!missing_.empty()) {
      if (absl::IsUnimplemented(scanner_.error()))
        missing_.emplace_back(scanner_.error().message());
      return Unsupported(absl::StrJoin(missing_, "\n  "));
    }
    MISFOLD_RETURN_IF_ERROR(scanner_.error());
    entry->opset = opset_;
    // A dialect that has no version to state is told by its ops.
    for (const Node& node : entry->nodes) {
      const Dialect* dialect = FindDialect(node.op->dialect);
      if (dialect != nullptr && dialect->search.last_version == 0)
        entry->dialect = dialect;
    }
    absl::StatusOr<Graph> placed =
        placement_.Apply(*std::move(entry), original);
    if (!placed.ok()) return source_.ErrorAt(0, placed.status());
    directives_.AttachTo(*placed);
    return placed;
  }

 private:
  // Reading goes on, so that one message lists all that misfold lacks.
  void NoteMissing(size_t offset, const std::string& what) {
    if (scanner_.ok() && noted_.insert(what).second)
      missing_.emplace_back(
          source_.ErrorAt(offset, Invalid("misfold has no ", what)).message());
  }

  // Gives the target, if they are those of a custom-call.
  absl::string_view SkipAttributesOfOp(Node& node) {
    absl::string_view target;
    while (scanner_.Accept(',')) {
      const size_t key_start = scanner_.Position();
      const absl::string_view key = scanner_.Name("an attribute");
      scanner_.Expect('=');
      const size_t start = scanner_.Position();
      if (key == "sharding" && placement_.ReadSharding(node, false)) continue;
      // The op has no other attribute, or is refused anyway.
      directives_.Skip(key, key_start, scanner_);
      // As in dim_labels=b01f_01io->b01f, and in lists of replicas.
      while (scanner_.Adjacent() != '\0' &&
             !absl::StrContains(", \t\r\n}", scanner_.Adjacent())) {
        if (!scanner_.Accept("->") && !scanner_.Accept("<="))
          scanner_.SkipValue();
      }
      if (key == "custom_call_target")
        target = source_.text().substr(
            start, source_.text().size() - scanner_.remaining() - start);
    }
    return target;
  }

  // XLA's back ends turn topk into a custom-call, and a constraint on a
  // sharding is one too. Any other op that is not in the table leaves a node
  // that only has its shape.
  absl::Status AddOtherOp(absl::string_view name, size_t start, Node node) {
    node.op = ops_.Find("topk");
    ReadArguments(node);
    const absl::string_view target = SkipAttributesOfOp(node);
    if (!scanner_.ok()) return absl::OkStatus();
    if (target == "\"TopK\"" && !LeadingDims(node.shape).empty()) {
      node.attributes = {{LeadingDims(node.shape).back()}, {1}};
      return Add(std::move(node));
    }
    if (target == "\"Sharding\"" ||
        target == "\"xla.sdy.FuncResultSharding\"") {
      node.op = ops_.Find("copy");
      return Add(std::move(node));
    }
    NoteMissing(start, target.empty() ? absl::StrCat("op '", name, "'")
                                      : absl::StrCat(name, " to ", target));
    graph_.Append(std::move(node));
    return absl::OkStatus();
  }

  // `owner` is what has them: a module or a computation.
  void ReadAttributesOf(absl::string_view owner) {
    while (scanner_.Accept(',')) {
      const size_t start = scanner_.Position();
      const absl::string_view key = scanner_.Name("an attribute");
      scanner_.Expect('=');
      if (key == "opset") {
        opset_ =
            static_cast<int>(std::clamp<int64_t>(scanner_.Integer(), 0, 99));
      } else if (!placement_.ReadOfModule(key)) {
        SkipAttribute(key, start, owner);
      }
    }
  }

  void SkipAttribute(absl::string_view key, size_t start,
                     absl::string_view owner) {
    if (!directives_.Skip(key, start, scanner_))
      NoteMissing(start, absl::StrCat("attribute '", key, "' of ", owner));
  }

  // The tables of stack frames have lines such as 1 "name" and 2 {key=value}.
  void SkipTables() {
    for (absl::string_view table :
         {"FileNames", "FunctionNames", "FileLocations", "StackFrames"}) {
      if (!scanner_.AcceptWord(table)) continue;
      while (absl::ascii_isdigit(scanner_.Peek())) {
        scanner_.Integer();
        scanner_.SkipValue();
      }
    }
  }

  void ReadHeader() {
    if (scanner_.AcceptWord("HloModule")) {
      scanner_.Name("the module's name");
      ReadAttributesOf("a module");
    }
    SkipTables();
  }

  void ReadComputation() {
    const size_t start = scanner_.Position();
    graph_ = {.name = std::string(scanner_.Name("a computation"))};
    graph_.nodes.reserve(16);
    current_ = {};
    ids_.clear();
    layouts_.clear();
    if (scanner_.Peek() == '(') {
      scanner_.SkipValue();
      if (!scanner_.Accept("->")) scanner_.FailExpecting("'->'");
      ReadShape(scanner_);
    }
    scanner_.Expect('{');
    do {
      ReadInstruction();
    } while (scanner_.ok() && !scanner_.Accept('}'));
    ReadAttributesOf("a computation");
    SkipTables();
    if (graph_.root == kNoNode) graph_.root = graph_.size() - 1;
    current_.inlined_ops += graph_.size();
    scanner_.FailAt(start, CheckComputation());
  }

  absl::Status CheckComputation() const {
    MISFOLD_LIMIT(current_.depth <= kMaxNesting,
                  "computations nest beyond the limit of ", kMaxNesting);
    MISFOLD_LIMIT(current_.inlined_ops <= kMaxInlinedOps,
                  "with its calls, this computation is beyond the limit of ",
                  kMaxInlinedOps, " ops");
    return At(graph_.name, VerifyParameters(graph_));
  }

  void ReadInstruction() {
    const size_t start = scanner_.Position();
    const bool is_root = scanner_.AcceptWord("ROOT");
    if (is_root && graph_.root != kNoNode)
      scanner_.FailAt(start, Invalid("the computation has a second ROOT"));
    const absl::string_view name = scanner_.Name(
        graph_.size() == 0 ? "an instruction" : "an instruction or '}'");
    scanner_.Expect('=');
    Layout layout;
    const bool has_shape = !AtOp();
    Node node{.shape = has_shape ? ReadShape(scanner_, &layout) : Shape()};
    directives_.NoteLayout(layout, start);
    const size_t op_start = scanner_.Position();
    const absl::string_view op_name = scanner_.Name("an op");
    const bool is_bitcast = op_name == "bitcast";
    node.op = ops_.Find(is_bitcast ? "copy" : op_name);
    if (node.op == nullptr) {
      scanner_.FailAt(op_start, AddOtherOp(op_name, op_start, std::move(node)));
    } else {
      if (!has_shape && (is_bitcast || NeedsStatedShape(*node.op)))
        scanner_.FailAt(op_start, Invalid(op_name,
                                          " needs a shape in front of it, such "
                                          "as f32[2,3]"));
      node.attributes = DefaultAttributes(*node.op);
      ReadArguments(node);
      const size_t sharding = ReadAttributes(node, op_start);
      if (scanner_.ok() && !has_shape)
        scanner_.FailAt(op_start, At(op_name, SetInferredShape(node)));
      if (scanner_.ok() && sharding != 0)
        ReadShardingAt(sharding, node, is_root);
      if (!scanner_.ok()) return;
      scanner_.FailAt(op_start, is_bitcast ? AddBitcast(node, layout)
                                           : Add(std::move(node)));
    }
    if (!scanner_.ok()) return;
    const NodeId id = graph_.size() - 1;
    graph_[id].name = std::string(name);
    if (layout.minor_to_major) layouts_[id] = std::move(layout);
    if (!ids_.emplace(name, id).second)
      scanner_.FailAt(start, Invalid(name, " is defined twice"));
    if (is_root) graph_.root = id;
  }

  // It needs the node's shape, which may depend on the attributes after it.
  void ReadShardingAt(size_t start, Node& node, bool is_root) {
    const size_t end = scanner_.Position();
    scanner_.Rewind(start);
    if (!placement_.ReadSharding(node, is_root && is_entry_))
      directives_.NoteOtherSharding(is_entry_ &&
                                        node.op->role == Role::kParameter &&
                                        node.shape.is_tuple(),
                                    start);
    scanner_.Rewind(end);
  }

  // Whether "op(" comes next, and not a shape.
  bool AtOp() {
    const size_t start = scanner_.Position();
    const bool is_op = !scanner_.Word().empty() && scanner_.Peek() == '(';
    scanner_.Rewind(start);
    return is_op;
  }

  absl::Status SetInferredShape(Node& node) const {
    // A dot or a convolution is told its type. It is the widest operand's.
    DType& type = node.shape.type = DType::kPred;
    for (NodeId id : node.operands) {
      const DType own = graph_[id].shape.type;
      if (std::pair(IsFloat(own), BitWidth(own)) >
          std::pair(IsFloat(type), BitWidth(type)))
        type = own;
    }
    MISFOLD_ASSIGN_OR_RETURN(node.shape, InferShape(graph_, node));
    return absl::OkStatus();
  }

  absl::Status Add(Node node) {
    MISFOLD_RETURN_IF_ERROR(VerifyNode(graph_, node));
    graph_.Append(std::move(node));
    return absl::OkStatus();
  }

  absl::Status AddBitcast(const Node& node, const Layout& layout) {
    MISFOLD_REQUIRE(node.operands.size() == 1, "bitcast takes one operand");
    directives_.NoteBitcast();
    return AppendBitcast(ops_, graph_, node.operands[0],
                         layouts_[node.operands[0]], node.shape, layout)
        .status();
  }

  void ReadArguments(Node& node) {
    scanner_.Expect('(');
    if (node.op->role == Role::kParameter) {
      node.attributes[0] = {scanner_.Integer()};
    } else if (node.op->role == Role::kConstant) {
      node.literal = ReadLiteral(scanner_, node.shape);
    } else {
      return scanner_.ItemsUntil(
          ')', [&] { node.operands.push_back(ReadOperand()); });
    }
    scanner_.Expect(')');
  }

  NodeId ReadOperand() {
    const std::optional<Shape> stated =
        AtShape(scanner_) ? std::optional(ReadShape(scanner_)) : std::nullopt;
    const size_t start = scanner_.Position();
    const absl::string_view name = scanner_.Name("an operand");
    const auto found = ids_.find(name);
    if (found == ids_.end()) {
      scanner_.FailAt(start, Invalid(name, " is not defined before this use"));
      return kNoNode;
    }
    NodeId id = found->second;
    while (scanner_.ok() && scanner_.Accept('#')) id = ReadElementOf(id, start);
    const Shape& shape = graph_[id].shape;
    if (stated && *stated != shape)
      scanner_.FailAt(start, Invalid(name, " is ", shape.ToString(), ", not ",
                                     stated->ToString()));
    return id;
  }

  // Newer dumps write `t#1` for an element of a tuple.
  NodeId ReadElementOf(NodeId tuple, size_t start) {
    const int64_t index = scanner_.Integer();
    const Shape& shape = graph_[tuple].shape;
    if (!scanner_.ok() || index < 0 || index >= std::ssize(shape.parts)) {
      scanner_.FailAt(start,
                      Invalid(shape.ToString(), " has no element ", index));
      return tuple;
    }
    return graph_.Append({.op = ops_.Find("get-tuple-element"),
                          .shape = shape.parts[index],
                          .operands = {tuple},
                          .attributes = {{index}}});
  }

  // Gives where the node's sharding is, or 0.
  size_t ReadAttributes(Node& node, size_t op_start) {
    const std::vector<Spelling>& spellings = node.op->spelling;
    size_t sharding = 0;
    uint32_t seen = 0;
    while (scanner_.Accept(',')) {
      const size_t start = scanner_.Position();
      const absl::string_view key = scanner_.Name("an attribute");
      scanner_.Expect('=');
      const auto spelling = absl::c_find_if(
          spellings, [&](const Spelling& known) { return known.key == key; });
      if (key == "sharding") {
        sharding = scanner_.Position();
        scanner_.SkipValue();
        continue;
      }
      if (spelling == spellings.end()) {
        SkipAttribute(key, start, node.op->name);
        continue;
      }
      const uint32_t bit = 1U << (spelling - spellings.begin());
      if ((seen & bit) != 0)
        scanner_.FailAt(start, Invalid(key, " is given twice"));
      seen |= bit;
      ReadSpelled(*spelling, node);
    }
    for (size_t i = 0; i < spellings.size(); ++i) {
      if (!spellings[i].optional && (seen & (1U << i)) == 0)
        scanner_.FailAt(
            op_start,
            Invalid(node.op->name, " needs the attribute ", spellings[i].key));
    }
    return sharding;
  }

  void ReadSpelled(const Spelling& spelling, Node& node) {
    if (spelling.syntax == Syntax::kBodies) {
      scanner_.Expect('{');
      scanner_.ItemsUntil('}', [&] { node.bodies.push_back(ReadBody()); });
    } else if (spelling.syntax == Syntax::kBody) {
      node.bodies.resize(
          std::max<size_t>(node.bodies.size(), spelling.field + 1));
      node.bodies[spelling.field] = ReadBody();
    } else {
      ReadAttribute(scanner_, spelling, node);
    }
  }

  Body ReadBody() {
    const size_t start = scanner_.Position();
    const absl::string_view name = scanner_.Name("a computation's name");
    const auto found = computations_.find(name);
    if (found == computations_.end()) {
      scanner_.FailAt(start, Invalid("computation ", name,
                                     " is not defined before this use"));
      return nullptr;
    }
    current_.depth = std::max(current_.depth, found->second.depth + 1);
    current_.inlined_ops += found->second.inlined_ops;
    return found->second.body;
  }

  const OpTable& ops_ = Ops();
  const Source& source_;
  Scanner scanner_;
  HloDirectives directives_;
  PlacementReader placement_;
  absl::flat_hash_set<std::string> noted_;
  std::vector<std::string> missing_;
  // Stated by a graph of ONNX ops that misfold wrote as text.
  int opset_ = 0;
  absl::flat_hash_map<std::string, Computation> computations_;
  // Of the computation being read.
  Graph graph_;
  bool is_entry_ = false;
  Computation current_;
  absl::flat_hash_map<absl::string_view, NodeId> ids_;
  absl::flat_hash_map<NodeId, Layout> layouts_;
};

}  // namespace

absl::StatusOr<Graph> ParseHlo(absl::string_view text, absl::string_view name,
                               const Graph* original) {
  const Source source(name, text);
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  if (IsStableHlo(text)) {
    return source.ErrorAt(
        Scanner(source).Position(),
        Invalid("expected HLO, and this looks like MLIR; misfold reads that "
                "from a file whose name ends in .mlir"));
  }
  return ModuleReader(source).Read(original);
}

bool IsStableHlo(absl::string_view text) {
  const Source source("", text);
  Scanner scanner(source);
  return scanner.Accept('#') || scanner.AcceptWord("func.func") ||
         scanner.Accept("\"builtin.module\"") ||
         (scanner.AcceptWord("module") && absl::StrContains(text, "func.func"));
}

}  // namespace misfold
