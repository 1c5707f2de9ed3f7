#include "facespan/evaluate/remote_attempts.h"

#include "facespan/core/messages.h"
#include "facespan/core/progress.h"
#include "facespan/evaluate/remote_messages.h"
#include "facespan/nets/catalogue.h"

namespace facespan {
namespace {

// The fingerprint of each network that the experiment may use, by its name.
std::map<std::string, std::string> networks_of(const Experiment& experiment) {
  const Dataset& data = experiment.workspace().data();
  bool reads_faces = false;
  bool reads_bodies = data.has_clips();
  std::set<std::string> named;
  for (const Entry& entry : experiment.entries()) {
    reads_faces |= !entry.pipeline;
    if (!entry.pipeline) continue;
    for (const Pipeline& setting : entry.pipeline->settings()) {
      ImagePlan plan = Plan::of(setting).images;
      reads_faces |= plan.needs_detector || plan.needs_encoder;
      reads_bodies |= plan.descriptor.body.has_value();
      named.merge(plan.named_networks);
    }
  }
  const bool is_builtin = experiment.workspace().networks().encoder_name() == kBuiltin;
  const bool takes_defaults = data.has_images() && (reads_bodies || (reads_faces && !is_builtin));
  named.insert(experiment.workspace().networks().detector_name());

  std::map<std::string, std::string> fingerprints;
  for (const Manifest& network : known_networks()) {
    if ((takes_defaults && network.is_default) || named.contains(network.name))
      fingerprints.emplace(network.name, fingerprint(network));
  }
  return fingerprints;
}

std::string setup_of(DataSource source, const Experiment& experiment) {
  for (Path* path : {&source.data, &source.test, &source.pairs, &source.reading.votes}) {
    if (!path->empty()) *path = std::filesystem::absolute(*path);
  }
  return encode_message({{"source", source},
                         {"network_options", experiment.workspace().networks()},
                         {"options", experiment.outline().options},
                         {"data", experiment.workspace().data().hash()},
                         {"networks", networks_of(experiment)}});
}

// The client's side. Attempt number n is of entry n / splits on split n % splits.
class Dispatcher {
 public:
  Dispatcher(Workers& workers, const Experiment& experiment)
      : workers_(workers),
        experiment_(experiment),
        splits_(std::ssize(experiment.splits())),
        chosen_(experiment.entries().size() * splits_) {}

  void tune_in_shards() {
    const Index shards_wanted = (2 * Index{workers_.threads()} + splits_ - 1) / splits_;
    std::vector<std::pair<Index, Shard>> tasks;
    for (Index number = 0; number < std::ssize(chosen_); ++number) {
      const PipelineOrAuto& pipeline = entry_of(number).pipeline;
      if (!pipeline || shards_wanted == 1) continue;
      const std::vector<Shard> shards = shards_of(*pipeline, shards_wanted);
      if (shards.size() == 1) continue;
      for (const Shard& shard : shards) tasks.emplace_back(number, shard);
    }

    Progress progress("Tuning on the workers", std::ssize(tasks));
    std::map<std::size_t, Trial> tried;  // For the attempt whose shards are arriving.
    workers_.stream(
        std::ssize(tasks), [&](Index i) { return task(tasks[i].first, "shard", tasks[i].second); },
        [&](Index i, const Workers::Reply& reply) {
          const auto& [number, shard] = tasks[i];
          Trials trials = trials_from(answer(number, reply));
          for (std::size_t j = 0; j < shard.size(); ++j) tried.emplace(shard[j], trials.all.at(j));
          progress.advance();
          if (i + 1 < std::ssize(tasks) && tasks[i + 1].first == number) return;

          trials.all.clear();
          for (auto& [position, trial] : std::exchange(tried, {})) trials.all.push_back(trial);
          chosen_[number] = tuning_of(*entry_of(number).pipeline, trials);
        });
  }

  void attempt_all(const TakeAttempt& take) {
    Progress progress("Evaluating on the workers", std::ssize(chosen_));
    workers_.stream(
        std::ssize(chosen_),
        [&](Index i) { return task(i, "chosen", chosen_[i] ? message_of(*chosen_[i]) : Json()); },
        [&](Index i, const Workers::Reply& reply) {
          Attempt done = attempt_from(answer(i, reply));
          // A report draws more of a model than its file holds, so that one is fitted again here.
          if (i % splits_ == 0 && experiment_.outline().options.illustrated)
            done.model = experiment_.fit(done.tuning.best, 0);
          take(i / splits_, i % splits_, std::move(done));
          progress.advance();
        });
  }

 private:
  const Entry& entry_of(Index number) const { return experiment_.entries()[number / splits_]; }

  std::string task(Index number, const char* field, const Json& value) const {
    return encode_message(
        {{"entry", number / splits_}, {"split", number % splits_}, {field, value}});
  }

  Json answer(Index number, const Workers::Reply& reply) const {
    if (reply) return decode_message(*reply);
    throw InputError("each worker that tried '{}' on split {} died; they may need more memory",
                     entry_of(number).text, number % splits_ + 1);
  }

  Workers& workers_;
  const Experiment& experiment_;
  Index splits_;
  std::vector<std::optional<Tuning>> chosen_;  // For each attempt; empty leaves it to the worker.
};

// The worker's side.
class EvaluationJob {
 public:
  explicit EvaluationJob(const Json& setup)
      : study_(setup.at("source").get<DataSource>(),
               setup.at("network_options").get<NetworkOptions>()) {
    if (study_.data().hash() != setup.at("data").get<std::string>()) {
      throw InputError("its {} does not hold the samples that the client read",
                       study_.source().data);
    }
    experiment_.emplace(study_.workspace(), setup.at("options").get<EvaluationOptions>(),
                        study_.paired());
    const std::map<std::string, std::string> wanted = setup.at("networks");
    if (const auto own = networks_of(*experiment_); own != wanted) {
      throw InputError(
          "its networks ({}) are not the client's ({}); give both the same FACESPAN_MODELS",
          fmt::join(std::views::keys(own), ", "), fmt::join(std::views::keys(wanted), ", "));
    }
  }

  Json run(const Json& task) const {
    const Entry& entry = experiment_->entries().at(task.at("entry"));
    const Index split = task.at("split");
    const Split& rows = experiment_->splits().at(split);
    // As on one machine, the samples are all described before any is used.
    if (entry.pipeline) study_.workspace().rejections(*entry.pipeline, study_.data().all_rows());
    if (task.contains("shard")) {
      return message_of(try_shard(study_.workspace(), entry.pipeline.value(), task["shard"],
                                  rows.training, rows.validation,
                                  experiment_->tuning_options(entry, split)));
    }
    const Json& chosen = task.at("chosen");
    return message_of(experiment_->attempt(
        chosen.is_null() ? experiment_->choose(entry, split) : tuning_from(chosen), split));
  }

 private:
  Study study_;
  std::optional<Experiment> experiment_;
};

}  // namespace

void attempt_on(Workers& workers, const DataSource& source, const Experiment& experiment,
                const TakeAttempt& take) {
  workers.start(kEvaluationJob, setup_of(source, experiment));
  Dispatcher dispatcher(workers, experiment);
  dispatcher.tune_in_shards();
  dispatcher.attempt_all(take);
}

TaskRunner open_evaluation_job(std::string_view setup) {
  return [job = std::make_shared<const EvaluationJob>(decode_message(setup))](
             std::string_view task) { return encode_message(job->run(decode_message(task))); };
}

}  // namespace facespan
