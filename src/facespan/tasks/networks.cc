#include "facespan/tasks/networks.h"

#include <map>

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

}  // namespace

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
