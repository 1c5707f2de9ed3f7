#include "facespan/nets/row_kernels.h"

#include <algorithm>

namespace facespan {
namespace {

using Floats16 [[gnu::vector_size(64)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats4 [[gnu::vector_size(16)]] = float;

// One for each, as GCC takes a comparison apart unless its own function has the instructions.
[[gnu::target("avx512f")]] void take_larger(Floats16& result, const Floats16& a,
                                            const Floats16& b) {
  result = a > b ? a : b;
}
[[gnu::target("avx2")]] void take_larger(Floats8& result, const Floats8& a, const Floats8& b) {
  result = a > b ? a : b;
}
void take_larger(Floats4& result, const Floats4& a, const Floats4& b) { result = a > b ? a : b; }

// A job, seen as vectors of type V. Its functions are compiled into each kernel below, with that
// kernel's instructions.
template <class V>
struct Row {
  static constexpr int kLanes = sizeof(V) / sizeof(float);

  explicit Row(const RowJob& given)
      : job(given),
        depth(given.depth / kLanes),
        result(reinterpret_cast<V*>(given.result)),
        weights(reinterpret_cast<const V*>(given.weights)),
        least(V{} + given.least) {}

  const V* source(int row) const { return reinterpret_cast<const V*>(job.sources[row]); }

  // Its sums must all fit in registers, and be enough to hide the latency of an addition.
  template <int kPixels, int kVectors>
  void dense_block(int x, int channel) const {
    const std::ptrdiff_t step = job.stride * job.source_depth;
    const V* weight = weights + channel;
    V sums[kPixels][kVectors];
#pragma GCC unroll 32
    for (int i = 0; i < kPixels * kVectors; ++i)
      sums[i / kVectors][i % kVectors] = weight[i % kVectors];
    for (int row = 0; row < job.side; ++row) {
      const float* values = job.sources[row] + x * step;
      for (int tap = 0; tap < job.side * job.source_depth; ++tap) {
        weight += depth;
#pragma GCC unroll 32
        for (int i = 0; i < kPixels * kVectors; ++i)
          sums[i / kVectors][i % kVectors] +=
              values[i / kVectors * step + tap] * weight[i % kVectors];
      }
    }
#pragma GCC unroll 32
    for (int i = 0; i < kPixels * kVectors; ++i) {
      take_larger(result[(x + i / kVectors) * depth + channel + i % kVectors],
                  sums[i / kVectors][i % kVectors], least);
    }
  }

  template <int kPixels, int kVectors>
  void dense() const {
    static_assert(kPixels <= kRowSlack);
    for (int x = 0; x < job.width; x += kPixels) {
      for (int channel = 0; channel < depth; channel += kVectors)
        dense_block<kPixels, kVectors>(x, channel);
    }
  }

  // Each column of the window is read once, for the three pixels that it counts in.
  void depthwise() const {
    constexpr int kPiece =
        32;  // So that all channels are done while their pixels are in the cache.
    for (int start = 0; start < job.width; start += kPiece) {
      for (int channel = 0; channel < depth; ++channel) {
        V taps[10];
#pragma GCC unroll 10
        for (int i = 0; i < 10; ++i) taps[i] = weights[i * depth + channel];
        V begun{};
        V nearly_whole{};
        for (int x = start; x < std::min(start + kPiece, job.width) + 2; ++x) {
          const int at = x * depth + channel;
          const V top = source(0)[at];
          const V middle = source(1)[at];
          const V bottom = source(2)[at];
          const V sum = nearly_whole + top * taps[3] + middle * taps[6] + bottom * taps[9];
          nearly_whole = begun + top * taps[2] + middle * taps[5] + bottom * taps[8];
          begun = taps[0] + top * taps[1] + middle * taps[4] + bottom * taps[7];
          if (x >= start + 2) take_larger(result[at - 2 * depth], sum, least);
        }
      }
    }
  }

  void pool() const {
    for (int x = 0; x < job.width; ++x) {
      for (int channel = 0; channel < depth; ++channel) {
        const V* upper = source(0) + 2 * x * depth + channel;
        const V* lower = source(1) + 2 * x * depth + channel;
        V largest;
        take_larger(largest, upper[0], upper[depth]);
        take_larger(largest, largest, lower[0]);
        take_larger(result[x * depth + channel], largest, lower[depth]);
      }
    }
  }

  void compute() const {
    switch (job.operation) {
      case RowOperation::kPicture:
        std::copy_n(job.pixels, job.width * job.depth, job.result);
        break;
      case RowOperation::kDense:
        // Only AVX-512 has more than sixteen registers.
        if constexpr (kLanes < kChannelBlock) {
          dense<6, 2>();
        } else {
          depth % 4 == 0 ? dense<6, 4>() : depth % 2 == 0 ? dense<8, 2>() : dense<8, 1>();
        }
        break;
      case RowOperation::kDepthwise:
        depthwise();
        break;
      case RowOperation::kPool:
        pool();
        break;
      case RowOperation::kUpsample:
        for (int x = 0; x < job.width; ++x)
          std::copy_n(source(0) + x / 2 * depth, depth, result + x * depth);
        break;
      case RowOperation::kSum:
        for (int i = 0; i < job.width * depth; ++i) result[i] = source(0)[i] + source(1)[i];
        break;
    }
  }

  RowJob job;
  int depth;
  V* result;
  const V* weights;
  V least;
};

[[gnu::flatten, gnu::target("avx512f,fma")]] void with_avx512(const RowJob& job) {
  Row<Floats16>(job).compute();
}

[[gnu::flatten, gnu::target("avx2,fma")]] void with_avx2(const RowJob& job) {
  Row<Floats8>(job).compute();
}

[[gnu::flatten]] void with_sse2(const RowJob& job) { Row<Floats4>(job).compute(); }

}  // namespace

std::vector<RowKernel> row_kernels() {
  std::vector<RowKernel> kernels;
  if (__builtin_cpu_supports("avx512f")) kernels.push_back(with_avx512);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) kernels.push_back(with_avx2);
  kernels.push_back(with_sse2);
  return kernels;
}

}  // namespace facespan
