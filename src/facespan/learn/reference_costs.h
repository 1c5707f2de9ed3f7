#pragma once

// The nets' costs as a textbook has them. They share no arithmetic with training, so the gradient
// check tests its forward pass too.

#include "facespan/learn/conv_stack.h"
#include "facespan/learn/gradient_check.h"
#include "facespan/learn/perceptron.h"

namespace facespan {

// The batch's mean weighted cross-entropy + lambda / 2 |W|^2.
ReferenceCost perceptron_reference_cost(const Perceptron& net, const MiniBatch& batch,
                                        double lambda);

// As conv_cost(), without dropout.
ReferenceCost conv_reference_cost(const ConvLayout& layout, const Matrix& samples,
                                  const Matrix& targets);

}  // namespace facespan
