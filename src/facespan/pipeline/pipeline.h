#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "facespan/pipeline/syntax.h"

namespace facespan {

// An option that a pipeline gives a list or a range for.
struct OpenOption {
  std::string stage;
  std::string name;
  std::vector<std::string> values;
};

// A method in the language of docs/pipelines.md, such as "pca(components=[20, 40]) | knn".
class Pipeline {
 public:
  // Throws InputError, naming the place and the remedy, for wrong syntax, an unknown stage or
  // option, a value out of range, an impossible order, or more than kMaxSettings settings.
  static Pipeline parse(std::string_view text);

  std::string text() const { return to_text(chain_); }
  const Chain& chain() const { return chain_; }

  bool has_estimator() const;

  std::vector<OpenOption> open_options() const;

  // A pipeline for each combination of the open options' values, the last option varying fastest;
  // this one alone if none is open.
  std::vector<Pipeline> settings() const;

 private:
  explicit Pipeline(Chain chain) : chain_(std::move(chain)) {}

  Chain chain_;
};

}  // namespace facespan
