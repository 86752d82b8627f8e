// Each family of ATen's ops at its boundaries. The values are those of eager
// PyTorch 2.14.1, floats to four digits. eager/eager_test.py compares many
// more, but needs PyTorch, and lets misfold refuse any case.

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/aten/reader.h"
#include "interp/interpreter.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

constexpr const char* kEagerOperands = R"(import torch
import torch.nn.functional as F
def f():
  x = torch.tensor([[3, -1, 3], [0, 5, -4]])
  v = torch.tensor([[0.5, -1.5, 2.5], [4.0, 0.25, -3.0]])
  i = torch.tensor([2, 0])
  u = torch.tensor([200, 7], dtype=torch.uint8)
  p = torch.tensor([True, False, True])
  line = torch.tensor([[[1.0, 2.0, 4.0, 8.0, 3.0]]])
  image = torch.arange(12.0).view(1, 1, 3, 4)
  )";

// Stands for the results where PyTorch raises an exception.
constexpr const char* kRaises = "";

struct EagerCase {
  // An expression, or statements that end in a return. "; " ends a line.
  const char* code;
  const char* results;
};

std::string FourDigits(DType type, const Element& x) {
  if (x.open()) return "?";
  return IsFloat(type) && !std::isnan(x.real())
             ? absl::StrFormat("%.4g", x.real())
             : ElementText(type, x);
}

void ExpectEagerResults(std::initializer_list<EagerCase> cases) {
  for (const EagerCase& row : cases) {
    const std::string program = absl::StrCat(
        kEagerOperands, absl::StrContains(row.code, "return ") ? "" : "return ",
        absl::StrReplaceAll(row.code, {{"; ", "\n  "}}), "\n");
    const absl::StatusOr<Graph> graph =
        aten::ReadProgram(Source("case.py", program), nullptr);
    std::vector<std::string> results;
    for (const Tensor& result :
         graph.ok() ? Evaluate(*graph, {}).value() : Tensors())
      results.push_back(
          absl::StrCat(TypeName(result.type()), " ",
                       TensorText(result, {.element = FourDigits})));
    EXPECT_FALSE(absl::IsUnimplemented(graph.status()))
        << row.code << graph.status();
    EXPECT_EQ(absl::StrJoin(results, " "), row.results) << row.code << "\n"
                                                        << graph.status();
  }
}

TEST(AtenOps, TypePromotion) {
  ExpectEagerResults({
      {"u + u.to(torch.int8)", "s16 [144, 14]"},
      {"u.half() + u.bfloat16()", "f32 [400, 14]"},
      {"u.int() * u.half()", "f16 [4e+04, 49]"},
      {"p + p", "pred [true, false, true]"},
      {"p + 1", "s64 [2, 1, 2]"},
      {"p * 1.5", "f32 [1.5, 0, 1.5]"},
      {"u + torch.tensor(300)", "u8 [244, 51]"},
      {"u.half() + torch.tensor(0.5).double()", "f16 [200.5, 7.5]"},
      {"p + torch.tensor(2, dtype=torch.int8)", "s8 [3, 2, 3]"},
      {"u / u", "f32 [1, 1]"},
      {"u > -1", "pred [false, false]"},
      {"u == 456", "pred [true, false]"},
      {"u.sqrt()", "f32 [14.14, 2.646]"},
      {"p.sum(), u.prod(), u.cumsum(0)", "s64 2 s64 1400 s64 [200, 207]"},
      {"u.amax()", "u8 200"},
      {"u.sum(dtype=torch.uint8)", "u8 207"},
      {"torch.where(p, x[0], 0.5)", "f32 [3, 0.5, 3]"},
      {"torch.where(p, 1, 0)", "s64 [1, 0, 1]"},
      {"torch.cat([u, i])", "s64 [200, 7, 2, 0]"},
      {"u.clamp(max=9.5)", "f32 [9.5, 7]"},
      {"u ** 2, u ** 0.5", "u8 [64, 49] f32 [14.14, 2.646]"},
      {"2 ** i, 2.0 ** i", "s64 [4, 1] f32 [4, 1]"},
      {"v.long(), v.bool()",
       "s64 [[0, -1, 2], [4, 0, -3]] pred [[true, true, true], [true, true, "
       "true]]"},
      {"u.add_(i.to(torch.uint8))", "u8 [202, 7]"},
      {"u.add_(0.5)", kRaises},
      {"x.div_(2)", kRaises},
      {"p - p", kRaises},
      {"-p", kRaises},
      {"x.mean()", kRaises},
      {"v & v", kRaises},
      {"x @ v.t()", kRaises},
  });
}

TEST(AtenOps, Arithmetic) {
  ExpectEagerResults({
      {"x // -2, x % -2",
       "s64 [[-2, 0, -2], [0, -3, 2]] s64 [[-1, -1, -1], [0, -1, 0]]"},
      {"x.div(2, rounding_mode='trunc'), x.fmod(2)",
       "s64 [[1, 0, 1], [0, 2, -2]] s64 [[1, -1, 1], [0, 1, 0]]"},
      {"v // 2, v % -2, v.fmod(2)",
       "f32 [[0, -1, 1], [2, 0, -2]] f32 [[-1.5, -1.5, -1.5], [0, -1.75, -1]] "
       "f32 [[0.5, -1.5, 0.5], [0, 0.25, -1]]"},
      {"torch.add(x, x[0], alpha=-2)", "s64 [[-3, 1, -3], [-6, 7, -10]]"},
      {"torch.addcdiv(v, v, v[0], value=2)",
       "f32 [[2.5, 0.5, 4.5], [20, -0.08333, -5.4]]"},
      {"torch.lerp(v[0], v[1], 0.25)", "f32 [1.375, -1.062, 1.125]"},
      {"x.clamp(2, 1)", "s64 [[1, 1, 1], [1, 1, 1]]"},
      {"torch.maximum(x, x[0]), torch.minimum(x, x[0])",
       "s64 [[3, -1, 3], [3, 5, 3]] s64 [[3, -1, 3], [0, -1, -4]]"},
      {"v.round(), v.trunc(), v.ceil()",
       "f32 [[0, -2, 2], [4, 0, -3]] f32 [[0, -1, 2], [4, 0, -3]] f32 [[1, -1, "
       "3], [4, 1, -3]]"},
      {"v.frac(), v.sign()",
       "f32 [[0.5, -0.5, 0.5], [0, 0.25, 0]] f32 [[1, -1, 1], [1, 1, -1]]"},
      {"x << 2, x >> 1",
       "s64 [[12, -4, 12], [0, 20, -16]] s64 [[1, -1, 1], [0, 2, -2]]"},
      {"~x, x ^ 6",
       "s64 [[-4, 0, -4], [-1, -6, 3]] s64 [[5, -7, 5], [6, 3, -6]]"},
      {"torch.logical_xor(x, p)",
       "pred [[false, true, false], [true, true, false]]"},
      {"x.masked_fill(p, 9)", "s64 [[9, -1, 9], [9, 5, 9]]"},
      {"(v / 0 * p).nan_to_num(1.0, 2.0, -2.0)", "f32 [[2, 1, 2], [2, 1, -2]]"},
      {"x + i", kRaises},
  });
}

TEST(AtenOps, Functions) {
  ExpectEagerResults({
      {"v.sigmoid()",
       "f32 [[0.6225, 0.1824, 0.9241], [0.982, 0.5622, 0.04743]]"},
      {"F.gelu(v[0]), F.gelu(v[0], approximate='tanh')",
       "f32 [0.3457, -0.1002, 2.484] f32 [0.3457, -0.1004, 2.485]"},
      {"F.silu(v[0]), F.mish(v[0])",
       "f32 [0.3112, -0.2736, 2.31] f32 [0.3752, -0.2981, 2.471]"},
      {"F.elu(v[0], 2.0), F.leaky_relu(v[0], 0.25)",
       "f32 [0.5, -1.554, 2.5] f32 [0.5, -0.375, 2.5]"},
      {"F.softplus(v[0], 2, 4)", "f32 [0.6566, 0.02429, 2.5]"},
      {"F.hardtanh(v[0]), F.hardswish(v[1]), F.hardsigmoid(v[1])",
       "f32 [0.5, -1, 1] f32 [4, 0.1354, -0] f32 [1, 0.5417, 0]"},
      {"F.threshold(v[0], 0.5, 9.0)", "f32 [9, 9, 2.5]"},
      {"v[0].expm1(), v[0].erf()",
       "f32 [0.6487, -0.7769, 11.18] f32 [0.5205, -0.9661, 0.9996]"},
      {"v[1].log2(), v[1].rsqrt()", "f32 [2, -2, nan] f32 [0.5, 2, nan]"},
      {"torch.atan2(v[0], v[1])", "f32 [0.1244, -1.406, 2.447]"},
      {"v[0].reciprocal()", "f32 [2, -0.6667, 0.4]"},
      {"F.glu(v, 0)", "f32 [[0.491, -0.8433, 0.1186]]"},
  });
}

TEST(AtenOps, Reductions) {
  ExpectEagerResults({
      {"x.sum(0), x.sum(-1, keepdim=True)", "s64 [3, 4, -1] s64 [[5], [1]]"},
      {"x.prod(1)", "s64 [-9, 0]"},
      {"x.argmax(1), x.argmin()", "s64 [0, 1] s64 5"},
      {"x.min(1)", "s64 [-1, -4] s64 [1, 2]"},
      {"x.all(0), x.any()", "pred [false, true, true] pred true"},
      {"x.cumsum(1), x.cumprod(0)",
       "s64 [[3, 2, 5], [0, 5, 1]] s64 [[3, -1, 3], [0, -5, -12]]"},
      {"v.mean(1)", "f32 [0.5, 0.4167]"},
      {"v.var(1), v.var(1, correction=0), v.std()",
       "f32 [4, 12.27] f32 [2.667, 8.181] f32 2.552"},
      {"v.logsumexp(0)", "f32 [4.03, 0.4102, 2.504]"},
      {"torch.linalg.vector_norm(v, 1, 1), torch.linalg.vector_norm(v)",
       "f32 [4.5, 7.25] f32 5.815"},
      {"x[:, :0].sum(1), x[:, :0].prod(1), x[:, :0].all(1)",
       "s64 [0, 0] s64 [1, 1] pred [true, true]"},
      {"torch.sort(x, dim=1, descending=True, stable=True)",
       "s64 [[3, 3, -1], [5, 0, -4]] s64 [[0, 2, 1], [1, 0, 2]]"},
      {"v.topk(2, largest=False)",
       "f32 [[-1.5, 0.5], [-3, 0.25]] s64 [[1, 0], [2, 1]]"},
      {"x[:, :0].amax(1)", kRaises},
      {"x.sum(2)", kRaises},
      {"x.sum([0, 0])", kRaises},
      {"v.topk(4)", kRaises},
  });
}

TEST(AtenOps, Creation) {
  ExpectEagerResults({
      {"torch.arange(5, -2, -3)", "s64 [5, 2, -1]"},
      {"torch.arange(0, 1, 0.375)", "f32 [0, 0.375, 0.75]"},
      {"torch.full([2], 1.5), torch.full([1], True), torch.full([], 7)",
       "f32 [1.5, 1.5] pred [true] s64 7"},
      {"torch.full_like(u, 3), torch.ones_like(p)",
       "u8 [3, 3] pred [true, true, true]"},
      {"u.new_zeros([1, 2])", "u8 [[0, 0]]"},
      {"torch.eye(2, 3)", "f32 [[1, 0, 0], [0, 1, 0]]"},
      {"torch.arange(0, 3, -1)", kRaises},
  });
}

TEST(AtenOps, Rearranging) {
  ExpectEagerResults({
      {"torch.cat([x, x[:, :1]], -1)", "s64 [[3, -1, 3, 3], [0, 5, -4, 0]]"},
      {"torch.stack([i, i + 1], 1)", "s64 [[2, 3], [0, 1]]"},
      {"x.flip(0, 1)", "s64 [[-4, 5, 0], [3, -1, 3]]"},
      {"x.roll(1), x.roll(-1, 1)",
       "s64 [[-4, 3, -1], [3, 0, 5]] s64 [[-1, 3, 3], [5, -4, 0]]"},
      {"i.repeat(2, 2)", "s64 [[2, 0, 2, 0], [2, 0, 2, 0]]"},
      {"x.tril(-1), x.triu(1)",
       "s64 [[0, 0, 0], [0, 0, 0]] s64 [[0, -1, 3], [0, 0, -4]]"},
      {"F.pad(x, [1, -1, 0, 1], value=9)",
       "s64 [[9, 3, -1], [9, 0, 5], [9, 9, 9]]"},
      {"F.pad(line, [2, 1], mode='reflect')",
       "f32 [[[4, 2, 1, 2, 4, 8, 3, 8]]]"},
      {"F.pad(line, [1, 2], mode='replicate')",
       "f32 [[[1, 1, 2, 4, 8, 3, 3, 3]]]"},
      {"F.pixel_shuffle(image.view(1, 4, 1, 3), 2)",
       "f32 [[[[0, 3, 1, 4, 2, 5], [6, 9, 7, 10, 8, 11]]]]"},
      {"torch.cat([x, x.t()])", kRaises},
      {"F.pad(line, [5, 0], mode='reflect')", kRaises},
  });
}

TEST(AtenOps, Indexing) {
  ExpectEagerResults({
      {"torch.ops.aten.index(x, [None, i]), x[-1, ::2]",
       "s64 [[3, 3], [-4, 0]] s64 [0, -4]"},
      {"torch.ops.aten.index(x, [i - 1 - i // 2, i])", "s64 [3, 0]"},
      {"x[None, :, -1]", "s64 [[3, -4]]"},
      {"x[:, -9:2], x[:, 2:1]", "s64 [[3, -1], [0, 5]] s64 [[], []]"},
      {"x.index_select(1, i)", "s64 [[3, 3], [-4, 0]]"},
      {"x.gather(1, i.view(2, 1))", "s64 [[3], [0]]"},
      {"x.scatter(1, i.view(2, 1), 9)", "s64 [[3, -1, 9], [9, 5, -4]]"},
      {"x.scatter_add(1, i.view(1, 2) * 0, x)", "s64 [[5, -1, 3], [0, 5, -4]]"},
      {"x.index_add(1, i, x[:, :2], alpha=10)",
       "s64 [[-7, -1, 33], [50, 5, -4]]"},
      {"x[0].index_put([i * 0], i + 1, accumulate=True)", "s64 [7, -1, 3]"},
      {"torch.ops.aten.index_put(x, [None, i], i)",
       "s64 [[0, -1, 2], [0, 5, 2]]"},
      {"x[2]", kRaises},
      {"x.gather(1, i)", kRaises},
  });
}

TEST(AtenOps, Views) {
  ExpectEagerResults({
      {"x.view(-1, 2)", "s64 [[3, -1], [3, 0], [5, -4]]"},
      {"x.view(1, 2, 3).permute(2, 0, 1)",
       "s64 [[[3, 0]], [[-1, 5]], [[3, -4]]]"},
      {"i.view(2, 1).expand(-1, 2)", "s64 [[2, 2], [0, 0]]"},
      {"x.view(1, 6, 1).squeeze(0), x.squeeze(0)",
       "s64 [[3], [-1], [3], [0], [5], [-4]] s64 [[3, -1, 3], [0, 5, -4]]"},
      {"x.diagonal(1), x.diagonal(-1)", "s64 [-1, -4] s64 [0]"},
      {"x.view(6).unfold(0, 3, 2)", "s64 [[3, -1, 3], [3, 0, 5]]"},
      {"x.narrow(1, -2, 2)", "s64 [[-1, 3], [5, -4]]"},
      {"x.as_strided([2, 2], [1, 2], 1)", "s64 [[-1, 0], [3, 5]]"},
      {"x.chunk(2, 1)", "s64 [[3, -1], [0, 5]] s64 [[3], [-4]]"},
      {"x.split([1, 2], 1)", "s64 [[3], [0]] s64 [[-1, 3], [5, -4]]"},
      {"x.unbind(0)", "s64 [3, -1, 3] s64 [0, 5, -4]"},
      {"x.expand(2, 6)", kRaises},
      {"x.view(-1, -1)", kRaises},
      {"x.permute(0, 0)", kRaises},
  });
}

TEST(AtenOps, Writes) {
  ExpectEagerResults({
      {"x.diagonal().zero_(); return x", "s64 [[0, -1, 3], [0, 0, -4]]"},
      {"x.t()[1:].mul_(2); return x", "s64 [[3, -2, 6], [0, 10, -8]]"},
      {"x.view(6)[1::2].fill_(9); return x", "s64 [[3, 9, 3], [9, 5, 9]]"},
      {"x.split(2, 1)[1].neg_(); return x", "s64 [[3, -1, -3], [0, 5, 4]]"},
      {"x.as_strided([2], [4], 1).add_(10); return x",
       "s64 [[3, 9, 3], [0, 5, 6]]"},
      {"row = x[1]; x.add_(1); return row", "s64 [1, 6, -3]"},
      {"y = x + 0; x.zero_(); return y", "s64 [[3, -1, 3], [0, 5, -4]]"},
      {"x.flip(0).zero_(); x.index_select(1, i).zero_(); return x",
       "s64 [[3, -1, 3], [0, 5, -4]]"},
      {"x.long().add_(1); x.int().zero_(); return x",
       "s64 [[4, 0, 4], [1, 6, -3]]"},
      {"x.detach()[0] = 7; return x", "s64 [[7, 7, 7], [0, 5, -4]]"},
      {"x.copy_(v[0]); return x", "s64 [[0, -1, 2], [0, -1, 2]]"},
      {"x[0].add_(x[1]); x[1].sub_(x[0]); return x",
       "s64 [[3, 4, -1], [-3, 1, -3]]"},
      {"x[0].add_(x + 1)", kRaises},
  });
}

TEST(AtenOps, Products) {
  ExpectEagerResults({
      {"x @ x.t()", "s64 [[19, -17], [-17, 41]]"},
      {"x @ x[0], i @ x, x[0].dot(x[1])",
       "s64 [19, -17] s64 [6, -2, 6] s64 -17"},
      {"torch.addmm(i, x, x.t(), beta=10, alpha=-1)",
       "s64 [[1, 17], [37, -41]]"},
      {"torch.bmm(x.view(2, 1, 3), x.view(2, 3, 1))", "s64 [[[19]], [[41]]]"},
      {"F.linear(v, v, v[:, 0])", "f32 [[9.25, -1.875], [-5.375, 29.06]]"},
      {"torch.einsum('ij,ik->kj', [x, x[:, :2]])",
       "s64 [[9, -3, 9], [-3, 26, -23]]"},
      {"F.scaled_dot_product_attention(v[None], v[None] / 8, v[None], "
       "is_causal=True)",
       "f32 [[[0.5, -1.5, 2.5], [3.661, 0.08051, -2.467]]]"},
      {"x @ x", kRaises},
  });
}

TEST(AtenOps, Windows) {
  ExpectEagerResults({
      {"F.conv1d(line, v[:1, None], stride=2, padding=1)",
       "f32 [[[3.5, 15, -0.5]]]"},
      {"F.conv1d(line, v[:1, None, :2], dilation=3)", "f32 [[[-11.5, -3.5]]]"},
      {"F.conv1d(v[None], v[:, None, :2], v[:, 2], groups=2)",
       "f32 [[[5, -2], [13.06, -2.75]]]"},
      {"torch.convolution(line[:, :, :2], v[:1, None], None, [2], [1], [1], "
       "True, [1], 1)",
       "f32 [[[-1.5, 3.5, -3, 5]]]"},
      {"F.conv2d(image, v[None, None])",
       "f32 [[[[2.75, 5.5], [13.75, 16.5]]]]"},
      {"F.max_pool2d(image, 2, ceil_mode=True)", "f32 [[[[5, 7], [9, 11]]]]"},
      {"torch.ops.aten.max_pool2d_with_indices(-image, [2, 2], [2, 2], [1, 1])",
       "f32 [[[[-0, -1, -3], [-4, -5, -7]]]] s64 [[[[0, 1, 3], [4, 5, 7]]]]"},
      {"F.avg_pool2d(image, 2, padding=1, count_include_pad=False)",
       "f32 [[[[0, 1.5, 3], [6, 7.5, 9]]]]"},
      {"F.avg_pool2d(image, 3, 2, ceil_mode=True, divisor_override=2)",
       "f32 [[[[22.5, 19.5]]]]"},
      {"F.adaptive_avg_pool2d(image, [2, 3])",
       "f32 [[[[2.5, 3.5, 4.5], [6.5, 7.5, 8.5]]]]"},
      {"torch.ops.aten.upsample_nearest2d(image, [2, 3])",
       "f32 [[[[0, 1, 2], [4, 5, 6]]]]"},
      {"torch.ops.aten.upsample_bilinear2d(image, [2, 3], False)",
       "f32 [[[[1.167, 2.5, 3.833], [7.167, 8.5, 9.833]]]]"},
      {"F.conv1d(line, v[None])", kRaises},
      {"F.max_pool2d(image, 2, padding=2)", kRaises},
  });
}

TEST(AtenOps, Normalizations) {
  ExpectEagerResults({
      {"v.softmax(0)",
       "f32 [[0.02931, 0.148, 0.9959], [0.9707, 0.852, 0.00407]]"},
      {"v.log_softmax(-1)",
       "f32 [[-2.143, -4.143, -0.1429], [-0.02414, -3.774, -7.024]]"},
      {"F.layer_norm(v, [3], v[0], v[1], 0.5)",
       "f32 [[4, 1.936, -0.1902], [4.608, 0.3349, -5.899]]"},
      {"F.rms_norm(v, [3], eps=1.0)",
       "f32 [[0.2526, -0.7579, 1.263], [1.308, 0.08174, -0.9809]]"},
      {"F.group_norm(image.view(1, 4, 3)[:, :, :2], 2)",
       "f32 [[[-1.265, -0.6325], [0.6325, 1.265], [-1.265, -0.6325], [0.6325, "
       "1.265]]]"},
      {"F.batch_norm(v, v[1] + 1, v[0].abs(), eps=1.0)",
       "f32 [[-3.674, -1.739, 2.405], [-0.8165, -0.6325, -0.5345]]"},
      {"F.layer_norm(v, [2])", kRaises},
  });
}

TEST(AtenOps, Losses) {
  ExpectEagerResults({
      {"torch.ops.aten.cross_entropy_loss(v, i)", "f32 0.08353"},
      {"torch.ops.aten.cross_entropy_loss(v, i, v[1].abs(), 1, -100, 0.25)",
       "f32 0.439"},
      {"torch.ops.aten.cross_entropy_loss(v, i, None, 0, 0, 0.5)",
       "f32 [1.143, 0]"},
      {"torch.ops.aten.nll_loss_nd(v, i, v[0], 2)", "f32 -8.25"},
      {"torch.ops.aten.smooth_l1_loss(v[0], v[1], 0, 2.0)",
       "f32 [2.5, 0.7656, 4.5]"},
      {"torch.ops.aten.huber_loss(v[0], v[1], 0, 2.0)", "f32 [5, 1.531, 9]"},
      {"torch.ops.aten.mse_loss(v[0], v[1])", "f32 15.19"},
      {"torch.kl_div(v[0], v[1].relu())", "f32 [3.545, 0.02843, 0]"},
      {"torch.ops.aten.kl_div(v[0], v[1].relu(), 0)",
       "f32 [3.545, 0.02843, 0]"},
      {"torch.ops.aten.binary_cross_entropy_with_logits(v[0], v[1].sigmoid(), "
       "None, v[1], 0)",
       "f32 [1.88, 0.3273, 2.445]"},
  });
}

TEST(AtenOps, PoolsAndImagesOfOneAxis) {
  ExpectEagerResults({
      {"F.avg_pool1d(line, [2], [2], [0], True)", "f32 [[[1.5, 6, 3]]]"},
      {"torch.max_pool1d(line, [2], [1], [1], [2])", "f32 [[[2, 4, 8, 4, 8]]]"},
      {"F.conv_transpose1d(line, line[:, :, :2], None, [2], [1], [1])",
       "f32 [[[2, 2, 4, 4, 8, 8, 16, 3, 6]]]"},
      {"F.interpolate(line, scale_factor=0.7, mode=\"linear\")",
       "f32 [[[1.214, 3.286, 7.643]]]"},
      {"F.interpolate(line, scale_factor=0.7, mode=\"linear\", "
       "recompute_scale_factor=True)",
       "f32 [[[1.333, 4, 4.667]]]"},
      {"F.interpolate(line, [3], mode=\"nearest-exact\")", "f32 [[[1, 4, 3]]]"},
      {"torch.scatter_reduce(v[0], 0, i * 0, v[1], \"mean\", "
       "include_self=False)",
       "f32 [2.125, -1.5, 2.5]"},
  });
}

}  // namespace
}  // namespace misfold
