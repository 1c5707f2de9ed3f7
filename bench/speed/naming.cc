// facespan's side of the jobs that name faces, through the call that `identify` makes.
//
//   naming FOLDER

#include "facespan/tasks/recognizer.h"
#include "timing.h"

namespace facespan {
namespace {

Json entries(std::span<const FaceResult> faces) {
  Json list = Json::array();
  for (const FaceResult& one : faces) {
    const Box& box = one.face.box;
    list.push_back(Json::array(
        {one.identity->name, box.x, box.y, box.width, box.height, one.identity->top[0].name}));
  }
  return list;
}

// A list for each photo, or for each frame.
Json name_faces_in(const Path& input, Recognizer& recognizer) {
  Json lists;
  const auto on_file = [&](const FileResult& file) {
    if (!file.error.empty()) throw PhotoError(file.path, file.error);
    if (!file.video) lists.push_back(entries(file.faces));
  };
  recognizer.identify({input}, {.top = 1},
                      {.on_file = on_file, .on_frame = [&](const FrameResult& frame) {
                         lists.push_back(entries(frame.faces));
                       }});
  return lists;
}

void run(const Path& folder) {
  Recognizer recognizer(kInMemory);
  recognizer.enroll(folder / "known");
  const Path video = folder / "video.mkv";
  report(
      [&] {
        return name_faces_in(std::filesystem::exists(video) ? video : folder / "photos",
                             recognizer);
      },
      std::identity());
}

}  // namespace
}  // namespace facespan

int main(int /*count*/, char** arguments) try {
  facespan::use_given_threads();
  facespan::run(arguments[1]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
