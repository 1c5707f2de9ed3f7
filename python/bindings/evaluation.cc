#include "facespan/evaluate/study.h"
#include "facespan/report/evaluation_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/html_report.h"
#include "samples.h"
#include "workers.h"

namespace facespan::python {
namespace {

// What `evaluate` takes besides its data.
struct Request : EvaluationOptions {
  bool builtin = false;
  std::string detector;
  std::string encoder;
  std::string title;
  Path report;  // Empty writes no file.
};

// The document of --json, and the report if the request is illustrated.
std::pair<Json, std::string> evaluate_source(const std::variant<DataSource, Samples>& source,
                                             const Request& request, nb::handle cluster) {
  const std::unique_ptr<Workers> workers = workers_of(cluster);
  return released([&] {
    const auto names = NetworkNames::of({request.builtin, request.detector, request.encoder});
    const auto* files = std::get_if<DataSource>(&source);
    if (files) files->validate(request);
    const Study study =
        files ? Study(*files, names) : Study(dataset_of(std::get<Samples>(source)), names);
    if (!request.report.empty()) study.check_report_path(request.report);

    const Evaluation evaluation = study.evaluate(request, workers.get());
    Json document = evaluation_json(study.data(), evaluation);
    Json& skipped = document["skipped"] = Json::array();
    for (const Skipped& one : study.data().skipped) skipped.push_back(photo_json(one));

    std::string page;
    if (request.illustrated) page = html_report(study.workspace(), evaluation, {request.title});
    if (!request.report.empty()) write_file(request.report, page);
    return std::pair(std::move(document), std::move(page));
  });
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  nb::class_<Request>(module, "EvaluationRequest")
      .def(nb::init<>())
      .def_rw("pipelines", &Request::pipelines)
      .def_rw("task", &Request::task)
      .def_rw("split", &Request::split)
      .def_rw("repeats", &Request::repeats)
      .def_rw("tune", &Request::tunings)
      .def_rw("metric", &Request::metric)
      .def_rw("strangers", &Request::strangers)
      .def_rw("claims", &Request::claims)
      .def_rw("false_accept_rate", &Request::false_accept_rate)
      .def_rw("hide", &Request::hide)
      .def_rw("permutations", &Request::permutations)
      .def_rw("illustrated", &Request::illustrated)
      .def_rw("learning_curve", &Request::learning_curve)
      .def_rw("seed", &Request::seed)
      .def_rw("builtin", &Request::builtin)
      .def_rw("detector", &Request::detector)
      .def_rw("encoder", &Request::encoder)
      .def_rw("title", &Request::title)
      .def_rw("report", &Request::report);
  module.def("evaluate", evaluate_source, nb::arg("source"), nb::arg("request"),
             nb::arg("cluster").none());
}

}  // namespace facespan::python
