#include "facespan/report/html_report.h"

#include "facespan/core/installation.h"
#include "facespan/core/json_values.h"
#include "facespan/core/text.h"
#include "facespan/report/charts/charts.h"
#include "facespan/report/charts/svg.h"
#include "facespan/report/curves_csv.h"
#include "facespan/report/evaluated_json.h"
#include "facespan/report/evaluation_json.h"
#include "facespan/report/measures.h"
#include "facespan/report/model_figures.h"
#include "facespan/report/pictures.h"
#include "facespan/report/sample_figures.h"
#include "facespan/report/throw_figures.h"

namespace facespan {
namespace {

// With no "<" left in it, no name in the document can close its script element.
std::string script_safe(const Json& document) {
  std::string safe;
  for (const char letter : json_text(document)) {
    safe += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return safe;
}

// Lets the page's modules import one another by name from within the one file.
Json import_map(const Path& folder) {
  std::map<std::string, std::string> imports;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const Path& file = entry.path();
    if (file.extension() == ".js")
      imports[file.stem()] = data_uri("text/javascript;charset=utf-8", read_file(file));
  }
  return {{"imports", imports}};
}

Json measures_json(bool of_people) {
  Json json;
  for (const auto& [name, label, meaning, is_percent] : measure_texts()) {
    json[name] = {{"label", label},
                  {"meaning", worded(std::string(meaning), of_people)},
                  {"percent", is_percent}};
  }
  return json;
}

// What a page says of the run, besides its results.
struct Heading {
  std::string title;
  Path source;
  Path recipe;
  std::string command;
};

// The page, which is also written to `report`, and its charts to `figures`, unless those are empty.
std::string publish(Json document, bool of_people, const Heading& heading, const Path& report,
                    const Path& figures) {
  const std::vector<Chart> charts = charts_of(document, of_people);
  document["charts"] = charts_json(charts);
  document["measures"] = measures_json(of_people);
  document["words"] = Json::array();
  for (const auto& [usual, word] : words_for_people()) {
    if (of_people) document["words"].push_back(Json::array({usual, word}));
  }
  document["command"] = heading.command;
  document["recipe"] = heading.recipe.empty() ? "" : read_file(heading.recipe);

  const Path folder = share_folder() / "report";
  const std::string title =
      heading.title.empty()
          ? fmt::format("Evaluation on {}",
                        std::filesystem::weakly_canonical(heading.source).filename())
          : heading.title;
  std::string page = fmt::format(
      fmt::runtime(read_file(folder / "report.html")), fmt::arg("title", markup_text(title)),
      fmt::arg("answer", markup_text(document["answer"])),
      fmt::arg("style", read_file(folder / "report.css")),
      fmt::arg("document", script_safe(document)), fmt::arg("imports", import_map(folder).dump()),
      fmt::arg("plotly", read_file(share_folder() / "plotly.min.js")));
  if (!report.empty()) write_file(report, page);
  if (!figures.empty()) write_charts(charts, figures);
  return page;
}

}  // namespace

std::string write_report(const PipelineEvaluation& evaluated, const std::string& command,
                         const Path& figures) {
  const Workspace& workspace = evaluated.study->workspace();
  const Evaluation& evaluation = evaluated.evaluation;
  const Dataset& data = workspace.data();
  Json document = evaluation_json(data, evaluation);
  Json samples = sample_figures(data, evaluation.splits[0], document["results"]);
  document["samples"] = std::move(samples);
  if (!evaluation.options.tests_all()) document["models"] = model_figures(workspace, evaluation);
  document["throws"] = throw_figures(workspace, evaluation);
  return publish(std::move(document), evaluation.of_people,
                 {evaluated.title, data.source, evaluated.recipe, command}, evaluated.report,
                 figures);
}

std::string write_outputs(const Evaluated& evaluated, const EvaluateOptions& options,
                          const std::string& command) {
  if (!options.curves.empty()) write_file(options.curves, curves_csv(evaluated_json(evaluated)));
  if (!options.illustrated && options.report.empty() && options.figures.empty()) return "";
  if (const auto* pipelines = std::get_if<PipelineEvaluation>(&evaluated))
    return write_report(*pipelines, command, options.figures);
  const auto& scores = std::get<ScoreEvaluation>(evaluated);
  return publish(evaluated_json(evaluated), false,
                 {scores.title, scores.source, options.recipe, command}, options.report,
                 options.figures);
}

}  // namespace facespan
