#include "facespan/tasks/faces/hidden_copies.h"

#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/hide/follow_box.h"
#include "facespan/face/hide/hidden_copy.h"
#include "facespan/tasks/collections/sheets.h"

namespace facespan {
namespace {

constexpr std::size_t kMostTiles = 2'000;

Cover cover_of(const DetectOptions& options) {
  return options.solid ? Cover::kSolid : Cover::kBlur;
}

// A list is found by where its file lies, however either path was typed.
Path key_of(const Path& file) { return real_path(file); }

// One that misses the picture is likely meant in another way, and a face would stay bare.
void check_boxes(const Path& file, const Masks& masks, cv::Size size) {
  for (const Mask& mask : masks.hidden) {
    if ((mask.box & Box({0, 0}, size)).empty())
      throw PhotoError(file, fmt::format("a box to hide lies outside its {} x {} pixels",
                                         size.width, size.height));
  }
}

}  // namespace

HiddenCopies::HiddenCopies(const InputBatch& inputs, const DetectOptions& options,
                           std::span<const std::string> hidden_people)
    : inputs_(inputs), options_(options) {
  if (!options.sheet.empty()) {
    check_sheet_name(options.sheet);
    if (lies_within(real_path(options.sheet), real_path(options.blur / ".")))
      throw InputError("the sheet shows every face, so it must not lie in {}", options.blur);
    std::vector<Path> files(inputs.items().size());
    std::ranges::transform(inputs.items(), files.begin(), &Input::path);
    ProtectedInputs(files).check(options.sheet);
  }
  if (options.masks) {
    for (const Masks& masks : *options.masks) listed_[key_of(masks.original)] = &masks;
  }
  folder_ = inputs.output(options.blur, OutputFolder::Holds::kHiddenCopies, hidden_people);
}

Masks HiddenCopies::listed(Index item) const {
  const InputBatch::Item& file = inputs_.items()[item];
  const auto found = listed_.find(key_of(file.name(file.input)));
  if (found == listed_.end())
    throw PhotoError(file.path, "the list of masks has no line for it, so it was not copied");
  const std::string& sha256 = found->second->sha256;
  if (!sha256.empty() && !file.is_in_memory() && sha256 != sha256_of_file(file.path))
    throw PhotoError(file.path, "it has changed since its masks were listed, so it was not copied");
  return *found->second;
}

void HiddenCopies::describe(Index item, Masks& masks) const {
  const InputBatch::Item& file = inputs_.items()[item];
  masks.original = file.name(file.input);
  if (masks.sha256.empty() && !file.is_in_memory() && !is_camera(file.path))
    masks.sha256 = sha256_of_file(file.path);
  masks.copy = folder_->copy_path(item);
}

void HiddenCopies::write_photo(Index item, const Image& photo, Masks& masks) {
  if (options_.masks) check_boxes(inputs_.items()[item].path, masks, photo.size());
  for (Mask& mask : masks.hidden) mask.span.reset();
  folder_->write_copy(item, hidden_copy(photo, masks, cover_of(options_)));
  note_faces(item, photo, masks, std::nullopt);
  describe(item, masks);
}

VideoWriter HiddenCopies::begin(Index item, const VideoReader& source) const {
  return {folder_->copy_path(item), source, {.credits = false, .sound = !options_.mute}};
}

Image HiddenCopies::covered(Index item, const Frame& frame, const Masks& masks) {
  note_faces(item, frame.image, masks, frame.shown);
  return hidden_copy(frame.image, masks, cover_of(options_), frame.shown);
}

void HiddenCopies::end(Index item, VideoWriter& writer, Masks& masks) {
  writer.finish();
  folder_->complete(item);
  describe(item, masks);
}

FileResult HiddenCopies::write_video(Index item, Masks masks) {
  const InputBatch::Item& file = inputs_.items()[item];
  for (std::vector<Mask>* list : {&masks.hidden, &masks.visible}) {
    for (Mask& mask : *list) {
      if (mask.time && !mask.span) follow_box(file.path, mask);
    }
  }
  VideoReader video(file.path);
  VideoWriter writer = begin(item, video);
  Progress progress("Copying " + file.path.filename().native(),
                    std::llround(video.seconds() * video.frame_rate()));
  VideoSummary summary;
  parallel_flow([&] { return video.next(); },
                [&](Frame& frame) { frame.image = covered(item, frame, masks); },
                [&](const Frame& frame) {
                  if (frame.number == 0 && options_.masks)
                    check_boxes(file.path, masks, frame.image.size());
                  writer.write(frame.image, frame.shown);
                  summary = {frame.number + 1, frame.shown.end};
                  progress.advance();
                });
  for (Mask& mask : masks.hidden) {
    if (mask.span && mask.span->start >= summary.seconds)
      throw PhotoError(file.path, fmt::format("a box to hide starts at {:g} s, after its end",
                                              mask.span->start));
    if (mask.span) mask.span->end = std::min(mask.span->end, summary.seconds);
  }
  end(item, writer, masks);
  return {.path = file.path,
          .input = file.input,
          .video = summary,
          .flaw = video.flaw(),
          .masks = std::move(masks)};
}

void HiddenCopies::note_faces(Index item, const Image& picture, const Masks& masks,
                              std::optional<TimeSpan> shown) {
  if (options_.sheet.empty()) return;
  std::size_t number = 0;
  for (const bool is_hidden : {true, false}) {
    for (const Mask& mask : is_hidden ? masks.hidden : masks.visible) {
      ++number;
      const double time = mask.time.value_or(mask.span ? mask.span->start : 0) + 1e-3;
      if (shown && (time < shown->start || time >= shown->end)) continue;
      const std::string file = inputs_.items()[item].relative.stem();
      const Tile tile{
          face_picture(picture, mask.box),
          fmt::format("{:.9} #{} {:.12}", printable(file), number, mask.name.value_or("")),
          is_hidden ? kOrange : kBlue};
      const std::scoped_lock lock(mutex_);
      ++faces_;
      sheet_.push_back({{mask.reason, mask.confidence, item, number}, tile});
      if (sheet_.size() >= 2 * kMostTiles) keep_most_doubtful();
    }
  }
}

void HiddenCopies::keep_most_doubtful() {
  std::ranges::sort(sheet_, {}, &SheetEntry::order);
  sheet_.resize(std::min(sheet_.size(), kMostTiles));
}

std::vector<Skipped> HiddenCopies::finish() {
  if (!options_.sheet.empty()) {
    keep_most_doubtful();
    std::vector<Tile> tiles(sheet_.size());
    std::ranges::transform(sheet_, tiles.begin(), &SheetEntry::tile);
    const std::string title =
        fmt::format("{} of {}, the doubtful first. Orange ones are hidden, and blue ones visible",
                    tiles.size(), counted(faces_, "face"));
    write_image(options_.sheet, contact_sheet(tiles, 10, kPictureSide, title));
  }
  return folder_->finish();
}

}  // namespace facespan
