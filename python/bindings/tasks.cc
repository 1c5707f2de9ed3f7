// The tasks that need no Recognizer and no model.

#include <sstream>

#include "facespan/nets/catalogue.h"
#include "facespan/nets/store.h"
#include "facespan/report/actions_output.h"
#include "facespan/report/data_json.h"
#include "facespan/report/evaluated_json.h"
#include "facespan/report/html_report.h"
#include "facespan/report/model_json.h"
#include "facespan/report/network_json.h"
#include "facespan/report/pose_output.h"
#include "facespan/report/throw_output.h"
#include "facespan/report/throw_report.h"
#include "facespan/tasks/learning/inspect.h"
#include "samples.h"
#include "workers.h"

namespace facespan::python {
namespace {

// The document of --json, and the report if the evaluation is illustrated.
std::pair<Json, std::string> evaluate_set(const Labelled& data, EvaluateOptions options,
                                          nb::handle cluster) {
  const std::unique_ptr<Workers> workers = workers_of(cluster);
  options.workers = workers.get();
  return released([&] {
    const Evaluated evaluated = evaluate(set_of(data), options);
    return std::pair(evaluated_json(evaluated), write_outputs(evaluated, options));
  });
}

Json inspect_set(const Path& data, const InspectOptions& options) {
  return released([&] {
    const Inspection result = inspect(data, options);
    return inspection_json(result.data, result.summary);
  });
}

Json list_stages(const std::string& name) { return stages_json(help_on_stages(name)); }

Json pose_inputs(const std::vector<Photo>& photos, const PoseOptions& options) {
  return released([&] {
    std::stringstream text;
    PoseDocument document(text, options.in_space);
    document.finish(
        pose(inputs_of(photos), options, [&](const Posed& file) { document.add(file); }));
    return Json::parse(text);
  });
}

Json demo(const DemoOptions& options) {
  return released([&] {
    const Demo result = run_demo(options);
    write_report(result.comparison);
    return demo_json(result);
  });
}

// Binds a task whose result has a document.
template <auto kDocument, auto kTask, class... Arguments>
Json documented(const Arguments&... arguments) {
  return released([&] { return kDocument(kTask(arguments...)); });
}

}  // namespace

void bind_tasks(nb::module_& module) {
  module.def("evaluate", evaluate_set, nb::arg("data"), nb::arg("options"),
             nb::arg("cluster").none());
  module.def("inspect", inspect_set);
  module.def("stages", list_stages);
  module.def("pose", pose_inputs);
  module.def("actions", [](const Path& video, const ActionsOptions& options) {
    return released([&] {
      const Actions all = find_actions(video, options);
      write_report(all);
      return actions_json(all);
    });
  });
  module.def("throws", [](const std::vector<Path>& inputs, const ThrowsOptions& options) {
    return released([&] {
      const Throws all = find_throws(inputs, options);
      write_report(all);
      return throws_json(all);
    });
  });
  module.def("demo", demo);
  module.def("known_networks", documented<networks_json, known_networks>);
  module.def("fetch_networks", documented<networks_json, fetch_networks, std::vector<std::string>>);
  module.def("import_networks", documented<networks_json, import_networks, Path>);
  module.def("add_network", documented<added_network_json, add_network, Path, AddNetworkOptions>);
  module.def("calibrate", documented<calibration_json, calibrate, CalibrateOptions>);
}

}  // namespace facespan::python
