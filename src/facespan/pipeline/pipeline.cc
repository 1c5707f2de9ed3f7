#include "facespan/pipeline/pipeline.h"

#include <fmt/ranges.h>

#include "facespan/core/text.h"
#include "facespan/pipeline/plan.h"
#include "facespan/pipeline/registry.h"

namespace facespan {
namespace {

// Visits the stages in the order written, also those inside joins.
void for_each_stage(Chain& chain, const std::function<void(Call&)>& visit) {
  for (Call& call : chain) {
    if (call.branches.empty()) visit(call);
    for (Chain& branch : call.branches) for_each_stage(branch, visit);
  }
}

void for_each_open(Chain& chain, const std::function<void(const Call&, Argument&)>& visit) {
  for_each_stage(chain, [&](Call& call) {
    for (Argument& argument : call.arguments) {
      if (argument.values.size() > 1) visit(call, argument);
    }
  });
}

// Names the positional arguments, and refuses those that the stage does not take.
void name_arguments(Call& call) {
  std::vector<std::string> names;
  for (const OptionHelp& option : help_for(stage_named(call.name)).options) {
    names.push_back(option.name);
  }
  const std::string known = names.empty()
                                ? fmt::format("{} takes no options.", call.name)
                                : fmt::format("{} takes {}.", call.name, fmt::join(names, ", "));
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    Argument& argument = call.arguments[i];
    if (argument.positional) {
      if (i >= names.size() || (i > 0 && !call.arguments[i - 1].positional)) {
        throw InputError("{}: {} belongs to no option; write NAME={}\n{}", to_text(call),
                         argument.text, argument.text, known);
      }
      argument.name = names[i];
    }
    if (std::ranges::find(names, argument.name) == names.end()) {
      throw InputError("{}: there is no option '{}'{}\n{}", to_text(call), argument.name,
                       did_you_mean(argument.name, names), known);
    }
    if (call.find(argument.name) != &argument) {
      throw InputError("{}: {} is given twice; keep one", to_text(call), argument.name);
    }
  }
}

}  // namespace

Pipeline Pipeline::parse(std::string_view text) {
  Pipeline pipeline(parse_chain(text));
  for_each_stage(pipeline.chain_, name_arguments);
  for (const Pipeline& setting : pipeline.settings()) Plan::of(setting);
  return pipeline;
}

bool Pipeline::has_estimator() const { return Plan::of(settings().front()).estimator() != nullptr; }

std::vector<OpenOption> Pipeline::open_options() const {
  std::vector<OpenOption> options;
  Chain chain = chain_;
  for_each_open(chain, [&](const Call& call, const Argument& argument) {
    options.push_back({call.name, argument.name, argument.values});
  });
  return options;
}

std::vector<Pipeline> Pipeline::settings() const {
  std::size_t count = 1;
  for (const OpenOption& option : open_options()) {
    count *= option.values.size();
    if (count > kMaxSettings) {
      throw InputError("the pipeline's lists multiply to more than {} settings; shorten them",
                       kMaxSettings);
    }
  }
  std::vector<Pipeline> result(count, *this);
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t stride = count;
    for_each_open(result[i].chain_, [&](const Call& /*call*/, Argument& argument) {
      stride /= argument.values.size();
      argument.text = argument.values[i / stride % argument.values.size()];
      argument.values = {argument.text};
    });
  }
  return result;
}

}  // namespace facespan
