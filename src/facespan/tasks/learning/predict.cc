#include "facespan/tasks/learning/predict.h"

#include "facespan/core/advice.h"
#include "facespan/pipeline/clip_reader.h"
#include "facespan/tasks/input_batch.h"

namespace facespan {
namespace {

PredictionOptions ranking_of(const PredictOptions& options) {
  return {options.top.value_or(PredictionOptions().top), !options.out.empty()};
}

bool tries_every_face(const TrainedModel& trained, const Inputs& inputs) {
  if (!trained.has_positive || !trained.model.takes_images() || tells_actions(trained.model))
    return false;
  const std::vector<Path> paths = paths_of(inputs);
  return std::ranges::any_of(list_photos(paths, Media::kPhotosAndVideos).photos, is_video,
                             &PhotoFile::path) ||
         (trained.model.describer->plan().needs_detector &&
          std::ranges::none_of(paths, holds_samples));
}

void refuse_unused_options(const TrainedModel& trained, const std::vector<Path>& paths,
                           bool every_face, const PredictOptions& options) {
  const Model& model = trained.model;
  const auto& [top, out, reading, networks, naming] = options;
  if (!tells_actions(model)) {
    if (naming.false_match_rate)
      throw InputError("a model's false match rate is set when it is trained; give it to {}",
                       task_text("train"));
    refuse_given({{"person", !naming.person.empty()},
                  {"at", !naming.at.empty()},
                  {"gallery", !naming.gallery.empty()}},
                 fmt::format("goes with a model of actions; for a player's throws, use {}",
                             task_text("throws " + option_text("model"))));
  }
  if (!model.classifies())
    refuse_given({{"top", top.has_value()}}, "is for a model that names classes");
  if (model.takes_clips() || std::ranges::none_of(paths, holds_samples)) {
    refuse_given({{"label", !reading.label.empty()},
                  {"per_class", reading.per_class != 0},
                  {"shape", !reading.shape.empty()}},
                 "is for a .csv, .mat or .npz file of samples, and none was given");
  }
  refuse_given({{"encoder", !networks.encoder.empty()}}, "is set when a model is trained");
  if (every_face) return;

  // To name the detector that it has anyway changes nothing, and neither does asking for no network
  // if it has none.
  const Describer& describer = *model.describer;
  const bool detects = describer.plan().needs_detector;
  const bool is_own = detects && networks.detector_name() == describer.options().detector_name();
  constexpr std::string_view kReason =
      "is for a model with a positive class, which is tried on every face; any other finds faces "
      "as it did in training";
  refuse_given({{"detector", !networks.detector.empty() && !is_own},
                {"builtin", networks.builtin && !is_own && (detects || model.takes_clips())}},
               kReason);
  networks.search.refuse(kReason);
}

// Gives the last answer what the batch passed over, and so must be one answer behind if there is
// any.
class Answers {
 public:
  Answers(const TakePredicted& take, PassedOver passed_over)
      : take_(take), passed_over_(std::move(passed_over)) {}

  void operator()(const Predicted& next) {
    if (passed_over_.empty()) {
      take_(next);
      return;
    }
    const auto* failure = std::get_if<Predicted::Failure>(&next.answer);
    if (!failure || !failure->in_part) hand_over();  // That one only adds to the answer before.
    held_.push_back(next);
  }

  void finish() {
    if (!held_.empty()) held_.front().passed_over = passed_over_;
    hand_over();
    passed_over_.tell();
  }

 private:
  void hand_over() { std::ranges::for_each(std::exchange(held_, {}), take_); }

  const TakePredicted& take_;
  PassedOver passed_over_;
  std::vector<Predicted> held_;
};

void predict_every_face(const TrainedModel& trained, const Inputs& inputs,
                        const PredictOptions& options, const TakePredicted& taker,
                        const std::function<void(const Path&)>& on_camera) {
  const PresenceReader reader(trained, options.networks, ranking_of(options));
  const InputBatch batch(inputs);
  Answers take(taker, batch.passed_over());
  const auto answer = [&](Index i, auto said) {
    take({batch.items()[i].path, "", batch.items()[i].input, std::move(said)});
  };
  batch.each(
      "Predicting",
      [&](Index, const TaggedImage& photo) {
        return std::pair(reader.read(photo), photo.tags.flaw());
      },
      [&](Index i, std::pair<Presence, std::string> read) {
        answer(i, Predicted::EveryFace{std::move(read.first)});
        if (!read.second.empty()) answer(i, Predicted::Failure{read.second, true});
      },
      [&](Index i) {
        VideoReader video(batch.items()[i].path);
        if (is_camera(video.path()) && on_camera) on_camera(video.path());
        reader.read(video, [&](const Frame& frame, const Presence& presence) {
          answer(i, Predicted::EveryFace{presence, frame});
        });
        if (!video.flaw().empty()) answer(i, Predicted::Failure{video.flaw(), true});
      },
      [&](const InputBatch::Failure& failure) {
        take({failure.path, "", failure.input, Predicted::Failure{failure.cause}});
      });
  take.finish();
}

// What a model is asked, with the position of the input that each query comes from.
struct Questions {
  std::vector<Query> queries;
  std::vector<Index> inputs;
  PassedOver passed_over;

  void add(Query query, Index input) {
    queries.push_back(std::move(query));
    inputs.push_back(input);
  }

  template <class Answer>
  Predicted answered(Index i, Answer answer) const {
    return {queries[i].path, queries[i].sample, inputs[i], std::move(answer)};
  }
};

Questions questions_of(const Model& model, const Inputs& inputs, const DataOptions& reading,
                       std::vector<Predicted>& failures) {
  Questions questions;
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    const Input& input = inputs[i];
    if (input.is_in_memory()) {
      questions.add({.relative = fmt::format("image-{}", i),
                     .describe = [&] { return model.describe(input.read()); }},
                    i);
      continue;
    }
    Queries listed = list_queries(model, input.path, reading);
    questions.passed_over += listed.passed_over;
    for (Query& query : listed.all) questions.add(std::move(query), i);
    for (const auto& [path, cause] : listed.skipped)
      failures.push_back({path, "", i, Predicted::Failure{cause}});
  }
  if (questions.queries.empty() && failures.empty() && !inputs.empty()) {
    questions.passed_over.tell();
    throw InputError("there is no photo or sample in {}", fmt::join(paths_of(inputs), ", "));
  }
  return questions;
}

void predict_timelines(const Model& model, const Questions& questions, Index i,
                       const Naming& naming, const TakePredicted& take) {
  const Path& video = questions.queries[i].path;
  try {
    const Footage footage = model.describer->clips()->follower().follow(video, naming);
    Timelines timelines = timelines_of(model, footage);
    if (!timelines.main_action) throw PhotoError(video, naming.nobody());
    take(questions.answered(i, std::move(timelines)));
    if (!footage.flaw.empty()) take(questions.answered(i, Predicted::Failure{footage.flaw, true}));
  } catch (const PhotoError& error) {
    take(questions.answered(i, Predicted::Failure{error.cause()}));
  }
}

// A video of actions gets a timeline in its turn; the queries between two go as one batch.
void answer_questions(const TrainedModel& trained, const Questions& questions,
                      std::span<const Path> inputs, const PredictOptions& options,
                      const TakePredicted& take) {
  const std::vector<Query>& all = questions.queries;
  const auto needs_timeline = [&](const Query& query) {
    return tells_actions(trained.model) &&
           (is_video(query.path) ||
            ((!options.naming.person.empty() || !options.naming.at.empty()) &&
             has_photo_extension(query.path)));
  };
  if (!all.empty() && std::ranges::all_of(all, needs_timeline)) {
    refuse_given({{"top", options.top.has_value()}},
                 "does not go with a timeline, which has one class at a time");
  }
  std::vector<Path> files(all.size());
  std::ranges::transform(all, files.begin(), &Query::path);
  require_one_picture(options.naming, files);
  const Naming naming = tells_actions(trained.model) ? naming_for(options.naming) : Naming();
  std::optional<OutputFolder> pictures;
  if (!options.out.empty()) {
    std::vector<PhotoFile> sources(all.size());
    std::ranges::transform(all, sources.begin(), [](const Query& query) {
      return PhotoFile{query.path, query.relative};
    });
    pictures.emplace(options.out, inputs, sources, OutputFolder::Holds::kCopies);
  }
  for (auto first = all.begin(); first != all.end();) {
    const auto video = std::find_if(first, all.end(), needs_timeline);
    const Index start = first - all.begin();
    predict_each(
        trained, {first, video}, ranking_of(options),
        [&](Index i, const Prediction& prediction) {
          if (pictures) pictures->write_copy(start + i, prediction.picture);
          take(questions.answered(
              start + i,
              Predicted::Sample{prediction, pictures ? pictures->copy_path(start + i) : Path()}));
        },
        [&](Index i, const std::string& cause) {
          take(questions.answered(start + i, Predicted::Failure{cause}));
        });
    if (video == all.end()) break;
    predict_timelines(trained.model, questions, video - all.begin(), naming, take);
    first = video + 1;
  }
  for (const Skipped& left : pictures ? pictures->finish() : std::vector<Skipped>())
    take({.path = left.path, .answer = Predicted::Failure{left.cause}});
}

}  // namespace

void predict(const TrainedModel& trained, const Inputs& inputs, const PredictOptions& options,
             const TakePredicted& take, const std::function<void(const Path&)>& on_camera) {
  const Model& model = trained.model;
  const std::vector<Path> paths = paths_of(inputs);
  const bool every_face = tries_every_face(trained, inputs);
  refuse_unused_options(trained, paths, every_face, options);
  ranking_of(options).validate(model);
  if (every_face) {
    predict_every_face(trained, inputs, options, take, on_camera);
    return;
  }
  if (!tells_actions(model) && model.takes_images() && std::ranges::any_of(paths, is_video)) {
    throw InputError(
        "a video takes a model of actions, or one trained with {}; to name several people in it, "
        "use {}",
        option_text("positive", "NAME"), task_text("identify"));
  }
  std::vector<Predicted> failures;
  const Questions questions = questions_of(model, inputs, options.reading, failures);
  Answers answers(take, questions.passed_over);
  std::ranges::for_each(failures, std::ref(answers));
  answer_questions(trained, questions, paths, options, std::ref(answers));
  answers.finish();
}

void predict(const TrainedModel& trained, MatrixView rows, const PredictOptions& options,
             const TakePredicted& take) {
  refuse_unused_options(trained, {}, false, options);
  ranking_of(options).validate(trained.model);
  Questions questions;
  for (Index i = 0; i < rows.rows(); ++i)
    questions.add({.describe = [&rows, i] { return Vector(rows.row(i)); }}, i);
  answer_questions(trained, questions, {}, options, take);
}

}  // namespace facespan
