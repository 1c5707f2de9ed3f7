#pragma once

#include <cstddef>

// Clang, which builds only for the sanitizers, would need this on the declarations too.
#ifdef __clang__
#define FOR_EACH_PROCESSOR
#else
#define FOR_EACH_PROCESSOR [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#endif

// The inner loops that BLAS does not have. Each is compiled for AVX-512, AVX2 and plain x86-64, and
// the loader picks one; Eigen's expressions keep to the last. Arrays have `size` values, and those
// that are written do not overlap others.
namespace facespan::loops {

using Size = std::ptrdiff_t;

// sums += weight * values
void accumulate(Size size, double* sums, const float* values, double weight);

// result = scale * (values - origin)
void center(Size size, float* result, const float* values, const float* origin, float scale);

// Of `count` rows that follow each other: the dot product of each with `values`, and their sum by
// weights.
void row_dots(Size size, Size count, float* dots, const float* rows, const float* values);
void weigh_rows(Size size, Size count, float* sum, const float* rows, const float* weights);

// The place of the largest value, or of the first of several.
Size largest(Size size, const float* values);

// That value itself.
float maximum(Size size, const float* values);

// gradient += lambda * weights. Returns the sum of the squared weights.
float penalize(Size size, float* gradient, const float* weights, float lambda);

constexpr float kAdamMeanDecay = 0.9F;
constexpr float kAdamSquareDecay = 0.999F;
void adam(Size size, float* point, float* mean, float* square, const float* gradient, float rate);

// The two passes of a step of sequential minimal optimisation; see svm.cc. `barred` is 0 for a row
// that may move that way, and minus infinity for one that may not.

// gradient -= step * (up - down), and rises = gradient + barred.
void svm_descend(Size size, double* gradient, float* rises, const float* barred, const float* up,
                 const float* down, double step);

// What pairing each row with one of this gradient, kernel row and diagonal entry would gain.
// Returns the widest gap between their gradients.
float svm_gains(Size size, float* gains, const double* gradient, const float* barred,
                const float* diagonal, double up_gradient, const float* up, float up_diagonal);

}  // namespace facespan::loops
