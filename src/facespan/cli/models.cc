#include <map>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/face/calibrate.h"
#include "facespan/gallery/gallery.h"
#include "facespan/nets/catalogue.h"
#include "facespan/nets/store.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

ExitCode print(const std::vector<Manifest>& networks, Context& context) {
  context.emit(networks_json(networks));
  for (const Manifest& network : networks) {
    const Path path = network_path(network);
    context.say("{} ({}{})", network.name, job_name(network.job),
                network.is_default ? ", default" : "");
    context.say("  licence  {}", network.licence.empty() ? "not stated" : network.licence);
    context.say("  source   {}", network.source.empty() ? "not stated" : network.source);
    if (network.hub.empty() || std::filesystem::exists(path)) {
      context.say("  file     {}", path);
    } else {
      context.say("  file     not downloaded yet ({:.1f} MB)", network.bytes / 1e6);
    }
  }
  return ExitCode::kDone;
}

struct ListArgs {};

void declare_list(Parser& parser, ListArgs& /*args*/) { parser.example("facespan models"); }

ExitCode list(const ListArgs& /*args*/, Context& context) {
  return print(known_networks(), context);
}

void declare_fetch(Parser& parser, std::vector<std::string>& names) {
  parser.positional("NAME", names, "Which networks; by default, those that name faces", false);
  parser.example("facespan models fetch");
}

ExitCode fetch(const std::vector<std::string>& names, Context& context) {
  std::vector<Manifest> networks(names.size());
  std::ranges::transform(names, networks.begin(), network_named);
  if (names.empty()) networks = {network_for(Job::kFindFaces), network_for(Job::kEmbed)};
  for (const Manifest& network : networks) load_network(network);
  return print(networks, context);
}

void declare_import(Parser& parser, Path& folder) {
  parser.positional("FOLDER", folder, "Holds the publishers' files, under any names");
  parser.example("facespan models import ~/Downloads");
}

ExitCode import_folder(const Path& folder, Context& context) {
  return print(import_networks(folder), context);
}

struct CalibrateArgs {
  Path data;
  Path gallery;
  ReaderOptions reader;
};

void declare_calibrate(Parser& parser, CalibrateArgs& args) {
  parser.positional("DATA", args.data, "Labelled photos like your own; by default, the demo faces",
                    false);
  parser.option("--gallery", "FILE", args.gallery,
                "Calibrate this gallery alone; by default facespan.db, new galleries and verify");
  declare_reader(parser, args.reader);
  parser.example("facespan models calibrate staff/");
}

ExitCode calibrate_encoder(const CalibrateArgs& args, Context& context) {
  LabelledPhotos listed;
  if (!args.data.empty()) listed = list_labelled_photos(args.data);
  std::map<std::string, std::size_t> numbers;
  PhotosByPerson photos;
  for (const LabelledPhoto& photo : listed.photos) {
    const std::size_t person =
        numbers.try_emplace(fold_case(photo.label), numbers.size()).first->second;
    photos.resize(numbers.size());
    photos[person].push_back(photo.path);
  }

  const bool alone = !args.gallery.empty();
  const Path path = alone ? args.gallery : kDefaultGallery;
  const FaceReader reader = alone || args.reader.encoder_name().empty()
                                ? reader_for(path, args.reader)
                                : open_reader(args.reader);
  const Calibration calibration =
      photos.empty() ? standard_calibration(reader)
                     : calibrate_on_own_photos(reader, photos, args.data, listed.skipped);
  if (alone || std::filesystem::exists(path)) {
    Gallery::open_or_create(path).set_calibration(reader.encoder().identity(), calibration);
  }
  if (!alone) keep_calibration(reader, calibration);

  for (const Skipped& skipped : listed.skipped) context.skip(skipped);
  context.emit(calibration_json(calibration, reader.encoder().identity()));
  context.say("Calibrated {} on {} people of {}. Its lowest threshold for verify is now {:.3f}.",
              reader.encoder().identity().name, calibration.people, calibration.source,
              MatchRule::for_pairs(calibration, kUsualPairRate).least_threshold());
  return context.outcome();
}

}  // namespace

Command models_command() {
  Command command =
      make_command("models", "List the networks, with licence and source", declare_list, list);
  command.subcommands = {
      make_command("fetch", "Download networks ahead of their use", declare_fetch, fetch),
      make_command("import", "Take networks from a folder", declare_import, import_folder),
      make_command("calibrate", "Set an encoder's thresholds from labelled photos",
                   declare_calibrate, calibrate_encoder)};
  return command;
}

}  // namespace facespan::cli
