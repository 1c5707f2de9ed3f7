#pragma once

// For this module's sources.

#include <mutex>
#include <opencv2/core.hpp>

#include "facespan/nets/row_layers.h"
#include "facespan/nets/session.h"

namespace facespan {

// Runs a face detector row by row: each row of a layer is made when the next layer needs it, and is
// dropped soon after. The general engines make whole layers, which for a photo are far larger than
// the processor's cache, and so they take longer. It takes three colours as they are, from 0 to
// 255, whatever mean and divisor the format has.
class RowNet : public Session {
 public:
  explicit RowNet(RowLayers net, RowKernel kernel = row_kernels().front());

  std::vector<std::int64_t> input_shape() const override { return {1, -1, -1, 3}; }
  std::vector<std::string> outputs() const override;
  std::vector<Vector> run(const Image& image, const InputFormat& format,
                          const std::vector<std::string>& outputs) const override;

 private:
  class Memory;
  class Run;

  RowLayers net_;
  std::vector<cv::Mat1f> weights_;  // Of each layer, aligned for the kernel.
  std::vector<bool> is_whole_;      // Of each value: whether all its rows are kept.
  RowKernel kernel_;
  mutable std::mutex mutex_;
  mutable std::vector<cv::Mat1f> idle_;
};

}  // namespace facespan
