// The tasks' own structs of options, which hold the defaults. The package sets them from keywords.

#include "facespan/tasks/options.h"

#include "bindings.h"
#include "facespan/report/masks_json.h"
#include "facespan/server/server.h"
#include "facespan/tasks/bodies/actions.h"
#include "facespan/tasks/bodies/pose.h"
#include "facespan/tasks/bodies/throws.h"
#include "facespan/tasks/demo.h"
#include "facespan/tasks/learning/inspect.h"
#include "facespan/tasks/learning/predict.h"
#include "facespan/tasks/learning/train.h"
#include "facespan/tasks/networks.h"

namespace facespan::python {
namespace {

template <class Options>
void set_masks(Options& options, const std::string& text) {
  options.masks = masks_from(text, "masks");
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<SearchOptions>(module, "SearchOptions")
      .def_rw("min_size", &SearchOptions::min_size)
      .def_rw("max_size", &SearchOptions::max_size)
      .def_rw("count", &SearchOptions::count)
      .def_rw("min_confidence", &SearchOptions::min_confidence)
      .def_rw("step", &SearchOptions::step)
      .def_rw("skin", &SearchOptions::skin);
  nb::class_<NetworkOptions>(module, "NetworkOptions")
      .def(nb::init<>())
      .def_rw("builtin", &NetworkOptions::builtin)
      .def_rw("detector", &NetworkOptions::detector)
      .def_rw("encoder", &NetworkOptions::encoder)
      .def_rw("search", &NetworkOptions::search);
  nb::class_<DetectOptions>(module, "DetectOptions")
      .def(nb::init<>())
      .def_rw("crop", &DetectOptions::crop)
      .def_rw("annotate", &DetectOptions::annotate)
      .def_rw("blur", &DetectOptions::blur)
      .def_rw("solid", &DetectOptions::solid)
      .def_rw("sheet", &DetectOptions::sheet)
      .def_rw("mute", &DetectOptions::mute)
      .def("set_masks", set_masks<DetectOptions>)
      .def_rw("skin_masks", &DetectOptions::skin_masks);
  nb::class_<VerifyOptions>(module, "VerifyOptions")
      .def(nb::init<>())
      .def_rw("false_match_rate", &VerifyOptions::false_match_rate);
  nb::class_<CompareOptions>(module, "CompareOptions")
      .def(nb::init<>())
      .def_rw("false_match_rate", &CompareOptions::false_match_rate);
  nb::class_<TrackOptions>(module, "TrackOptions")
      .def(nb::init<>())
      .def_rw("identify", &TrackOptions::identify)
      .def_rw("false_match_rate", &TrackOptions::false_match_rate)
      .def_rw("top", &TrackOptions::top);
  nb::class_<IdentifyOptions>(module, "IdentifyOptions")
      .def(nb::init<>())
      .def_rw("false_match_rate", &IdentifyOptions::false_match_rate)
      .def_rw("top", &IdentifyOptions::top)
      .def_rw("annotate", &IdentifyOptions::annotate)
      .def_rw("blur", &IdentifyOptions::blur)
      .def_rw("keep", &IdentifyOptions::keep)
      .def_rw("hide", &IdentifyOptions::hide)
      .def_rw("solid", &IdentifyOptions::solid)
      .def_rw("agreed", &IdentifyOptions::agreed)
      .def_rw("sheet", &IdentifyOptions::sheet)
      .def_rw("mute", &IdentifyOptions::mute)
      .def("set_masks", set_masks<IdentifyOptions>);
  nb::class_<AmongOptions>(module, "AmongOptions")
      .def(nb::init<>())
      .def_rw("people", &AmongOptions::people)
      .def_rw("false_match_rate", &AmongOptions::false_match_rate)
      .def_rw("top", &AmongOptions::top);
  nb::class_<ExpressionOptions>(module, "ExpressionOptions")
      .def(nb::init<>())
      .def_rw("model", &ExpressionOptions::model)
      .def_rw("annotate", &ExpressionOptions::annotate);
  nb::class_<ScanOptions>(module, "ScanOptions")
      .def(nb::init<>())
      .def_rw("prune", &ScanOptions::prune)
      .def_rw("cluster", &ScanOptions::cluster)
      .def_rw("search_is_given", &ScanOptions::search_is_given);
  nb::class_<ReembedOptions>(module, "ReembedOptions")
      .def(nb::init<>())
      .def_rw("without_missing", &ReembedOptions::without_missing);
  nb::class_<MediaFilter>(module, "MediaFilter")
      .def_rw("together_with", &MediaFilter::with)
      .def_rw("without", &MediaFilter::without)
      .def_rw("since", &MediaFilter::from)
      .def_rw("until", &MediaFilter::to)
      .def_rw("folder", &MediaFilter::folder);
  nb::class_<FindOptions>(module, "FindOptions")
      .def(nb::init<>())
      .def_rw("false_match_rate", &FindOptions::false_match_rate)
      .def_rw("sheet", &FindOptions::sheet)
      .def_rw("copy", &FindOptions::copy)
      .def_rw("filter", &FindOptions::filter)
      .def_rw("best", &FindOptions::best)
      .def_rw("keep_location", &FindOptions::keep_location)
      .def_rw("album", &FindOptions::album);
  nb::class_<AdjustOptions>(module, "AdjustOptions")
      .def(nb::init<>())
      .def_rw("paths", &AdjustOptions::paths)
      .def_rw("only_undated", &AdjustOptions::only_undated)
      .def_rw("date", &AdjustOptions::date)
      .def_rw("turn", &AdjustOptions::turn);
  nb::class_<ClusterOptions>(module, "ClusterOptions")
      .def(nb::init<>())
      .def_rw("false_match_rate", &ClusterOptions::false_match_rate)
      .def_rw("sheet", &ClusterOptions::sheet);
  nb::class_<ForgetOptions>(module, "ForgetOptions")
      .def(nb::init<>())
      .def_rw("name", &ForgetOptions::name)
      .def_rw("faces", &ForgetOptions::faces)
      .def_rw("sheet", &ForgetOptions::sheet);
  nb::class_<ExportOptions>(module, "ExportOptions")
      .def(nb::init<>())
      .def_rw("output", &ExportOptions::output)
      .def_rw("xmp", &ExportOptions::xmp)
      .def_rw("copy", &ExportOptions::copy);
  nb::class_<ImportOptions>(module, "ImportOptions")
      .def(nb::init<>())
      .def_rw("overwrite", &ImportOptions::overwrite);
  nb::class_<CameraOptions>(module, "CameraOptions")
      .def_rw("false_match_rate", &CameraOptions::false_match_rate)
      .def_rw("keep_visits", &CameraOptions::keep_visits);
  nb::class_<ServerOptions>(module, "ServerOptions")
      .def(nb::init<>())
      .def_rw("port", &ServerOptions::port)
      .def_rw("token", &ServerOptions::token)
      .def_rw("host", &ServerOptions::host)
      .def_rw("allow_host", &ServerOptions::allow_host)
      .def_rw("allow_origin", &ServerOptions::allow_origin)
      .def_rw("tls_cert", &ServerOptions::tls_cert)
      .def_rw("tls_key", &ServerOptions::tls_key)
      .def_rw("behind_proxy", &ServerOptions::behind_proxy)
      .def_rw("keys", &ServerOptions::keys)
      .def_rw("queue", &ServerOptions::queue)
      .def_rw("log", &ServerOptions::log)
      .def_rw("camera", &ServerOptions::camera)
      .def_rw("cameras", &ServerOptions::cameras)
      .def_rw("mqtt", &ServerOptions::mqtt)
      .def_rw("watching", &ServerOptions::watching)
      .def_rw("networks", &ServerOptions::networks);
  nb::class_<CalibrateOptions>(module, "CalibrateOptions")
      .def(nb::init<>())
      .def_rw("data", &CalibrateOptions::data)
      .def_rw("gallery", &CalibrateOptions::gallery)
      .def_rw("networks", &CalibrateOptions::networks);
  nb::class_<AddNetworkOptions>(module, "AddNetworkOptions")
      .def(nb::init<>())
      .def_rw("name", &AddNetworkOptions::name)
      .def_rw("networks", &AddNetworkOptions::networks);
  nb::class_<DemoOptions>(module, "DemoOptions")
      .def(nb::init<>())
      .def_rw("out", &DemoOptions::out)
      .def_rw("builtin", &DemoOptions::builtin)
      .def_rw("seed", &DemoOptions::seed);
  nb::class_<NamingOptions>(module, "NamingOptions")
      .def_rw("gallery", &NamingOptions::gallery)
      .def_rw("person", &NamingOptions::person)
      .def_rw("at", &NamingOptions::at)
      .def_rw("false_match_rate", &NamingOptions::false_match_rate);
  nb::class_<PoseOptions>(module, "PoseOptions")
      .def(nb::init<>())
      .def_rw("naming", &PoseOptions::naming)
      .def_rw("csv", &PoseOptions::csv)
      .def_rw("annotate", &PoseOptions::annotate)
      .def_rw("in_space", &PoseOptions::in_space)
      .def_rw("fingers", &PoseOptions::fingers);
  nb::class_<ActionsOptions>(module, "ActionsOptions")
      .def(nb::init<>())
      .def_rw("naming", &ActionsOptions::naming)
      .def_rw("hoop", &ActionsOptions::hoop)
      .def_rw("speed", &ActionsOptions::speed)
      .def_rw("report", &ActionsOptions::report)
      .def_rw("annotate", &ActionsOptions::annotate);
  nb::class_<ThrowsOptions>(module, "ThrowsOptions")
      .def(nb::init<>())
      .def_rw("naming", &ThrowsOptions::naming)
      .def_rw("player", &ThrowsOptions::player)
      .def_rw("actions", &ThrowsOptions::actions)
      .def_rw("action", &ThrowsOptions::action)
      .def_rw("model", &ThrowsOptions::model)
      .def_rw("hoop", &ThrowsOptions::hoop)
      .def_rw("speed", &ThrowsOptions::speed)
      .def_rw("ball", &ThrowsOptions::ball)
      .def_rw("by", &ThrowsOptions::by)
      .def_rw("report", &ThrowsOptions::report)
      .def_rw("annotate", &ThrowsOptions::annotate)
      .def_rw("save", &ThrowsOptions::save)
      .def_rw("fingers", &ThrowsOptions::fingers);
  nb::class_<DataOptions>(module, "DataOptions")
      .def(nb::init<>())
      .def_rw("label", &DataOptions::label)
      .def_rw("group", &DataOptions::group)
      .def_rw("per_class", &DataOptions::per_class)
      .def_rw("shape", &DataOptions::shape)
      .def_rw("votes", &DataOptions::votes)
      .def_rw("classes", &DataOptions::classes)
      .def_rw("positive", &DataOptions::positive);
  nb::class_<InspectOptions>(module, "InspectOptions")
      .def(nb::init<>())
      .def_rw("reading", &InspectOptions::reading)
      .def_rw("sheets", &InspectOptions::sheets);
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init<>())
      .def_rw("pipeline", &TrainOptions::pipeline)
      .def_rw("task", &TrainOptions::task)
      .def_rw("hide", &TrainOptions::hide)
      .def_rw("tune", &TrainOptions::tune)
      .def_rw("metric", &TrainOptions::metric)
      .def_rw("open_set", &TrainOptions::open_set)
      .def_rw("false_match_rate", &TrainOptions::false_match_rate)
      .def_rw("seed", &TrainOptions::seed)
      .def_rw("networks", &TrainOptions::networks);
  nb::class_<PredictOptions>(module, "PredictOptions")
      .def(nb::init<>())
      .def_rw("top", &PredictOptions::top)
      .def_rw("out", &PredictOptions::out)
      .def_rw("reading", &PredictOptions::reading)
      .def_rw("networks", &PredictOptions::networks)
      .def_rw("naming", &PredictOptions::naming);
  nb::class_<EvaluateOptions>(module, "EvaluateOptions")
      .def(nb::init<>())
      .def_rw("pipeline", &EvaluateOptions::pipelines)
      .def_rw("task", &EvaluateOptions::task)
      .def_rw("split", &EvaluateOptions::split)
      .def_rw("repeats", &EvaluateOptions::repeats)
      .def_rw("tune", &EvaluateOptions::tunings)
      .def_rw("sweep", &EvaluateOptions::sweep)
      .def_rw("gradient_check", &EvaluateOptions::gradient_check)
      .def_rw("metric", &EvaluateOptions::metric)
      .def_rw("strangers", &EvaluateOptions::strangers)
      .def_rw("claims", &EvaluateOptions::claims)
      .def_rw("false_accept_rate", &EvaluateOptions::false_accept_rate)
      .def_rw("hide", &EvaluateOptions::hide)
      .def_rw("permutations", &EvaluateOptions::permutations)
      .def_rw("illustrated", &EvaluateOptions::illustrated)
      .def_rw("learning_curve", &EvaluateOptions::learning_curve)
      .def_rw("seed", &EvaluateOptions::seed)
      .def_rw("networks", &EvaluateOptions::networks)
      .def_rw("encoder", &EvaluateOptions::encoders)
      .def_rw("by", &EvaluateOptions::by)
      .def_rw("threshold", &EvaluateOptions::threshold)
      .def_rw("gallery", &EvaluateOptions::gallery)
      .def_rw("curves", &EvaluateOptions::curves)
      .def_rw("figures", &EvaluateOptions::figures)
      .def_rw("report", &EvaluateOptions::report)
      .def_rw("title", &EvaluateOptions::title)
      .def_rw("recipe", &EvaluateOptions::recipe)
      .def_rw("boxes", &EvaluateOptions::boxes)
      .def_rw("overlap", &EvaluateOptions::overlap)
      .def_rw("model", &EvaluateOptions::model);
}

}  // namespace facespan::python
