#include "facespan/core/parallel.h"
#include "facespan/core/text.h"
#include "facespan/evaluate/study.h"
#include "facespan/report/face_json.h"
#include "facespan/report/model_json.h"
#include "samples.h"

namespace facespan::python {
namespace {

std::pair<TrainedModel, Json> train(const std::variant<DataSource, Samples>& source,
                                    const TrainingRequest& request, const ReaderOptions& reader) {
  return released([&] {
    const auto* files = std::get_if<DataSource>(&source);
    const TrainingOptions options = request.options(files ? files->reading : DataOptions());
    const PipelineOrAuto asked = parse_pipeline_or_auto(request.pipeline);
    const Dataset data =
        files ? read_dataset(files->data, files->reading) : dataset_of(std::get<Samples>(source));
    const Workspace workspace(data, {reader.detector_name(), reader.encoder_name()});
    TrainingResult result = train_model(workspace, asked, options);

    Json document = training_json(result, {});
    document.erase("model");
    Json& skipped = document["skipped"] = Json::array();
    for (const Skipped& one : data.skipped) skipped.push_back(photo_json(one));
    for (const auto& [row, cause] : result.rejected)
      skipped.push_back(photo_json(Skipped{data.samples[row].name, cause}));
    return std::pair(std::move(result.trained), std::move(document));
  });
}

// A row for each sample. Throws InputError, naming it, if one is of no use.
Matrix inputs_of(const Model& model, const Samples& samples) {
  if (const auto* numbers = std::get_if<Numbers>(&samples.values)) {
    if (model.takes_images())
      throw InputError("the model was trained on images; give a list or a stack of them");
    if (std::cmp_not_equal(numbers->shape(1), model.form.width)) {
      throw InputError("the model was trained on rows of {} numbers, not {}", model.form.width,
                       numbers->shape(1));
    }
    return matrix_of(*numbers);
  }
  const auto& photos = std::get<std::vector<Photo>>(samples.values);
  Matrix inputs(photos.size(), model.form.width);
  parallel_for(inputs.rows(), [&](Index i) {
    try {
      inputs.row(i) = model.describe(image_of(photos[i]));
    } catch (const SampleError& error) {
      throw InputError("{}: {}", name_of(photos[i], i), error.what());
    }
  });
  return inputs;
}

// What a model is asked, and the position of the input that each query comes from.
struct Asked {
  Queries queries;
  std::vector<Index> inputs;

  Asked(const Model& model, const Samples& samples, const DataOptions& reading) {
    if (std::holds_alternative<Numbers>(samples.values)) {
      const Matrix rows = inputs_of(model, samples);
      for (Index i = 0; i < rows.rows(); ++i)
        add({.describe = [row = Vector(rows.row(i))] { return row; }}, i);
      return;
    }
    const auto& photos = std::get<std::vector<Photo>>(samples.values);
    for (Index i = 0; i < std::ssize(photos); ++i) {
      if (const Path* path = std::get_if<Path>(&photos[i])) {
        const Queries listed = list_queries(model, {path, 1}, reading);
        for (const Query& query : listed.all) add(query, i);
        std::ranges::copy(listed.skipped, std::back_inserter(queries.skipped));
      } else {
        add({.describe = [&model, &photo = photos[i]] { return model.describe(image_of(photo)); }},
            i);
      }
    }
  }

  void add(Query query, Index input) {
    queries.all.push_back(std::move(query));
    inputs.push_back(input);
  }
};

Json predict_samples(const TrainedModel& trained, const Samples& samples, int top,
                     const DataOptions& reading) {
  return released([&] {
    if (trained.model.hidden) throw InputError("the model completes pictures; call complete()");
    const Asked asked(trained.model, samples, reading);
    const std::vector<Query>& all = asked.queries.all;
    Json documents = Json::array();
    for (const Skipped& skipped : asked.queries.skipped) documents.push_back(photo_json(skipped));
    const auto add = [&](Index i, Json document) {
      document["input"] = asked.inputs[i];
      if (all[i].path.empty()) document["path"] = nullptr;
      documents.push_back(std::move(document));
    };
    predict_each(
        trained, all, {.top = top},
        [&](Index i, const Prediction& answer) { add(i, prediction_json(all[i], answer, {})); },
        [&](Index i, const std::string& cause) { add(i, prediction_json(all[i], cause)); });
    return documents;
  });
}

// Binds a function of a model from its inputs to a row for each.
template <Matrix (Model::*kFunction)(MatrixView) const>
Matrix apply(const TrainedModel& trained, const Samples& samples) {
  return released([&] { return (trained.model.*kFunction)(inputs_of(trained.model, samples)); });
}

// Calls `change` on each call of the stage, and returns how many there are.
int each_call(Chain& chain, const std::string& stage, const std::function<void(Call&)>& change) {
  int count = 0;
  for (Call& call : chain) {
    for (Chain& branch : call.branches) count += each_call(branch, stage, change);
    if (call.name != stage) continue;
    change(call);
    ++count;
  }
  return count;
}

// The pipeline with one option of one stage set to `value`, as that would be written.
std::string with_option(const std::string& pipeline, const std::string& stage,
                        const std::string& option, const std::string& value) {
  // Parsed apart, so that the value cannot bring stages or options of its own.
  const Chain alone = parse_chain(fmt::format("{}({}={})", stage, option, value));
  if (alone.size() != 1 || alone[0].arguments.size() != 1)
    throw InputError("'{}' is not one value", value);

  Chain chain = Pipeline::parse(pipeline).chain();
  const int count = each_call(chain, stage, [&](Call& call) {
    std::erase_if(call.arguments, [&](const Argument& given) { return given.name == option; });
    for (Argument& given : call.arguments) given.positional = false;
    call.arguments.push_back(alone[0].arguments[0]);
  });
  if (count != 1) {
    throw InputError("to set its {}, '{}' must have one stage '{}', but it has {}", option,
                     pipeline, stage, count);
  }
  return Pipeline::parse(facespan::to_text(chain)).text();
}

void bind_model(nb::module_& module) {
  nb::class_<TrainedModel>(module, "Model")
      .def_prop_ro("pipeline", [](const TrainedModel& self) { return self.model.pipeline.text(); })
      .def_prop_ro("classes", [](const TrainedModel& self) { return self.model.classes; })
      .def_prop_ro("columns", [](const TrainedModel& self) { return self.model.columns; })
      .def_prop_ro("width", [](const TrainedModel& self) { return self.model.form.width; })
      .def_prop_ro("vector_width",
                   [](const TrainedModel& self) {
                     return released([&] {
                       return self.model.vectors(Matrix::Zero(1, self.model.form.width)).cols();
                     });
                   })
      .def_prop_ro("image_shape",
                   [](const TrainedModel& self) {
                     const auto [width, height, channels] = self.model.form.shape;
                     return std::vector{height, width, channels};
                   })
      .def_prop_ro("takes_images",
                   [](const TrainedModel& self) { return self.model.takes_images(); })
      .def("predict", predict_samples)
      .def("scores", apply<&Model::scores>)
      .def("vectors", apply<&Model::vectors>)
      .def("completed", apply<&Model::completed>)
      .def("reconstructed", apply<&Model::reconstructed>)
      .def("encode",
           [](const TrainedModel& self) {
             return to_bytes(released([&] { return encode_model(self); }));
           })
      .def("save", [](const TrainedModel& self, const Path& path) {
        run_released([&] {
          check_model_path(path);
          save_model(self, path);
        });
      });
  module.def("load_model",
             [](const Path& path) { return released([&] { return load_model(path); }); });
  module.def("decode_model", [](const nb::bytes& bytes) {
    return released([view = view_of(bytes)] { return decode_model(view); });
  });
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<DataOptions>(module, "DataOptions")
      .def(nb::init<>())
      .def_rw("label", &DataOptions::label)
      .def_rw("group", &DataOptions::group)
      .def_rw("per_class", &DataOptions::per_class)
      .def_rw("shape", &DataOptions::shape)
      .def_rw("votes", &DataOptions::votes)
      .def_rw("classes", &DataOptions::classes)
      .def_rw("positive", &DataOptions::positive);
  nb::class_<DataSource>(module, "DataSource")
      .def(nb::init<Path>())
      .def_rw("test", &DataSource::test)
      .def_rw("pairs", &DataSource::pairs)
      .def_rw("reading", &DataSource::reading);
  nb::class_<Samples>(module, "Samples")
      .def(nb::init<decltype(Samples::values)>())
      .def_rw("columns", &Samples::columns)
      .def_rw("labels", &Samples::labels)
      .def_rw("groups", &Samples::groups);
  nb::class_<TrainingRequest>(module, "TrainingRequest")
      .def(nb::init<>())
      .def_rw("pipeline", &TrainingRequest::pipeline)
      .def_rw("task", &TrainingRequest::task)
      .def_rw("hide", &TrainingRequest::hide)
      .def_rw("tune", &TrainingRequest::tune)
      .def_rw("metric", &TrainingRequest::metric)
      .def_rw("open_set", &TrainingRequest::open_set)
      .def_rw("false_match_rate", &TrainingRequest::false_match_rate)
      .def_rw("seed", &TrainingRequest::seed);
  module.attr("PREDICT_TOP") = PredictionOptions().top;

  bind_model(module);
  module.def("train", train);
  module.def("with_option", with_option);
  module.def("has_estimator", [](const std::string& text) {
    const PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
    return !pipeline || pipeline->has_estimator();
  });
  module.def("gives_probabilities", [](const std::string& text) {
    const PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
    return pipeline && pipeline->has_estimator() &&
           Plan::of(pipeline->settings().front()).estimator()->score_kind(2).name == "probability";
  });
}

}  // namespace facespan::python
