#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {

void read_components(Arguments& arguments, Components& components) {
  arguments.number("components", components.count, {1, 1e6}, "Axes to keep; unset, all");
}

void read_kernel(Arguments& arguments, KernelOptions& kernel) {
  arguments.word("kernel", kernel.kind,
                 {{"linear", KernelKind::kLinear},
                  {"rbf", KernelKind::kGaussian},
                  {"gaussian", KernelKind::kGaussian},
                  {"poly", KernelKind::kPolynomial},
                  {"polynomial", KernelKind::kPolynomial}},
                 "The measure of likeness");
  arguments.number("gamma", kernel.gamma, {1e-20, 1e10},
                   "Its scale; unset, from the spread of the training rows");
  arguments.number("degree", kernel.degree, {1, KernelOptions::kMaxDegree}, "Of the polynomial");
}

void read_class_weight(Arguments& arguments, ClassWeight& class_weight) {
  arguments.word("class_weight", class_weight,
                 {{"none", ClassWeight::kNone}, {"balanced", ClassWeight::kBalanced}},
                 "Whether each row counts alike, or each class");
}

Shortcut fewer_components(Components components) {
  return {.option = "components",
          .columns = [=](const Fitted& /*widest*/) { return components.count; }};
}

}  // namespace facespan
