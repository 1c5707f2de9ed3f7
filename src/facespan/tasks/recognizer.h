#pragma once

#include <map>
#include <memory>
#include <variant>

#include "facespan/gallery/labels/edits.h"
#include "facespan/gallery/results.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/input.h"
#include "facespan/tasks/options.h"
#include "facespan/tasks/tracking.h"

namespace facespan {

class Engine;

// A person of the gallery by their name, or a photo of anyone.
using Sought = std::variant<std::string, Input>;

// The photos or embedded faces of each of some people, by their names.
using Candidates = std::map<std::string, Inputs>;

// A face of a photo, and where else it is in the gallery.
struct SearchedFace {
  FaceResult face;  // With its identity, if the gallery has people.
  Found found;
};

// Finds, names and stores faces. It owns a gallery, its networks, its calibration and the index of
// its people. Each is loaded when it is first needed, and again when anyone has changed the
// gallery.
//
// Threads may share one, and processes its file. Wrong input throws InputError.
class Recognizer {
 public:
  // With no gallery, for detect(), embed(), expression() and verify().
  explicit Recognizer(NetworkOptions networks = {});

  // The file is made by the first enroll() or scan(); kInMemory has none. Unless `networks` name an
  // encoder, it is the one that filled the gallery.
  explicit Recognizer(Path gallery, NetworkOptions networks = {},
                      EmptyGallery empty = EmptyGallery::kRefused);

  Recognizer(Recognizer&&) noexcept;
  Recognizer& operator=(Recognizer&&) noexcept;
  ~Recognizer();

  // Photos and videos. Each folder stands for those below it, and one that cannot be read gets an
  // `error`. detect() and identify() also take one stream, and identify() embedded faces.
  BatchResult detect(const Inputs& inputs, const DetectOptions& options = {},
                     const BatchObserver& observer = {});
  BatchResult embed(const Inputs& inputs, const EmbedOptions& options = {},
                    const BatchObserver& observer = {});
  BatchResult identify(const Inputs& inputs, const IdentifyOptions& options = {},
                       const BatchObserver& observer = {});
  BatchResult expression(const Inputs& inputs, const ExpressionOptions& options = {},
                         const BatchObserver& observer = {});

  // By the main face of each photo, embedded or not. Throws PhotoError if one cannot be read or has
  // no face.
  Verdict verify(const Input& first, const Input& second, const VerifyOptions& options = {});

  // As that, for each face of `first` with each of `second`.
  FaceComparison compare(const Inputs& first, const Inputs& second,
                         const CompareOptions& options = {});

  // Names the main face as a gallery of all the people would, from those of them whom the caller's
  // own index found nearest to it. No gallery's people play a part.
  FaceResult identify_among(const Input& face, const Candidates& candidates,
                            const AmongOptions& options);

  // A copy of a photo with faces hidden.
  Image blur(const Input& photo, const BlurOptions& options = {});

  // For frames that the caller has, and for those of a video, a camera or a stream. This must
  // outlive what they return.
  FaceTracker tracker(const TrackOptions& options = {});
  Watch watch(const Input& source, const TrackOptions& options = {});

  // Adds the people of a labelled folder or CSV; or one person, from files, or from photos in
  // memory and embedded faces.
  Enrollment enroll(const Path& labelled, const EnrollOptions& options = {});
  Enrollment enroll(const std::string& name, const Inputs& photos,
                    const EnrollOptions& options = {});

  // Stores every face of the photos and videos below the inputs. A second call resumes. With no
  // inputs, it brings the library's folders up to date.
  ScanReport scan(const std::vector<Path>& inputs, const ScanOptions& options = {});

  // Those that were scanned.
  std::vector<LibraryFolder> folders();

  // Drops a folder's files and their unnamed faces from the gallery, and returns how many files.
  // A subfolder is also left out of later scans, until it is scanned by its own name.
  std::int64_t remove_folder(const Path& folder);

  // Changes the gallery over to the encoder that `networks` name, keeping every label.
  Reembedding reembed(const ReembedOptions& options = {}, const OnSkip& on_skip = {});

  // What a user means by one text. A name that the gallery has comes before a file of that name.
  Sought sought(const std::string& name_or_path);

  Found find(const Sought& sought, const FindOptions& options = {});

  // As find() for each person, less the selfies that they were enrolled from. Each one's copies go
  // into a folder of their name. There is no sheet.
  std::map<std::string, Found> find_everyone(const FindOptions& options = {});

  // The files of one of those; perhaps only the ones in which a face has the name. One that is out
  // of reach goes to `on_missing`, or without that is an error.
  std::vector<Path> files_of(const std::string& name, bool confirmed_only = false,
                             const OnSkip& on_missing = {});

  // The photos and videos that pass the filter: by their paths, or the newest first.
  std::vector<MediaId> media(const MediaFilter& filter, bool newest_first = false);

  // Dates or turns photos, and returns how many.
  Index adjust(const AdjustOptions& options);

  // As identify() and find(), for each face of one photo.
  std::vector<SearchedFace> search(const Input& photo, std::optional<double> false_match_rate = {});

  // Groups the unnamed faces by person, and returns the clusters, the largest first.
  std::vector<Cluster> cluster(const ClusterOptions& options = {});

  // For each cluster, the person whom it resembles most, if it does so clearly.
  std::vector<std::optional<std::string>> likely_names(std::span<const Cluster> clusters,
                                                       FaceState state = FaceState::kShown);

  // The unnamed faces worth asking "is this NAME?" about, the likeliest first.
  Found suggestions(const std::string& name);

  // The people who likely have suggestions, with about how many as their `faces`, the most first.
  std::vector<Person> questions();

  // Gives a person's sure suggestions their name, or everyone's, as one edit. Sure ones pass at a
  // false match rate of 0.001.
  Edit accept(const std::optional<std::string>& name = {});

  // The faces that look wrongly named, and the people who may be one.
  LabelChecks check_labels();

  // Adds a face that the detector missed in a stored photo, or finds the one that is there.
  StoredFace draw_face(MediaId photo, const Box& box);

  // Notes that these people have agreed to be shown in blurred copies, or no longer do. Returns all
  // who have.
  std::vector<std::string> agree(const std::vector<std::string>& names, bool agreed = true);

  // Notes that a file or folder outside the gallery holds this person, for forget() to list it.
  void note_output(const Path& output, const std::string& name);

  // What forgetting would erase, and the look-alikes that it would leave; and then the erasing.
  Erasure plan_erasure(const ForgetOptions& options);
  Remains forget(const Erasure& erasure);

  // Copies the gallery as it is at one moment, also while others use it. It replaces no file but an
  // earlier copy of this gallery.
  void backup(const Path& file);

  Exported export_labels(const ExportOptions& options);

  // Each input is a CSV, or a scanned photo or folder with sidecars.
  Imported import_labels(const std::vector<Path>& inputs, const ImportOptions& options = {});

  // For reading it, and for the functions of edits.h. It is the calling thread's alone; other
  // threads wait for a gallery in memory until it is let go. Throws InputError if there is none.
  std::shared_ptr<Gallery> gallery();

  Engine& engine() { return *engine_; }  // For facespan's other tasks.

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace facespan
