#include "facespan/tasks/networks.h"

#include <map>

#include "facespan/core/advice.h"
#include "facespan/core/folder_lock.h"
#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/data/labelled_photos.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/nets/catalogue.h"
#include "facespan/nets/store.h"
#include "facespan/pipeline/networks.h"
#include "facespan/tasks/engine.h"

namespace facespan {
namespace {

PhotosByPerson by_person(std::span<const LabelledPhoto> labelled) {
  std::map<std::string, std::size_t> numbers;
  PhotosByPerson photos;
  for (const LabelledPhoto& photo : labelled) {
    const std::size_t person =
        numbers.try_emplace(fold_case(photo.label), numbers.size()).first->second;
    photos.resize(numbers.size());
    photos[person].push_back(photo.path);
  }
  return photos;
}

// One that a pipeline can spell, and that no option takes for a file.
std::string name_for(const Path& file, const std::string& given) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
  };
  std::string name = given.empty() ? file.stem().native() : given;
  if (given.empty())
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '.'; }, '-');
  if (name.empty() || name.size() > 100 || name.starts_with('-') ||
      !std::ranges::all_of(name, is_plain)) {
    throw InputError(
        "'{}' cannot be a network's name; give {} with letters from a to z, digits, - and _", name,
        option_text("name"));
  }
  const auto has_it = [&](const Manifest& other) {
    return other.name == name && other.path.parent_path() != added_networks_folder();
  };
  if (name == kBuiltin || name == kCascade || std::ranges::any_of(known_networks(), has_it)) {
    throw InputError("there is a network named '{}' already; give another {}", name,
                     option_text("name"));
  }
  return name;
}

}  // namespace

AddedNetwork add_network(const Path& file, const AddNetworkOptions& options) {
  refuse_given({{"encoder", !options.networks.encoder.empty()}},
               "has no use here, as the file is the encoder");
  const std::string name = name_for(file, options.name);
  const std::string bytes = read_file(file);
  Manifest manifest{.path = file,
                    .name = name,
                    .job = Job::kDescribeImages,  // An encoder is compiled for one size.
                    .file = file.filename(),
                    .sha256 = sha256(bytes),
                    .source = printable(std::filesystem::absolute(file).native()),
                    .input = {.size = {1, 1}}};  // With none, the file's own would be taken out.
  const Network network(manifest);
  InputSearch search = search_input(network, *open_detector(options.networks));

  manifest.path = added_networks_folder() / (name + ".toml");
  manifest.job = Job::kEmbed;
  manifest.file = name + ".onnx";
  manifest.input = search.format;
  make_folder(added_networks_folder());
  const FolderLock lock(added_networks_folder());  // So that the two files are of one network.
  write_file(network_path(manifest), bytes);
  write_file(manifest.path, manifest_text(manifest));
  return {read_manifest(manifest.path), std::move(search.trials)};
}

std::vector<Manifest> fetch_networks(const std::vector<std::string>& names) {
  std::vector<Manifest> networks(names.size());
  std::ranges::transform(names, networks.begin(), network_named);
  if (names.empty()) networks = {network_for(Job::kFindFaces), network_for(Job::kEmbed)};
  for (const Manifest& network : networks) load_network(network);
  return networks;
}

Calibrated calibrate(const CalibrateOptions& options) {
  LabelledPhotos listed;
  if (!options.data.empty()) listed = list_labelled_photos(options.data);
  listed.passed_over.tell();

  const bool alone = !options.gallery.empty();
  if (alone) require_file(options.gallery);
  Engine engine(alone ? options.gallery : kDefaultGallery, options.networks);
  const FaceAnalyser analyser = alone || options.networks.encoder_name().empty()
                                    ? engine.analyser()
                                    : open_analyser(options.networks);
  const EncoderIdentity encoder = analyser.encoder().identity();
  const Calibration calibration = listed.photos.empty()
                                      ? standard_calibration(analyser)
                                      : calibrate_on_own_photos(analyser, by_person(listed.photos),
                                                                options.data, listed.skipped);
  if (alone || engine.has_gallery()) {
    const std::shared_ptr<Gallery> gallery = engine.gallery_made_if_missing();
    transact(*gallery, [&] { set_calibration(*gallery, encoder, calibration); });
  }
  if (!alone) keep_calibration(analyser, calibration);
  return {encoder, calibration, MatchRule::for_pairs(calibration, kUsualPairRate).least_threshold(),
          listed.skipped};
}

}  // namespace facespan
