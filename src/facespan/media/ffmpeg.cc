#include "facespan/media/ffmpeg.h"

#include <dlfcn.h>

#include <array>
#include <mutex>

extern "C" {
#include <libavdevice/version_major.h>
}

#include "facespan/media/video.h"

namespace facespan::ffmpeg {
namespace {

// Loaded only for a camera, as libavdevice and all that it links would slow every command's start.
const AVInputFormat* camera_format(const Path& camera) {
  void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
  if (library == nullptr) throw PhotoError(camera, dlerror());
  reinterpret_cast<void (*)()>(dlsym(library, "avdevice_register_all"))();
  return av_find_input_format("v4l2");
}

}  // namespace

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  return av_make_error_string(text.data(), text.size(), code);
}

Input open_input(const Path& path) {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);

  const bool camera = is_camera(path);
  if (!camera) check_photo_file(path);
  // FFmpeg also knows playlists, which would let a file name other files or addresses to open.
  AVDictionary* options = nullptr;
  av_dict_set(&options, "format_whitelist", "mov,matroska,avi,v4l2", 0);
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  AVFormatContext* opened = nullptr;
  const int code = avformat_open_input(&opened, std::filesystem::absolute(path).c_str(),
                                       camera ? camera_format(path) : nullptr, &options);
  av_dict_free(&options);
  if (code < 0) {
    throw PhotoError(path, camera ? "the camera cannot be opened: " + error_text(code)
                                  : "it is not an MP4, MOV, MKV, WebM or AVI video, or it was cut "
                                    "short before the index that an MP4 or MOV needs");
  }
  Input input(opened);
  avformat_find_stream_info(opened, nullptr);
  return input;
}

double first_second(const AVFormatContext& input) {
  return input.start_time == AV_NOPTS_VALUE ? 0 : 1.0 * input.start_time / AV_TIME_BASE;
}

}  // namespace facespan::ffmpeg
