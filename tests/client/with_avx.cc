// Matrices pass both ways between the library and a program that is compiled for AVX, for which
// Eigen allocates and aligns in another way.

#include <facespan/learn/pca.h>

int main() try {
  using facespan::Matrix;
  for (int width = 2; width < 40; ++width) {
    const Matrix samples = Matrix::Random(60, width);
    const facespan::Pca pca = facespan::Pca::fit(samples);

    Matrix same = pca.reconstruct(pca.transform(samples));  // Allocated there, and freed here.
    same -= samples;
    if (same.cwiseAbs().maxCoeff() > 1e-3) return 1;

    const facespan::Tensors tensors = pca.save();
    const facespan::Pca copy = facespan::Pca::load(tensors);
    if (copy.variances() != pca.variances()) return 1;
  }
} catch (const std::exception&) {
  return 2;
}
