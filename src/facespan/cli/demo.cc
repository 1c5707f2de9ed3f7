#include <cstdlib>

#include "facespan/cli/command.h"
#include "facespan/cli/evaluation_table.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/draft.h"
#include "facespan/core/text.h"
#include "facespan/data/read_dataset.h"
#include "facespan/face/calibrate.h"
#include "facespan/face/demo_faces.h"
#include "facespan/gallery/enroll.h"
#include "facespan/gallery/identifier.h"
#include "facespan/media/drawing.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_batch.h"
#include "facespan/nets/download.h"
#include "facespan/report/evaluation_json.h"
#include "facespan/report/html_report.h"

namespace facespan::cli {
namespace {

namespace fs = std::filesystem;

// The other people are the strangers, and take no part in the calibration either.
constexpr int kKnownPeople = 30;
constexpr int kEnrolledEach = 5;

struct DemoArgs {
  Path out = "facespan-demo";
  ReaderOptions reader;
};

struct Attempt {
  std::optional<std::string> truth;
  std::optional<std::string> answer;
  Image photo;
};

void declare(Parser& parser, DemoArgs& args) {
  parser.option("--out", "DIR", args.out, "Where to write the results");
  parser.flag("--builtin", args.reader.builtin, "Use no network");
  parser.example("facespan demo");
}

FaceReader reader_or_builtin(const ReaderOptions& options, Context& context) {
  try {
    return FaceReader(options);
  } catch (const DownloadError& error) {
    const std::string_view message = error.what();
    note("{}", message.substr(0, message.find('\n')));
    context.say(
        "The networks could not be downloaded, so the demo goes on with --builtin, which is "
        "weaker and suits only posed photos.");
    return FaceReader({.builtin = true});
  }
}

std::string name_of(int person) { return fmt::format("s{}", person); }

std::vector<Attempt> enroll_and_identify(const FaceReader& reader) {
  std::vector<LabelledPhoto> enrolled;
  std::vector<Path> paths;
  std::vector<Attempt> attempts;
  for (int person = 1; person <= kDemoPeople; ++person) {
    for (int photo = 1; photo <= kDemoPhotosEach; ++photo) {
      if (person <= kKnownPeople && photo <= kEnrolledEach) {
        enrolled.push_back({demo_face(person, photo), name_of(person)});
        continue;
      }
      paths.push_back(demo_face(person, photo));
      attempts.push_back({person <= kKnownPeople ? std::optional(name_of(person)) : std::nullopt});
    }
  }

  const Calibration calibration = calibrate_on_demo_faces(reader, kKnownPeople, kEnrolledEach);
  Gallery gallery(kInMemory);
  enroll(gallery, enrolled, reader, calibration);
  const Identifier identifier(gallery, reader, calibration);
  for_each_photo(
      paths, "Identifying",
      [&](Index i, const Image& photo) {
        attempts[i].photo = photo;
        return identifier.identify(photo);
      },
      [&](Index i, const std::vector<NamedFace>& faces) {
        for (const NamedFace& face : faces) {
          if (face.name) attempts[i].answer = face.name;
        }
      },
      [](const Skipped& skipped) { throw PhotoError(skipped.path, skipped.cause); });
  return attempts;
}

Image picture_of(const std::vector<Attempt>& attempts) {
  std::vector<Tile> tiles;
  for (const auto& [truth, answer, photo] : attempts) {
    const Color color = truth != answer ? kOrange : truth ? kBlue : kGray;
    tiles.push_back({photo, answer.value_or("unknown"), color});
  }
  return contact_sheet(
      tiles, 20, 72,
      "Blue: named rightly. Grey: a stranger, left unknown. Orange: missed or wrong. "
      "Faces: ORL, AT&T Laboratories Cambridge.");
}

// Eigenfaces, Fisherfaces and the encoder on the same splits, with a report.
Json compare_methods(bool builtin, const Path& report, Context& context) {
  const EvaluationOptions options{.pipelines = {"resize(46, 56) | pca(components=50) | knn",
                                                "resize(46, 56) | lda | knn(metric=cosine)",
                                                "face | embed | knn(metric=cosine)"},
                                  .split = "per-class:5",
                                  .repeats = 10,
                                  .illustrated = true,
                                  .seed = context.seed()};
  const Dataset data = read_dataset(demo_faces_folder());
  const Workspace workspace(data, NetworkNames::of({.builtin = builtin}));
  const Evaluation evaluation = evaluate(workspace, options);
  write_file(report, html_report(workspace, evaluation,
                                 {.title = "Eigenfaces, Fisherfaces and an encoder on the ORL "
                                           "faces (AT&T Laboratories Cambridge)",
                                  .command = command_line()}));
  context.say("");
  context.say("Comparing eigenfaces, Fisherfaces and that encoder on all the people.");
  say_evaluation(context, data, evaluation);
  context.say("The report is {}", report);
  return evaluation_json(data, evaluation);
}

// How to call this very program, with the networks that it has just used.
std::string program_call(bool builtin) {
  const char* folder = std::getenv("FACESPAN_MODELS");
  std::string program = shell_word(fs::canonical("/proc/self/exe"));
  if (builtin || !folder || *folder == '\0') return program;
  return fmt::format("FACESPAN_MODELS={} {}", shell_word(fs::absolute(folder)), program);
}

ExitCode run(const DemoArgs& args, Context& context) {
  const Path picture = args.out / "results.png";
  require_writable(picture);
  require_replaceable(picture, kOwnMark);
  const FaceReader reader = reader_or_builtin(args.reader, context);
  const std::string encoder = reader.encoder().identity().name;
  context.say(
      "Enrolling {} people of the ORL faces (AT&T Laboratories Cambridge), {} photos each, "
      "with the encoder {}.",
      kKnownPeople, kEnrolledEach, encoder);
  const std::vector<Attempt> attempts = enroll_and_identify(reader);
  write_image(picture, picture_of(attempts));

  const auto count = [&](auto holds) { return std::ranges::count_if(attempts, holds); };
  const auto known = count([](const Attempt& one) { return one.truth.has_value(); });
  const auto right = count([](const Attempt& one) { return one.truth && one.answer == one.truth; });
  const auto missed = count([](const Attempt& one) { return one.truth && !one.answer; });
  const auto strangers = std::ssize(attempts) - known;
  const auto strangers_named = count([](const Attempt& one) { return !one.truth && one.answer; });
  context.say("  Their {} other photos: {} named rightly ({:.1f} %), {} unknown, {} named wrongly.",
              known, right, 100.0 * right / known, missed, known - right - missed);
  context.say("  {} photos of {} strangers: {} unknown, {} named.", strangers,
              kDemoPeople - kKnownPeople, strangers - strangers_named, strangers_named);
  context.say("  Every answer is in {}", picture);

  const Path report = args.out / "report.html";
  const Json comparison = compare_methods(encoder == kBuiltin, report, context);

  const std::string call = program_call(encoder == kBuiltin);
  const std::string flag = encoder == kBuiltin ? " --builtin" : "";
  const std::vector<std::string> next{call + " enroll people" + flag,
                                      call + " identify photos --annotate named" + flag};
  context.say("");
  context.say(
      "For your own photos, put each person's in people/NAME/ and new ones in photos/, then:");
  for (const std::string& command : next) context.say("  {}", command);
  context.emit({{"encoder", encoder},
                {"known", {{"photos", known}, {"named_rightly", right}, {"unknown", missed}}},
                {"strangers", {{"photos", strangers}, {"named", strangers_named}}},
                {"picture", picture.native()},
                {"comparison", comparison},
                {"report", report.native()},
                {"next", next}});
  return ExitCode::kDone;
}

}  // namespace

Command demo_command() {
  return make_command<DemoArgs>("demo", "Name people in the installed demo faces", declare, run);
}

}  // namespace facespan::cli
