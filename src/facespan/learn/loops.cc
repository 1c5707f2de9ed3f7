#include "facespan/learn/loops.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace facespan::loops {
namespace {

constexpr float kLowest = -std::numeric_limits<float>::infinity();

// By value: std::max takes references, which keep a loop from being vectorised.
float larger(float first, float second) { return first > second ? first : second; }

}  // namespace

FOR_EACH_PROCESSOR
void accumulate(Size size, double* sums, const float* values, double weight) {
#pragma omp simd
  for (Size i = 0; i < size; ++i) sums[i] += weight * values[i];
}

FOR_EACH_PROCESSOR
void center(Size size, float* result, const float* values, const float* origin, float scale) {
#pragma omp simd
  for (Size i = 0; i < size; ++i) result[i] = scale * (values[i] - origin[i]);
}

FOR_EACH_PROCESSOR
void row_dots(Size size, Size count, float* dots, const float* rows, const float* values) {
  for (Size row = 0; row < count; ++row) {
    float dot = 0;
#pragma omp simd reduction(+ : dot)
    for (Size i = 0; i < size; ++i) dot += rows[row * size + i] * values[i];
    dots[row] = dot;
  }
}

FOR_EACH_PROCESSOR
void weigh_rows(Size size, Size count, float* sum, const float* rows, const float* weights) {
  std::fill_n(sum, size, 0.0F);
  for (Size row = 0; row < count; ++row) {
#pragma omp simd
    for (Size i = 0; i < size; ++i) sum[i] += weights[row] * rows[row * size + i];
  }
}

FOR_EACH_PROCESSOR
float maximum(Size size, const float* values) {
  float top = kLowest;
#pragma omp simd reduction(max : top)
  for (Size i = 0; i < size; ++i) top = larger(top, values[i]);
  return top;
}

FOR_EACH_PROCESSOR
Size largest(Size size, const float* values) {
  const float top = maximum(size, values);
  const int last = static_cast<int>(size - 1);
  int first = last;
  for (int i = 0; i < last; ++i) first = std::min(first, values[i] == top ? +i : +last);
  return first;
}

FOR_EACH_PROCESSOR
float penalize(Size size, float* gradient, const float* weights, float lambda) {
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (Size i = 0; i < size; ++i) {
    gradient[i] += lambda * weights[i];
    squares += weights[i] * weights[i];
  }
  return squares;
}

FOR_EACH_PROCESSOR
void adam(Size size, float* point, float* mean, float* square, const float* gradient, float rate) {
#pragma omp simd
  for (Size i = 0; i < size; ++i) {
    // The small constants act as flush_tiny does.
    const float slope = gradient[i];
    mean[i] = (kAdamMeanDecay * mean[i] + (1 - kAdamMeanDecay) * slope + 1e-15F) - 1e-15F;
    square[i] = kAdamSquareDecay * square[i] + (1 - kAdamSquareDecay) * (slope * slope + 1e-30F);
    point[i] = (point[i] - rate * mean[i] / (std::sqrt(square[i]) + 1e-8F) + 1e-5F) - 1e-5F;
  }
}

FOR_EACH_PROCESSOR
void svm_descend(Size size, double* gradient, float* rises, const float* barred, const float* up,
                 const float* down, double step) {
#pragma omp simd
  for (Size i = 0; i < size; ++i) {
    gradient[i] -= step * (up[i] - down[i]);
    rises[i] = static_cast<float>(gradient[i]) + barred[i];
  }
}

FOR_EACH_PROCESSOR
float svm_gains(Size size, float* gains, const double* gradient, const float* barred,
                const float* diagonal, double up_gradient, const float* up, float up_diagonal) {
  float widest = 0;
#pragma omp simd reduction(max : widest)
  for (Size i = 0; i < size; ++i) {
    const float gap = larger(static_cast<float>(up_gradient - gradient[i]) + barred[i], 0);
    gains[i] = gap * gap / larger(up_diagonal + diagonal[i] - 2 * up[i], 1e-12F);
    widest = larger(widest, gap);
  }
  return widest;
}

}  // namespace facespan::loops
