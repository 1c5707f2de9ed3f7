#include <fmt/ranges.h>

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/installation.h"
#include "facespan/core/progress.h"
#include "facespan/core/work_cache.h"
#include "facespan/learn/conv_net.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/safetensors.h"
#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

// Shorter work is not worth the disk.
constexpr std::chrono::seconds kBetweenCheckpoints{5};

std::string hash_of(const auto& values) {
  return sha256({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

std::string key_of(const TrainingSet& set, const ConvNetOptions& options,
                   const ConvNetPriors& priors) {
  return fmt::format(
      "cnn {}", std::tuple(version(), set.shape->text(), hash_of(set.samples.view()),
                           set.labels.of_row, hash_of(priors.soft_labels),
                           priors.start ? hash_of(priors.start->parameters()) : "",
                           options.channels, options.epochs, options.batch, options.learning_rate,
                           options.weight_decay, options.dropout, options.smoothing,
                           static_cast<int>(options.class_weight), options.shift, options.blur,
                           options.lighting, options.mirror, options.bfloat16, options.seed));
}

ConvNet net_in(const Path& model_file) {
  const TrainedModel trained = load_model(model_file);
  const auto* net = dynamic_cast<const FittedAs<ConvNet>*>(trained.model.estimator.get());
  if (net == nullptr)
    throw InputError("{} does not end in 'cnn'; start from one that does", model_file);
  return net->method;
}

// In the work cache, so that the same command run again goes on by itself. The last is kept too:
// `train` after `evaluate` on the same rows has nothing left to do.
Checkpoints checkpoints_under(const std::string& key) {
  Checkpoints checkpoints;
  if (const std::optional<std::string> bytes = WorkCache::shared().find(key)) {
    checkpoints.last = decode_tensors(*bytes);
    note("cnn goes on from its checkpoint after epoch {}", checkpoints.last->get("epochs").rows());
  }
  const auto start = std::chrono::steady_clock::now();
  checkpoints.save = [key, start, saved = start](const Tensors& state, bool finished) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (now - (finished ? start : saved) < kBetweenCheckpoints) return;
    WorkCache::shared().keep(key, encode_safetensors({.tensors = state}));
    saved = now;
  };
  return checkpoints;
}

Grid grid_of(const TrainingSet& set) {
  return {set.shape->width, set.shape->height, set.shape->channels};
}

Operation make_cnn(Arguments& arguments) {
  ConvNetOptions options;
  arguments.numbers("channels", options.channels, {1, 1024}, 8,
                    "Of each block; the image is halved between blocks");
  arguments.number("epochs", options.epochs, {1, 1e4}, "Passes over the training rows");
  arguments.number("batch", options.batch, {32, 4096}, "Rows to a step; each 32 can use a core");
  arguments.number("learning_rate", options.learning_rate, {1e-8, 0.5}, "Adam's, at its peak");
  arguments.number("weight_decay", options.weight_decay, {0, 1}, "Of the convolutions");
  arguments.number("dropout", options.dropout, {0, 0.9}, "Before the last layer");
  arguments.number("smoothing", options.smoothing, {0, 0.9}, "Of the labels");
  arguments.number("shift", options.shift, {0, 0.5},
                   "Random shift, zoom and turn, as a share of the size");
  arguments.flag("mirror", options.mirror, "Whether left and right are alike; false for digits");
  arguments.flag("bfloat16", options.bfloat16, "Train in it where the processor has AMX");
  read_class_weight(arguments, options.class_weight);
  arguments.number("blur", options.blur, {0, 10}, "Random blur of half the images, in pixels");
  arguments.number("lighting", options.lighting, {0, 0.9},
                   "Random side light and gamma of half the images, as a share");
  arguments.number("rebalance", options.rebalance, {0, 1},
                   "Favours rare classes; 1 takes all to be equally common");
  bool soft_labels = false;
  arguments.flag("soft_labels", soft_labels, "Learn the shares of the votes, and not the winner");
  const std::string start = arguments.name("start", "A model file whose net is fine-tuned");
  if (!start.empty() && arguments.has("channels"))
    throw InputError("the channels are those of the net in {}; leave them out", start);

  const auto fit = [=](const TrainingSet& set) {
    ConvNetOptions own = options;
    own.seed = set.seed;
    if (soft_labels && set.soft_labels.size() == 0)
      throw InputError("soft_labels needs votes; give {}", option_text("votes", "FILE"));
    const std::optional<ConvNet> net = start.empty() ? std::nullopt : std::optional(net_in(start));
    if (net) own.channels = net->channels();
    const ConvNetPriors priors{soft_labels ? set.soft_labels : Matrix(), net ? &*net : nullptr};
    return as_fitted(ConvNet::fit(set.samples.view(), grid_of(set), set.labels, own,
                                  checkpoints_under(key_of(set, own, priors)), priors));
  };
  const auto check_gradient = [=](const TrainingSet& set) {
    ConvNetOptions own = options;
    own.seed = set.seed;
    if (!start.empty()) own.channels = net_in(start).channels();
    return ConvNet::check_gradient(set.samples.view(), grid_of(set), set.labels, own);
  };
  return Learner{.fit = fit,
                 .load = load_as<ConvNet>,
                 .score_kind = [](int /*classes*/) { return ScoreKind{"probability"}; },
                 .needs_pixels = true,
                 .check_gradient = check_gradient};
}

}  // namespace

Stage cnn_stage() { return {"cnn", "A small convolutional net, on pixels", make_cnn}; }

}  // namespace facespan
