// Feeds libFuzzer's inputs to the parser that FACESPAN_FUZZ names, and what it accepts to the code
// that trusts it. Anything but a result or an InputError is a finding. It runs in a scratch folder.

#include <fstream>
#include <map>

#include "facespan/data/box_file.h"
#include "facespan/data/csv_file.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/data/pairs.h"
#include "facespan/data/read_dataset.h"
#include "facespan/data/score_file.h"
#include "facespan/data/summary.h"
#include "facespan/face/hide/hidden_copy.h"
#include "facespan/gallery/interchange/picasa.h"
#include "facespan/gallery/interchange/takeout.h"
#include "facespan/gallery/interchange/xmp.h"
#include "facespan/media/dates.h"
#include "facespan/media/image_file.h"
#include "facespan/media/metadata/location.h"
#include "facespan/media/video.h"
#include "facespan/nets/protobuf_plugin.h"
#include "facespan/nets/row_net.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/prediction.h"
#include "facespan/report/embedded_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/masks_json.h"
#include "facespan/server/camera_setup.h"
#include "facespan/server/keys.h"
#include "facespan/sport/action_features.h"
#include "facespan/sport/throws.h"
#include "facespan/tasks/bodies/outcome_sheet.h"

namespace facespan {
namespace {

Path as_file(std::string_view bytes, const char* name) {
  std::filesystem::remove(name);  // Truncating it would wait for the disk.
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

void pipelines(std::string_view text) {
  const std::string tidy = Pipeline::parse(text).text();
  if (Pipeline::parse(tidy).text() != tidy) std::abort();
}

// Past the checksum, which anyone who forges a file can compute too.
void models(std::string_view bytes) {
  const TrainedModel trained = model_from({decode_metadata(bytes), decode_tensors(bytes)});
  const Model& model = trained.model;
  predict(trained, Matrix::Ones(2, model.form.width),
          {.pictures = model.hidden || model.reconstructs()});
  if (trained.encoding) {
    const Vector face =
        trained.encoding->normalizer.normalize(model, Matrix::Ones(1, model.form.width));
    MatchRule::for_naming(trained.encoding->calibration, 0.01, 2).matches(face, face);
  }
}

void pixels(std::string_view bytes) { summarize(read_dataset(as_file(bytes, "table.csv"))); }

// Pairs files, and box files of either form.
void lists(std::string_view bytes) {
  [[maybe_unused]] static const bool laid = [] {
    for (const char* photo : {"A/A_1.png", "A/A_2.png", "B/B_1.png", "B/B_2.png"}) {
      write_image(Path("images") / photo, Image::zeros(2, 2, CV_8UC1));
    }
    return true;
  }();
  if (bytes.starts_with('<')) {
    read_box_file(as_file(bytes, "boxes.xml"));
  } else if (bytes.starts_with('2')) {
    read_pairs("images", as_file(bytes, "pairs.txt"));
  } else {
    read_box_file(as_file(bytes, "boxes.txt"));
  }
}

void keypoints(std::string_view bytes) {
  const Path file = as_file(bytes, bytes.starts_with('{') ? "trial.json" : "keypoints.csv");
  for (const Recording& recording : read_keypoints(file)) {
    find_throws(recording.clip);
    pose_features(recording.clip, false);
  }
  if (has_table_extension(file)) read_dataset(file);
}

void faces(std::string_view text) {
  for (const Input& input : embedded_inputs(parse_documents(text))) file_json(*input.embedded);
}

void masks(std::string_view text) {
  for (const Masks& listed : masks_from(text, "masks.json")) {
    masks_json(listed);
    for (const Cover cover : {Cover::kBlur, Cover::kSolid})
      hidden_copy(Image::zeros(48, 64, CV_8UC3), listed, cover, {1, 1.04});
  }
}

void keys(std::string_view text) { const server::KeyFile file(as_file(text, "keys.toml")); }

void cameras(std::string_view text) {
  server::CameraSetup::of({.cameras = as_file(text, "cameras.toml")});
}

void scores(std::string_view text) {
  const Path file = as_file(text, "scores.csv");
  holds_scores(file);
  read_scores(file);
}

void sheets(std::string_view text) { OutcomeSheet::read(as_file(text, "outcomes.csv")).text(); }

void edit(Xmp& xmp) {
  xmp.regions();
  xmp.add_region({"Ada", {0.25F, 0.25F, 0.5F, 0.5F}}, {40, 30});
  xmp.align_regions({40, 30});
  xmp.add_person("Ada");
  xmp.remove_regions([](const Region& region) { return region.name == "Bo"; });
  xmp.remove_keywords([](const std::string& word) { return word == "Bo"; });
}

void sidecars(std::string_view text) {
  Xmp xmp(text);
  edit(xmp);
  xmp.sidecar_text();
}

void notes(std::string_view text) {
  PicasaFolder::parse(text);
  const std::string date = date_from(text);
  if (!date.empty() && !period_of(date)) std::abort();
  local_time(date, "-0800");
  date_in_name(text.substr(0, 255));
  TakeoutNote::parse(text);
}

// What is written into a photo, of any format that can hold names.
void names(std::string_view bytes) {
  const Path file = as_file(bytes, "photo.jpg");
  with_embedded_xmp(file, Xmp().packet(), [](const std::string& word) { return word == "Bo"; });
  Xmp xmp = Xmp::inside(file);
  edit(xmp);
  stored_orientation_of(file);
}

// A TGA is known by its name, and the other formats by their content whatever the name.
void photos(std::string_view bytes) {
  const Path file = as_file(bytes, "photo.tga");
  if (photo_tags(file).longest_side <= 1000) read_image(file);
}

void videos(std::string_view bytes) {
  VideoReader video(as_file(bytes, "video.mp4"));
  video.pass_over_disposable_frames();
  for (int frames = 0; frames < 50 && video.skim();) ++frames;
}

void locations(std::string_view bytes) {
  std::size_t length = 0;
  read_to_share(as_file(bytes, "shared.jpg"), Location::kErased, [&](std::string_view piece) {
    length += piece.size();
    return true;
  });
  if (length != bytes.size()) std::abort();
}

// A detector's ONNX file. Any exception only passes it on to another engine.
void graphs(std::string_view bytes) try {
  const std::optional<RowLayers> layers =
      RowLayers::of(plugin<ProtobufPlugin>().read_graph(std::string(bytes)));
  if (!layers) return;
  const RowNet net(*layers);
  net.run(Image::zeros(32, 32, CV_8UC3), {}, net.outputs());
} catch (const std::exception&) {
  return;
}

}  // namespace
}  // namespace facespan

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace facespan;
  static const auto parser =
      std::map<std::string, void (*)(std::string_view)>{
          {"pipelines", pipelines}, {"models", models},     {"pixels", pixels}, {"lists", lists},
          {"keypoints", keypoints}, {"faces", faces},       {"keys", keys},     {"scores", scores},
          {"sheets", sheets},       {"sidecars", sidecars}, {"names", names},   {"notes", notes},
          {"photos", photos},       {"cameras", cameras},   {"videos", videos}, {"masks", masks},
          {"locations", locations}, {"graphs", graphs}}
          .at(std::getenv("FACESPAN_FUZZ"));
  try {
    parser({bytes, size});
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
