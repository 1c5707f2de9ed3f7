#include "facespan/tasks/bodies/pose.h"

#include "facespan/body/pose_drawing.h"
#include "facespan/media/outputs.h"
#include "facespan/tasks/bodies/pose_table.h"
#include "facespan/tasks/input_batch.h"

namespace facespan {
namespace {

void check_pose_files(const Inputs& inputs, const InputBatch& batch, const Path& csv) {
  for (const InputBatch::Item& item : batch.items()) {
    if (is_camera(item.path)) {
      throw InputError(
          "{} is a camera; record it first, as names and smoothing need the whole video",
          item.path);
    }
  }
  if (csv.empty()) return;
  if (extension_of(csv) != ".csv")
    throw InputError("the table's name must end in .csv, which {} does not", csv);
  ProtectedInputs(paths_of(inputs)).check(csv);
}

}  // namespace

PassedOver pose(const Inputs& inputs, const PoseOptions& options,
                const std::function<void(const Posed&)>& take) {
  const InputBatch batch(inputs, {options.annotate});
  check_pose_files(inputs, batch, options.csv);
  std::vector<Path> files(batch.items().size());
  std::ranges::transform(batch.items(), files.begin(), &Input::path);
  require_one_picture(options.naming, files);
  const Naming naming = naming_for(options.naming);
  const BodyFollower follower({.fingers = options.fingers});
  const std::unique_ptr<OutputFolder> copies = batch.output(options.annotate);
  std::optional<PoseTable> table;
  if (!options.csv.empty()) table.emplace(options.csv, options.in_space);

  for (const Skipped& folder : batch.unread_folders())
    take({.path = folder.path, .error = folder.cause});
  for (Index i = 0; i < std::ssize(batch.items()); ++i) {
    const InputBatch::Item& item = batch.items()[i];
    Posed file{.path = item.name(item.input), .nobody = naming.nobody()};
    try {
      const TaggedImage photo = item.is_video() ? TaggedImage() : item.read_tagged();
      Footage footage =
          item.is_video() ? follower.follow(item.path, naming) : follower.follow(photo, naming);
      if (!item.is_video()) footage.flaw = photo.tags.flaw();
      if (copies && item.is_video())
        write_with_poses(item.path, footage, copies->copy_path(i), options.in_space);
      if (copies && !item.is_video())
        copies->write_copy(i, with_poses(photo, footage, options.in_space), photo.tags.credits);
      if (copies) copies->complete(i);
      if (table) table->add(file.path, footage);
      file.footage = footage;
    } catch (const PhotoError& error) {
      file.error = error.cause();
    }
    take(file);
  }
  if (table) table->finish();
  for (const Skipped& left : copies ? copies->finish() : std::vector<Skipped>())
    take({.path = left.path, .error = left.cause});
  batch.passed_over().tell();
  return batch.passed_over();
}

}  // namespace facespan
