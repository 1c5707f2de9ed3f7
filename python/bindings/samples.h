#pragma once

#include "facespan/data/dataset.h"
#include "photos.h"

namespace facespan::python {

using Numbers = nb::ndarray<nb::numpy, const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

// Samples that Python holds: images, or rows of numbers.
struct Samples {
  std::variant<Numbers, std::vector<Photo>> values;
  std::vector<std::string> columns;  // Each of these three may be empty.
  std::vector<std::string> labels;
  std::vector<std::string> groups;

  Index size() const;
};

// Throws InputError if one is not finite.
Eigen::Map<const Matrix> matrix_of(const Numbers& numbers);

// It shares their images, so `samples` must outlive it. Throws InputError unless each has a label.
Dataset dataset_of(const Samples& samples);

}  // namespace facespan::python
