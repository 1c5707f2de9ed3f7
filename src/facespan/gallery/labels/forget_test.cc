// Random sequences of enrolling, scanning, editing, exporting, merging and forgetting in two
// galleries, after which every byte is searched. FACESPAN_SEQUENCES says how many to run.

#include "facespan/gallery/labels/forget.h"

#include <gmock/gmock.h>

#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/gallery/ingest/enroll.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/interchange/import_gallery.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/labels/edits.h"
#include "facespan/gallery/store/copying.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

struct Guest {
  std::string name;
  std::string folder;  // Of the photos that show them alone.
  std::string trace;   // It is in every spelling of the name.
};

const std::array<Guest, 4> kGuests{
    {{"José Müllerstein", "Geburtstag–Jose Mullerstein", "llerstein"},
     {"张伟强", "张伟强的生日", "张伟强"},
     {"Adalindis Quist", "Adalindis Quist’s party", "dalindis"},
     {"Łukasz Wiśniewski", "LukaszWisniewski2019", "niewski"}}};

// Whether the picture has a patch of that made-up person's colour.
bool shows(const Image& picture, int person) {
  Image patch;
  cv::inRange(picture, cv::Scalar(240, kGreenStep * person - 8, 0),
              cv::Scalar(255, kGreenStep * person + 8, 255), patch);
  cv::erode(patch, patch, Image::ones(4, 4, CV_8U));
  return cv::countNonZero(patch) > 20;
}

class Household {
 public:
  explicit Household(Seed seed) : random_(seed + 1) {
    setenv("XDG_CACHE_HOME", scratch_.path().c_str(), 1);  // Forgetting empties the cache.
    for (int i = 0; i < 4; ++i) add_photo(0);
  }

  void step() {
    static constexpr std::array kSteps{&Household::add_photo,
                                       &Household::add_small_copy,
                                       &Household::scan,
                                       &Household::enroll_someone,
                                       &Household::name_someone,
                                       &Household::name_someone,
                                       &Household::refuse_or_rename,
                                       &Household::export_all,
                                       &Household::merge,
                                       &Household::merge,
                                       &Household::forget_someone};
    const int choice = pick(kSteps.size());
    const int side = pick(2);
    history += fmt::format(" {}/{}", choice, side);
    (this->*kSteps[choice])(side);
    for (const Side& one : sides_) check(one);
  }

  std::string history;  // For the message of a failure.
  int forgettings = 0;

 private:
  struct Side {
    Gallery gallery;
    std::set<int> faceless;  // The people whose faces it has forgotten,
    std::set<int> nameless;  // and those of them whose names it knew.
  };

  int pick(std::size_t count) { return random_.uniform(0, static_cast<int>(count)); }
  bool is_forgotten(int person) const {
    return sides_[0].faceless.contains(person) || sides_[1].faceless.contains(person);
  }
  Path folder_of(int person) const { return photos_ / kGuests[person].folder; }

  static std::vector<StoredFace> faces_of(const Gallery& gallery, int person) {
    std::vector<StoredFace> faces;
    for (const MediaId media : media_after(gallery, 0)) {
      for (const StoredFace& face : gallery.faces(all_faces_in(gallery, media))) {
        if (person_at(decode_image(gallery.picture_of(face.id)), {50, 50, 12, 12}) == person)
          faces.push_back(face);
      }
    }
    return faces;
  }

  static std::set<std::string> names_of(const Gallery& gallery, int person) {
    std::set<std::string> names;
    for (const Person& one : gallery.people()) {
      if (one.name.starts_with(kGuests[person].name)) names.insert(one.name);
    }
    return names;
  }

  // Their faces all but touch, so each shows in the next one's picture.
  void add_photo(int /*side*/) {
    std::set<int> people;
    for (int i = pick(3); i >= 0; --i) people.insert(pick(kGuests.size()));
    std::erase_if(people, [&](int person) { return is_forgotten(person); });
    if (people.empty()) return;
    images_.push_back(made_up_photo(std::vector(people.begin(), people.end()), random_, 51));
    const Path folder = people.size() == 1 ? folder_of(*people.begin()) : photos_;
    write_file(folder / fmt::format("{}.png", ++serial_), encode_image(images_.back(), ".png"));
  }

  // Only the second gallery scans these.
  void add_small_copy(int /*side*/) {
    Image copy = images_[pick(images_.size())];
    if (pick(2) == 0) copy = mirrored(pick(2) == 0 ? Image(copy.t()) : copy);
    write_file(scratch_ / fmt::format("small/{}.png", ++serial_),
               encode_image(resized(copy, copy.size() * 4 / 5), ".png"));
    scan_folder(1, scratch_ / "small");
  }

  void scan_folder(int side, const Path& folder) {
    ScanJob{{&folder, 1}, analyser_, {}, calibration_}.run(sides_[side].gallery);
  }
  void scan(int side) { scan_folder(side, photos_); }

  void enroll_someone(int side) {
    const int person = pick(kGuests.size());
    const Path folder = folder_of(person);
    if (std::filesystem::exists(folder))
      enroll(sides_[side].gallery, photos_of(kGuests[person].name, {&folder, 1}), analyser_,
             calibration_);
  }

  void name_someone(int side) {
    const int person = pick(kGuests.size());
    const std::vector<StoredFace> faces = faces_of(sides_[side].gallery, person);
    if (!faces.empty())
      name_faces(sides_[side].gallery, {&faces[pick(faces.size())].id, 1}, kGuests[person].name);
  }

  void refuse_or_rename(int side) {
    Gallery& gallery = sides_[side].gallery;
    const int person = pick(kGuests.size());
    const std::set<std::string> names = names_of(gallery, person);
    const std::vector<StoredFace> others = faces_of(gallery, (person + 1) % std::ssize(kGuests));
    if (names.empty() || others.empty()) return;
    if (pick(3) == 0) {
      rename_person(gallery, *names.begin(), fmt::format("{} {}", kGuests[person].name, ++serial_));
    } else {
      review(gallery, *names.begin(), {.no = {others.back().id}});
    }
  }

  void export_all(int side) {
    Gallery& gallery = sides_[side].gallery;
    if (side == 0) export_xmp(gallery);  // The sidecars are the first gallery's.
    const std::vector<Person> people = gallery.people();
    if (!people.empty()) export_csv(gallery, scratch_ / (people.front().name + ".csv"));
  }

  // To overwrite from a gallery that still has a person is to ask for them back.
  void merge(int side) {
    Side& own = sides_[side];
    const Side& other = sides_[1 - side];
    const bool overwrite = pick(2) == 0 && std::ranges::includes(other.faceless, own.faceless);
    for (const int person : overwrite ? other.faceless : std::set<int>()) {
      own.faceless.insert(person);
      if (!names_of(own.gallery, person).empty()) own.nameless.insert(person);
    }
    Imported imported;
    import_gallery(own.gallery, other.gallery, overwrite, imported);
  }

  // As a user would: they confirm the look-alikes, and rename the folder that has the name.
  void forget_someone(int side) {
    Gallery& gallery = sides_[side].gallery;
    const int person = pick(kGuests.size());
    if (names_of(gallery, person).empty()) return;
    scan(side);
    for (const std::string& name : names_of(gallery, person)) {
      Erasure erasure = plan_erasure(gallery, name, [&] { return calibration_; });
      for (const StoredFace& face : faces_of(gallery, person)) {
        if (!face.label.name) confirm_faces(gallery, {&face.id, 1}, erasure);
      }
      forget(gallery, erasure);
    }
    sides_[side].faceless.insert(person);
    sides_[side].nameless.insert(person);
    ++forgettings;
    for (const auto& file : std::filesystem::recursive_directory_iterator(photos_)) {
      if (side != 0 || file.path().extension() != ".xmp") continue;
      EXPECT_EQ(read_file(file).find(kGuests[person].trace), std::string::npos) << file.path();
    }
    if (std::filesystem::exists(folder_of(person)))
      std::filesystem::rename(folder_of(person), photos_ / std::to_string(++serial_));
  }

  static void check(const Side& side) {
    const std::string bytes = read_file(side.gallery.path());
    for (const int person : side.nameless)
      EXPECT_EQ(bytes.find(kGuests[person].trace), std::string::npos)
          << kGuests[person].name << " is in " << side.gallery.path();
    for (const MediaId media :
         side.faceless.empty() ? std::vector<MediaId>() : media_after(side.gallery, 0)) {
      for (const FaceId face : all_faces_in(side.gallery, media)) {
        const Image picture = decode_image(side.gallery.picture_of(face));
        for (const int person : side.faceless)
          EXPECT_FALSE(shows(picture, person))
              << kGuests[person].name << " shows in face " << face << " of " << side.gallery.path();
      }
    }
  }

  cv::RNG random_;
  ScratchFolder scratch_;
  Path photos_ = scratch_ / "photos";
  std::array<Side, 2> sides_{{{Gallery::open_or_create(scratch_ / "desktop.db")},
                              {Gallery::open_or_create(scratch_ / "laptop.db")}}};
  FaceAnalyser analyser_ = made_up_analyser();
  Calibration calibration_ = *analyser_.encoder().own_calibration();
  std::vector<Image> images_;
  int serial_ = 0;
};

TEST(Forgetting, LeavesNoNameAndNoFaceWhateverComesAfter) {
  const char* asked = std::getenv("FACESPAN_SEQUENCES");
  const Seed sequences = asked ? std::stoul(asked) : 10;
  Seed forgettings = 0;
  for (Seed seed = 0; seed < sequences && !HasFailure(); ++seed) {
    Household household(seed);
    for (int step = 0; step < 40 && !HasFailure(); ++step) household.step();
    EXPECT_FALSE(HasFailure()) << "sequence " << seed << ", steps" << household.history;
    forgettings += household.forgettings;
  }
  EXPECT_GT(forgettings, sequences / 2);
}

}  // namespace
}  // namespace facespan
