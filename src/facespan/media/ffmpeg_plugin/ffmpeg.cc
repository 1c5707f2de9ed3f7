#include "facespan/media/ffmpeg_plugin/ffmpeg.h"

#include <dlfcn.h>

#include <array>
#include <cstring>
#include <fstream>
#include <mutex>
#include <span>

extern "C" {
#include <libavdevice/version_major.h>
#include <libavutil/avstring.h>
}

#include "facespan/core/address.h"
#include "facespan/core/stop.h"
#include "facespan/core/unnamed_file.h"
#include "facespan/media/ffmpeg_plugin/certificate_check.h"
#include "facespan/media/video.h"

namespace facespan::ffmpeg {
namespace {

// FFmpeg also knows playlists, which would let a file name other files or addresses to open.
constexpr const char* kContainers =
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,dv,ogg,rm,mxf,wtv,v4l2";

// Loaded only for a camera, as libavdevice and all that it links would slow every command's start.
const AVInputFormat* camera_format(const Path& camera) {
  void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
  if (library == nullptr) {
    throw PhotoError(camera, fmt::format("cameras need FFmpeg's libavdevice: {}", dlerror()));
  }
  reinterpret_cast<void (*)()>(dlsym(library, "avdevice_register_all"))();
  return av_find_input_format("v4l2");
}

bool has_tls(std::string_view url) {
  return url.starts_with("https:") || url.starts_with("rtsps:");
}

std::string why_not_opened(std::string_view url, int code) {
  if (code == AVERROR(EINVAL) || code == AVERROR_INVALIDDATA)
    return "it sends no video of a kind that can be read. Playlists such as HLS are not followed";
  return fmt::format("it cannot be opened: {}{}", error_text(code),
                     has_tls(url) && code == AVERROR(EIO)
                         ? ". Its certificate must be for this name or IP address, and if it is of "
                           "your own making, be named in SSL_CERT_FILE"
                         : "");
}

int is_interrupted(void* /*input*/) {
  return cameras_are_stopped() || StopScope::current().stop_requested() ? 1 : 0;
}
constexpr AVIOInterruptCB kInterruption{is_interrupted, nullptr};

void close_stream(AVIOContext** stream) { avio_closep(stream); }

// Calls `open` with the options for an address, and throws unless that works.
template <class Open>
void connect_to(const std::string& url, Open open) {
  constexpr const char* kSilenceMicroseconds = "5000000";
  const std::string formats = fmt::format("{},rtsp,mpjpeg,mjpeg,h264,hevc", kContainers);
  AVDictionary* options = nullptr;
  for (const auto& [name, value] :
       {std::pair{"format_whitelist", formats.c_str()},
        {"protocol_whitelist", "http,https,httpproxy,tcp,tls"},
        {"max_redirects", "0"},  // It would lead to an address that the user did not give.
        {"tls_verify", "1"},
        {"timeout", kSilenceMicroseconds},
        {"rtsp_transport", "tcp"},  // UDP loses parts of frames, and firewalls stop it.
        {"allowed_media_types", "video"},
        {"fpsprobesize", "0"}}) {  // Measuring the rate would hold up the first frame.
    av_dict_set(&options, name, value, 0);
  }
  if (const std::string authorities = trusted_authorities(); !authorities.empty())
    av_dict_set(&options, "ca_file", authorities.c_str(), 0);
  const int code = open(&options);
  av_dict_free(&options);
  if (code < 0) throw PhotoError(without_secrets(url), why_not_opened(url, code));
}

// Through a temporary file without a name. FFmpeg's own "cache:" loses data when it seeks.
Input downloaded(const std::string& url) {
  Owner<AVIOContext, close_stream> source;
  connect_to(url, [&](AVDictionary** options) {
    AVIOContext* opened = nullptr;
    const int code = avio_open2(&opened, url.c_str(), AVIO_FLAG_READ, &kInterruption, options);
    source.reset(opened);
    return code;
  });
  const std::shared_ptr<std::FILE> file = unnamed_file();
  std::vector<uchar> piece(1 << 16);
  bool is_written = file != nullptr;
  for (int size = 0; is_written && (size = avio_read(source.get(), piece.data(), 1 << 16)) > 0;)
    is_written = std::fwrite(piece.data(), size, 1, file.get()) == 1;
  if (!is_written || std::fflush(file.get()) != 0) {
    throw PhotoError(without_secrets(url),
                     fmt::format("its server knows no ranges, and it cannot be kept in TMPDIR: {}",
                                 std::strerror(errno)));
  }
  try {
    return open_input(fmt::format("/proc/self/fd/{}", fileno(file.get())));
  } catch (const PhotoError& error) {
    throw PhotoError(without_secrets(url), error.cause());
  }
}

// An MP4 usually has its index at the end, and a server without ranges cannot go back from there.
bool has_passed_its_frames(const AVFormatContext& input) {
  if (input.pb == nullptr || input.pb->seekable != 0) return false;
  return std::ranges::any_of(std::span(input.streams, input.nb_streams), [&](AVStream* stream) {
    const AVIndexEntry* first = avformat_index_get_entry(stream, 0);
    return stream->nb_frames > 0 && first != nullptr && first->pos < avio_tell(input.pb);
  });
}

}  // namespace

void silence() {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
}

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  return av_make_error_string(text.data(), text.size(), code);
}

bool starts_as_video(const Path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  silence();
  constexpr int kEnough = 128 << 10;  // A Video CD has 70 KB of empty sectors first.
  std::vector<uchar> start(kEnough + AVPROBE_PADDING_SIZE);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(start.data()), kEnough);
  const AVProbeData probe{"", start.data(), static_cast<int>(file.gcount())};
  int least_score = AVPROBE_SCORE_RETRY;
  const AVInputFormat* format = av_probe_input_format2(&probe, 1, &least_score);
  return format != nullptr && av_match_list(format->name, kContainers, ',') > 0;
}

Input open_input(const Path& path) {
  silence();
  const bool camera = is_camera(path);
  if (!camera) check_photo_file(path);
  AVDictionary* options = nullptr;
  av_dict_set(&options, "format_whitelist", kContainers, 0);
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  AVFormatContext* opened = nullptr;
  const int code = avformat_open_input(&opened, std::filesystem::absolute(path).c_str(),
                                       camera ? camera_format(path) : nullptr, &options);
  av_dict_free(&options);
  if (code < 0) {
    throw PhotoError(
        path,
        camera ? "the camera cannot be opened: " + error_text(code)
               : "it is not a video of a kind that can be read, or it is damaged, as an MP4 or MOV "
                 "is that was cut short before its index");
  }
  Input input(opened);
  avformat_find_stream_info(opened, nullptr);
  return input;
}

Input open_address(const std::string& address) {
  silence();
  std::string url = address;
  std::transform(url.begin(), url.begin() + static_cast<Index>(url.find(':')), url.begin(),
                 av_tolower);
  if (has_tls(url) && !CertificateCheck::can_check(url)) {
    throw PhotoError(without_secrets(address),
                     "this FFmpeg cannot check the certificate of an IP address; give a name");
  }
  const CertificateCheck check(url.c_str());
  AVFormatContext* opened = avformat_alloc_context();
  opened->interrupt_callback = kInterruption;
  connect_to(url, [&](AVDictionary** options) {
    return avformat_open_input(&opened, url.c_str(), nullptr, options);
  });
  Input input(opened);
  if (has_passed_its_frames(*input)) {
    input.reset();  // A small server may take one client at a time.
    return downloaded(url);
  }
  avformat_find_stream_info(opened, nullptr);
  return input;
}

double first_second(const AVFormatContext& input) {
  return input.start_time == AV_NOPTS_VALUE ? 0 : 1.0 * input.start_time / AV_TIME_BASE;
}

}  // namespace facespan::ffmpeg
