#include "report/diagram.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "report/markup.h"
#include "report/text.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold {
namespace {

// In pixels, for a 12px monospace font.
constexpr double kCharacterWidth = 7.3;
constexpr int kLineHeight = 16;
constexpr int kBoxPadding = 8;
constexpr int kGap = 26;

struct Box {
  std::vector<std::string> lines;
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// The instruction, then a line for each attribute.
Box BoxFor(const std::string& name, const std::string& instruction) {
  constexpr size_t kLongestLine = 56;
  Box box = {.lines = {name + " ="}};
  int depth = 0;
  for (absl::string_view word : absl::StrSplit(instruction, ' ')) {
    std::string& line = box.lines.back();
    if (depth == 0 && line.back() == ',') {
      line.pop_back();
      box.lines.emplace_back(word);
    } else {
      absl::StrAppend(&line, " ", word);
    }
    for (char c : word)
      depth += (c == '(' || c == '{' ? 1 : 0) - (c == ')' || c == '}' ? 1 : 0);
  }
  for (std::string& line : box.lines) {
    if (line.size() > kLongestLine)
      line = line.substr(0, kLongestLine - 3) + "...";
    box.width =
        std::max(box.width, static_cast<double>(line.size()) * kCharacterWidth +
                                2 * kBoxPadding);
  }
  box.height =
      static_cast<double>(box.lines.size()) * kLineHeight + kBoxPadding;
  return box;
}

// Each node stands one row above its highest user. Returns the drawing's size.
Box Arrange(const Graph& graph, std::vector<Box>& boxes) {
  std::vector<int> height(graph.size(), 0);
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    for (NodeId operand : graph[id].operands)
      height[operand] = std::max(height[operand], height[id] + 1);
  }
  const int rows = *absl::c_max_element(height) + 1;
  std::vector<Box> row_boxes(rows);
  Box whole;
  for (NodeId id = 0; id < graph.size(); ++id) {
    Box& row = row_boxes[height[id]];
    boxes[id].x = row.width;
    row.width += boxes[id].width + kGap;
    row.height = std::max(row.height, boxes[id].height + kGap);
    whole.width = std::max(whole.width, row.width);
  }
  for (int row = rows - 1; row >= 0; --row)
    row_boxes[row].y =
        std::exchange(whole.height, whole.height + row_boxes[row].height);
  for (NodeId id = 0; id < graph.size(); ++id) {
    boxes[id].x += (whole.width - row_boxes[height[id]].width + kGap) / 2;
    boxes[id].y = row_boxes[height[id]].y + 1;
  }
  return whole;
}

std::string Edge(const Box& from, const Box& to, double share) {
  const double x0 = from.x + from.width / 2;
  const double y0 = from.y + from.height;
  const double x1 = to.x + to.width * share;
  // An edge that passes other rows swings out, to stay clear of their boxes.
  const double swing = to.y - y0 > 3 * kGap ? to.width / 2 : 0;
  const std::string curve =
      absl::StrFormat("M%.0f %.0f C%.0f %.0f %.0f %.0f %.0f %.0f", x0, y0,
                      x0 + swing, y0 + kGap, x1 + swing, to.y - kGap, x1, to.y);
  return Tag("path", "", {{"d", curve}});
}

std::string Pixels(double length) { return absl::StrFormat("%.0f", length); }

}  // namespace

std::string GraphDiagram(const Graph& graph, const Graph* other) {
  constexpr int kMostDrawnNodes = 80;
  if (graph.size() > kMostDrawnNodes)
    return Tag("p",
               Plural(OperationCount(graph), "op") + ": too many to draw.");
  const std::vector<std::string> texts = OwnTextOfNodes(graph);
  const std::vector<uint64_t> fingerprints = NodeFingerprints(graph);
  const std::vector<uint64_t> kept =
      other != nullptr ? NodeFingerprints(*other) : fingerprints;
  std::vector<Box> boxes(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id)
    boxes[id] = BoxFor(graph[id].name, texts[id]);
  const Box whole = Arrange(graph, boxes);
  std::string edges;
  std::string nodes;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Box& box = boxes[id];
    const NodeIds& operands = graph[id].operands;
    for (size_t i = 0; i < operands.size(); ++i)
      edges += Edge(boxes[operands[i]], box,
                    static_cast<double>(i + 1) /
                        static_cast<double>(operands.size() + 1));
    std::string parts = Tag("title", EscapeMarkup(texts[id]));
    parts += Tag("rect", "",
                 {{"x", Pixels(box.x)},
                  {"y", Pixels(box.y)},
                  {"width", Pixels(box.width)},
                  {"height", Pixels(box.height)},
                  {"rx", "4"}});
    double y = box.y;
    for (const std::string& line : box.lines)
      parts += Tag("text", EscapeMarkup(line),
                   {{"x", Pixels(box.x + kBoxPadding)},
                    {"y", Pixels(y += kLineHeight)}});
    const bool is_kept = absl::c_linear_search(kept, fingerprints[id]);
    nodes += Tag("g", parts, {{"class", is_kept ? "same" : "changed"}});
  }
  const std::string width = Pixels(whole.width);
  const std::string view =
      absl::StrCat("0 0 ", width, " ", Pixels(whole.height - kGap + 2));
  return Tag("svg", edges + nodes,
             {{"role", "img"}, {"width", width}, {"viewBox", view}});
}

std::string TensorDiagram(const Tensor& tensor,
                          const std::vector<int64_t>& marked) {
  constexpr int64_t kMostCells = 1024;
  if (tensor.size() == 0) return Tag("p", "(empty)");
  const int64_t columns = tensor.rank() > 0 ? tensor.dims().back() : 1;
  const int64_t matrix =
      columns * (tensor.rank() > 1 ? tensor.dims()[tensor.rank() - 2] : 1);
  const int64_t shown = std::min(tensor.size(), kMostCells);
  std::string html;
  std::string rows;
  std::string cells;
  for (int64_t i = 0; i < shown; ++i) {
    const std::string index = absl::StrJoin(Unravel(i, tensor.dims()), ",");
    cells += Tag("td", ElementText(tensor.type(), tensor[i]),
                 {{"class", absl::c_linear_search(marked, i) ? "wrong" : ""},
                  {"title", "[" + index + "]"}});
    const bool is_last = i + 1 == shown;
    if ((i + 1) % columns == 0 || is_last)
      rows += Tag("tr", std::exchange(cells, ""));
    if ((i + 1) % matrix == 0 || is_last)
      html += Tag("table", std::exchange(rows, ""), {{"class", "grid"}});
  }
  if (shown < tensor.size())
    html += Tag("p", absl::StrCat("and ", tensor.size() - shown, " more"));
  return html;
}

}  // namespace misfold
