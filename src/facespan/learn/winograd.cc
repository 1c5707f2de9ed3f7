#include "facespan/learn/winograd.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

constexpr int kTileSide = 4;
constexpr int kWindowSide = 6;
constexpr int kCells = kWindowSide * kWindowSide;
constexpr Index kTilesInHand = 144;  // Few enough to stay in the cache between the steps.

using Lanes [[gnu::vector_size(32)]] = float;
constexpr int kLanes = sizeof(Lanes) / sizeof(float);

template <std::size_t kRows, std::size_t kColumns>
using Table = std::array<std::array<float, kColumns>, kRows>;

// The paper's B', G and A'.
constexpr Table<6, 6> kOfInputs{{{4, 0, -5, 0, 1, 0},
                                 {0, -4, -4, 1, 1, 0},
                                 {0, 4, -4, -1, 1, 0},
                                 {0, -2, -1, 2, 1, 0},
                                 {0, 2, -1, -2, 1, 0},
                                 {0, 4, 0, -5, 0, 1}}};
constexpr Table<6, 3> kOfWeights{{{1.F / 4, 0, 0},
                                  {-1.F / 6, -1.F / 6, -1.F / 6},
                                  {-1.F / 6, 1.F / 6, -1.F / 6},
                                  {1.F / 24, 1.F / 12, 1.F / 6},
                                  {1.F / 24, -1.F / 12, 1.F / 6},
                                  {0, 0, 1}}};
constexpr Table<4, 6> kToOutputs{
    {{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};

// A gradient goes back through a table's transpose.
template <std::size_t kRows, std::size_t kColumns>
constexpr Table<kColumns, kRows> backwards(const Table<kRows, kColumns>& table) {
  Table<kColumns, kRows> result{};
  for (std::size_t i = 0; i < kRows * kColumns; ++i)
    result[i % kColumns][i / kColumns] = table[i / kColumns][i % kColumns];
  return result;
}

// Places that lie at even steps, which can stand in for an array of pointers.
template <class Value>
struct Spaced {
  Value* first;
  Index step;

  Value* operator[](int number) const { return first + number * step; }
};

// to = table x from x table', for each channel. Unrolled, so that the table's zeros cost nothing.
template <auto kTable, bool kAdds = false>
FOR_EACH_PROCESSOR void transform_tile(Index channels, auto from, auto to) {
  constexpr int kTo = kTable.size();
  constexpr int kFrom = kTable[0].size();
  for (Index channel = 0; channel < channels; channel += kLanes) {
    Lanes half[kTo][kFrom];
#pragma GCC unroll 36
    for (int i = 0; i < kFrom * kTo; ++i) {
      Lanes sum = -Lanes{};  // Adding to this zero is no operation, so it is left out.
#pragma GCC unroll 6
      for (int k = 0; k < kFrom; ++k) {
        Lanes value;
        std::memcpy(&value, from[k * kFrom + i / kTo] + channel, sizeof value);
        if (const float factor = kTable[i % kTo][k]; factor != 0) sum += factor * value;
      }
      half[i % kTo][i / kTo] = sum;
    }
#pragma GCC unroll 36
    for (int i = 0; i < kTo * kTo; ++i) {
      Lanes sum = -Lanes{};
      if (kAdds) std::memcpy(&sum, to[i] + channel, sizeof sum);
#pragma GCC unroll 6
      for (int k = 0; k < kFrom; ++k) {
        if (const float factor = kTable[i % kTo][k]; factor != 0) sum += factor * half[i / kTo][k];
      }
      std::memcpy(to[i] + channel, &sum, sizeof sum);
    }
  }
}

}  // namespace

// Padded, as steps of a power of two would put all the cells in the same lines of the cache.
WinogradConvolution::Cells::Cells(Index rows, Index columns)
    : values_(kCells, rows * columns + 2 * kLanes), columns_(columns) {}

bool WinogradConvolution::suits(const ConvLayout::Layer& layer) {
  return layer.input.channels % kLanes == 0 && layer.channels % kLanes == 0;
}

WinogradConvolution::WinogradConvolution(const ConvLayout::Layer& layer, Index samples)
    : grid_(layer.input),
      channels_(layer.channels),
      samples_(samples),
      tiles_across_((grid_.width + kTileSide - 1) / kTileSide),
      tiles_down_((grid_.height + kTileSide - 1) / kTileSide),
      tiles_(samples * tiles_across_ * tiles_down_),
      weights_(grid_.channels, channels_),
      weight_slopes_(grid_.channels, channels_),
      inputs_(kTilesInHand, grid_.channels),
      outputs_(kTilesInHand, channels_),
      zeros_(Vector::Zero(std::max(grid_.channels, channels_))),
      discarded_(zeros_) {}

template <int kSide, class Value>
auto WinogradConvolution::pixels_of(Index tile, Value* values, int channels, Value* outside) const {
  constexpr int kBorder = (kSide - kTileSide) / 2;
  const Index left = tile % tiles_across_ * kTileSide - kBorder;
  const Index top = tile / tiles_across_ % tiles_down_ * kTileSide - kBorder;
  const Index sample = tile / tiles_across_ / tiles_down_;
  std::array<Value*, kSide * kSide> pixels{};
  auto next = pixels.begin();
  for (Index y = top; y < top + kSide; ++y) {
    for (Index x = left; x < left + kSide; ++x) {
      const bool inside = y >= 0 && y < grid_.height && x >= 0 && x < grid_.width;
      *next++ =
          inside ? values + ((sample * grid_.height + y) * grid_.width + x) * channels : outside;
    }
  }
  return pixels;
}

void WinogradConvolution::transform_inputs(const float* input, Index first, Index count) {
  for (Index i = 0; i < count; ++i) {
    transform_tile<kOfInputs>(
        grid_.channels,
        pixels_of<kWindowSide, const float>(first + i, input, grid_.channels, zeros_.data()),
        Spaced{inputs_.row(i), inputs_.step()});
  }
}

void WinogradConvolution::forward(const float* input, const float* weights, float* output) {
  const Index pairs = Index{grid_.channels} * channels_;
  transform_tile<kOfWeights>(pairs, Spaced{weights, pairs},
                             Spaced{weights_.row(0), weights_.step()});
  for (Index first = 0; first < tiles_; first += kTilesInHand) {
    const Index count = std::min(kTilesInHand, tiles_ - first);
    transform_inputs(input, first, count);
    for (int cell = 0; cell < kCells; ++cell) {
      multiply_small(inputs_.cell(cell, count), weights_.cell(cell, grid_.channels),
                     Transposed::kNeither, outputs_.cell(cell, count));
    }
    for (Index i = 0; i < count; ++i) {
      transform_tile<kToOutputs>(
          channels_, Spaced{outputs_.row(i), outputs_.step()},
          pixels_of<kTileSide>(first + i, output, channels_, discarded_.data()));
    }
  }
}

void WinogradConvolution::backward(const float* input, const float* output_slope,
                                   float* input_slope, float* weight_slope) {
  std::fill_n(input_slope, samples_ * grid_.values(), 0.0F);
  for (Index first = 0; first < tiles_; first += kTilesInHand) {
    const Index count = std::min(kTilesInHand, tiles_ - first);
    transform_inputs(input, first, count);
    for (Index i = 0; i < count; ++i) {
      transform_tile<backwards(kToOutputs)>(
          channels_,
          pixels_of<kTileSide, const float>(first + i, output_slope, channels_, zeros_.data()),
          Spaced{outputs_.row(i), outputs_.step()});
    }
    for (int cell = 0; cell < kCells; ++cell) {
      multiply_small(inputs_.cell(cell, count), outputs_.cell(cell, count), Transposed::kLeft,
                     weight_slopes_.cell(cell, grid_.channels), 1, first == 0 ? 0 : 1);
      multiply_small(outputs_.cell(cell, count), weights_.cell(cell, grid_.channels),
                     Transposed::kRight, inputs_.cell(cell, count));
    }
    for (Index i = 0; i < count; ++i) {
      transform_tile<backwards(kOfInputs), /*kAdds=*/true>(
          grid_.channels, Spaced{inputs_.row(i), inputs_.step()},
          pixels_of<kWindowSide>(first + i, input_slope, grid_.channels, discarded_.data()));
    }
  }
  const Index pairs = Index{grid_.channels} * channels_;
  transform_tile<backwards(kOfWeights)>(pairs, Spaced{weight_slopes_.row(0), weight_slopes_.step()},
                                        Spaced{weight_slope, pairs});
}

}  // namespace facespan
