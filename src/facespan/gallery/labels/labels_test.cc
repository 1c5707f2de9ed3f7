// Random sequences of changes to files and folders, scans, enrolments, edits, undos and
// forgettings, against a plain model of who is in which photo. FACESPAN_SEQUENCES says how many to
// run.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/gallery/ingest/enroll.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/labels/edits.h"
#include "facespan/gallery/labels/forget.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/search/enrolled_people.h"
#include "facespan/gallery/store/testing.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// A person in a picture, whichever file or version holds that.
using Appearance = std::pair<int, int>;

struct Picture {
  Image image;
  std::vector<int> people;
  std::string folder;  // The name that it is enrolled under, if it is filed.
  bool is_known = false;
};

// An edit: it names one appearance, or else gives all who bear one name another.
struct Word {
  std::optional<Appearance> appearance;
  std::string from;
  std::string name;
};

class World {
 public:
  explicit World(Seed seed) : random_(seed + 1), root_(scratch_.path() / "home/photos") {
    setenv("XDG_CACHE_HOME", scratch_.path().c_str(), 1);  // Forgetting empties the cache.
    make_folder(root_);
    write_file(root_ / "notes.txt", "So that the folder never looks unplugged.");
  }

  void step() {
    using Step = void (World::*)();
    static constexpr std::array<Step, 25> kSteps{
        &World::add_photo,      &World::add_photo,       &World::add_photo,
        &World::move_file,      &World::copy_file,       &World::edit_in_place,
        &World::edit_in_place,  &World::save_as,         &World::replace_file,
        &World::delete_file,    &World::restore_file,    &World::move_root,
        &World::scan_photos,    &World::scan_photos,     &World::scan_photos,
        &World::enroll_folders, &World::name_face,       &World::name_face,
        &World::name_face,      &World::rename_or_merge, &World::undo_edit,
        &World::forget_someone, &World::unplug_disk,     &World::nest_root,
        &World::exclude_folder};
    const int choice = pick(kSteps.size());
    history += fmt::format(" {}", choice);
    (this->*kSteps[choice])();
  }

  // Does what the release of that gallery format could do, and then upgrades.
  void start_from_format(int format) {
    static constexpr std::array kSteps{
        &World::add_photo,       &World::add_photo,     &World::scan_photos, &World::enroll_folders,
        &World::name_face,       &World::name_face,     &World::copy_file,   &World::delete_file,
        &World::rename_or_merge, &World::forget_someone};
    for (int step = 0; step < 20; ++step) (this->*kSteps[pick(kSteps.size())])();
    scan_photos();
    migrate_from_format(gallery_, format, scratch_ / "old.db");
    check();
    scan_photos();
  }

  void scan_photos() {
    scan_folder(root_, pick(2) == 0);
    changed_.clear();
    for (const auto& [name, picture] : files_) note_faces(root_ / name, picture);
    if (gallery_.encoder() && pick(2) == 0) cluster(gallery_, calibration_);
    check();
  }

  std::string history;  // For the message of a failure.

 private:
  int pick(std::size_t count) { return random_.uniform(0, static_cast<int>(count)); }

  template <class Items>
  auto any_of(const Items& items) {
    return *std::next(items.begin(), pick(items.size()));
  }

  void scan_folder(const Path& folder, bool prune = false) {
    ScanJob{{&folder, 1}, analyser_, {}, calibration_, prune}.run(gallery_);
  }

  // Every name says whose it is, and none is used twice.
  std::string new_name(int person) { return fmt::format("p{}n{}", person, ++serial_); }
  static int owner_of(const std::string& name) { return name[1] - '0'; }
  std::string new_file() { return fmt::format("{}.png", ++serial_); }

  int new_picture(int count) {
    std::set<int> people;
    while (std::ssize(people) < count) people.insert(pick(kMadeUpPeople));
    const std::vector<int> listed(people.begin(), people.end());
    pictures_.push_back({made_up_photo(listed, random_), listed});
    return static_cast<int>(pictures_.size()) - 1;
  }

  void write(const std::string& file, int picture) {
    write_file(root_ / file, encode_image(pictures_[picture].image, ".png"));
    files_[file] = picture;
    changed_.insert(picture);
  }

  // One that has no copy, even on a disk, and has not changed since the last scan.
  std::optional<std::string> settled_file() {
    if (files_.empty()) return std::nullopt;
    const auto [file, picture] = any_of(files_);
    const bool is_settled = !changed_.contains(picture) && !on_a_disk_.contains(picture) &&
                            std::ranges::count(files_ | std::views::values, picture) == 1;
    return is_settled ? std::optional(file) : std::nullopt;
  }

  int take_away(const std::string& file) {
    fs::remove(root_ / file);
    return files_.extract(file).mapped();
  }

  void alter(int picture, bool may_crop) {
    Image& image = pictures_[picture].image;
    const int way = pick(may_crop && image.rows + image.cols > 370 ? 4 : 3);
    if (way == 0) image = mirrored(image);
    if (way == 1) image = mirrored(image.t());
    if (way == 2 && image.rows + image.cols < 500) image = resized(image, image.size() * 5 / 4);
    if (way == 3) image = image(cv::Rect(9, 4, image.cols - 13, image.rows - 12));
    image = image.clone();
    image.at<cv::Vec3b>(pick(3), pick(3)) = cv::Vec3b(pick(200), pick(200), pick(200));
  }

  void add_photo() { write(new_file(), new_picture(1 + pick(3))); }

  void move_file() {
    if (const auto file = settled_file()) write(new_file(), take_away(*file));
  }

  void copy_file() {
    if (const auto file = settled_file()) write(new_file(), files_[*file]);
  }

  void edit_in_place() {
    const auto file = settled_file();
    if (!file) return;
    alter(files_[*file], !root_has_moved_);
    write(*file, files_[*file]);
    was_edited_ = true;
  }

  // A forgotten face does not follow a crop to another path.
  void save_as() {
    const auto file = settled_file();
    if (!file) return;
    const int picture = take_away(*file);
    alter(picture, false);
    write(new_file(), picture);
  }

  void replace_file() {
    const auto file = settled_file();
    if (!file) return;
    bin_.insert(take_away(*file));
    write(*file, new_picture(1 + pick(3)));
  }

  void delete_file() {
    if (const auto file = settled_file()) bin_.insert(take_away(*file));
  }

  void restore_file() {
    if (!bin_.empty()) write(new_file(), bin_.extract(any_of(bin_)).value());
  }

  void move_root() {
    if (was_edited_) return;
    const Path moved = root_.parent_path() / fmt::format("photos{}", ++serial_);
    fs::rename(root_, moved);
    root_ = moved;
    root_has_moved_ = true;
  }

  // Scans a new folder of three photos, and names some face of the gallery.
  std::map<Path, int> scan_new_folder(const Path& folder) {
    std::map<Path, int> files;
    while (files.size() < 3) {
      const int picture = new_picture(1 + pick(3));
      const Path path = folder / new_file();
      write_file(path, encode_image(pictures_[picture].image, ".png"));
      files[path] = picture;
    }
    scan_folder(folder);
    for (const auto& [path, picture] : files) note_faces(path, picture);
    name_face();
    return files;
  }

  // One of its photos is copied to the root first. Its others must outlast every later scan.
  void unplug_disk() {
    const Path disk = scratch_.path() / fmt::format("disk{}", ++serial_);
    const std::map<Path, int> files = scan_new_folder(disk);
    const auto [copied, picture] = any_of(files);
    write(new_file(), picture);
    on_a_disk_.insert(picture);
    fs::remove_all(disk);
    if (pick(2) == 0) make_folder(disk);  // Its mount point.
    scan_photos();
    for (const Path& path : files | std::views::keys) EXPECT_TRUE(gallery_.media_at(path)) << path;
  }

  // Scans the root's parent by mistake, and removes that.
  void nest_root() {
    scan_photos();
    const Path stray = root_.parent_path() / new_file();
    write_file(stray, encode_image(pictures_[new_picture(1)].image, ".png"));
    scan_folder(root_.parent_path());
    remove_folder(gallery_, root_.parent_path());
    EXPECT_FALSE(gallery_.media_at(stray));
    fs::remove(stray);
    for (const auto& [name, picture] : files_) note_faces(root_ / name, picture);
    check();
  }

  // In either way. The photos then count as deleted, though they are still there.
  void exclude_folder() {
    scan_photos();
    const Path folder = root_ / fmt::format("private{}", ++serial_);
    const std::map<Path, int> files = scan_new_folder(folder);
    if (pick(2) == 0) {
      remove_folder(gallery_, folder);
    } else {
      write_file(folder / ".nomedia", "");
    }
    for (const int picture : files | std::views::values) bin_.insert(picture);
    scan_photos();
    for (const Path& path : files | std::views::keys) EXPECT_FALSE(gallery_.media_at(path)) << path;
    fs::remove_all(folder);
  }

  // Adds a photo to someone's folder, now and then the wrong one, and enrols all folders.
  void enroll_folders() {
    const int picture = new_picture(1);
    std::string& folder =
        folders_[pick(5) == 0 ? pick(kMadeUpPeople) : pictures_[picture].people[0]];
    if (folder.empty()) folder = new_name(static_cast<int>(&folder - folders_.data()));
    pictures_[picture].folder = folder;
    const Path path = scratch_.path() / "people" / folder / new_file();
    write_file(path, encode_image(pictures_[picture].image, ".png"));
    filed_[path] = picture;
    std::vector<LabelledPhoto> photos;
    photos.reserve(filed_.size());
    for (const auto& [file, one] : filed_) photos.push_back({file, pictures_[one].folder});
    enroll(gallery_, {photos}, analyser_, calibration_);
    note_faces(path, picture);
    check();
  }

  void note_faces(const Path& path, int picture) {
    root_has_moved_ &= !path.native().starts_with(root_.native());
    was_edited_ &= !path.native().starts_with(root_.native());
    pictures_[picture].is_known = true;
    const std::optional<MediaId> media = gallery_.media_at(path);
    ASSERT_TRUE(media) << path;
    std::erase_if(faces_, [&](const auto& one) { return one.first.first == picture; });
    for (const StoredFace& face : gallery_.faces(gallery_.faces_in(*media))) {
      const Appearance appearance{picture, person_at(pictures_[picture].image, face.face.box)};
      EXPECT_TRUE(faces_.emplace(appearance, face.id).second) << "a face is doubled in " << path;
      ever_stored_[face.id] = appearance;
    }
  }

  std::string after_words(std::string name, std::optional<Appearance> appearance = {}) const {
    for (const Word& word : words_) {
      if (word.appearance ? word.appearance == appearance : word.from == name) name = word.name;
    }
    return name;
  }

  // What the user has said of it, or nothing.
  std::string label_of(Appearance appearance) const {
    return after_words(pictures_[appearance.first].folder, appearance);
  }

  std::vector<std::string> names_of(int person) const {
    std::vector<std::string> names;
    for (const Person& one : gallery_.people()) {
      if (owner_of(one.name) == person) names.push_back(one.name);
    }
    return names;
  }

  bool is_stored(FaceId id) const try {
    gallery_.face(id);
    return true;
  } catch (const InputError&) {
    return false;  // An unnamed face goes with its photo.
  }

  void name_face() {
    if (faces_.empty()) return;
    const auto [appearance, id] = any_of(faces_);
    if (!is_stored(id)) return;
    const std::vector<std::string> names = names_of(appearance.second);
    const std::string name =
        names.empty() || pick(4) == 0 ? new_name(appearance.second) : any_of(names);
    if (name_faces(gallery_, {&id, 1}, name).faces > 0) words_.push_back({appearance, "", name});
    check();
  }

  void rename_or_merge() {
    const int person = pick(kMadeUpPeople);
    const std::vector<std::string> names = names_of(person);
    if (names.empty()) return;
    const std::string from = any_of(names);
    std::string to = any_of(names);
    if (to == from) {
      to = new_name(person);
      rename_person(gallery_, from, to);
    } else {
      merge_people(gallery_, from, to);
    }
    words_.push_back({std::nullopt, from, to});
    check();
  }

  void undo_edit() {
    if (words_.size() <= final_words_) return;
    undo(gallery_);
    words_.pop_back();
    check();
  }

  void forget_someone() {
    const std::vector<std::string> names = names_of(pick(kMadeUpPeople));
    if (names.empty()) return;
    const std::string name = any_of(names);
    const Erasure erasure = plan_erasure(gallery_, name, [&] { return calibration_; });
    std::vector<FaceId> named = gallery_.faces_of(name);
    std::set<int> people;  // A photo in the wrong folder lends its face to the name.
    for (const auto& [appearance, id] : faces_) {
      if (std::ranges::count(named, id) > 0) people.insert(appearance.second);
    }
    for (const auto& [appearance, id] : faces_) {
      const bool unasked = std::ranges::count(erasure.unnamed, id) > 0;
      EXPECT_TRUE(!unasked || people.contains(appearance.second)) << "a stranger was erased";
      if (unasked || std::ranges::count(named, id) > 0) forgotten_.insert(appearance);
    }
    for (const FaceId id : erasure.unnamed) erased_in_a_version_.insert(ever_stored_.at(id));
    forget(gallery_, erasure);
    // Enrolling them again would be asking for them back.
    std::erase_if(filed_, [&](const auto& one) {
      const Picture& picture = pictures_[one.second];
      return after_words(picture.folder) == name ||
             forgotten_.contains({one.second, picture.people[0]});
    });
    for (std::string& folder : folders_) {
      const auto is_in_it = [&](const auto& one) { return pictures_[one.second].folder == folder; };
      if (std::ranges::none_of(filed_, is_in_it)) folder.clear();
    }
    final_words_ = words_.size();
    check();
  }

  void check_appearance(Appearance appearance) const {
    const auto found = faces_.find(appearance);
    const bool is_there = found != faces_.end() && is_stored(found->second);
    const std::string label = label_of(appearance);
    const std::string which =
        fmt::format("person {} in picture {}", appearance.second, appearance.first);
    if (forgotten_.contains(appearance)) {
      EXPECT_FALSE(is_there) << which << " is back";
    } else if (!label.empty()) {
      ASSERT_TRUE(is_there) << which << " is lost";
      EXPECT_EQ(gallery_.face(found->second).label.name, label) << which;
    } else if (is_there) {
      // A file that now holds another picture of the same person passes its label on.
      const std::optional<std::string> name = gallery_.face(found->second).label.name;
      EXPECT_TRUE(!name || owner_of(*name) == appearance.second) << which << " is " << *name;
    } else {
      EXPECT_TRUE(bin_.contains(appearance.first) || changed_.contains(appearance.first) ||
                  erased_in_a_version_.contains(appearance))
          << which << " was never stored";
    }
  }

  // After whatever was done, the people that were kept in memory are those of the gallery.
  void check_index() const {
    const EnrolledPeople read = EnrolledPeople::of(gallery_);
    const std::shared_ptr<const EnrolledPeople> kept = index_.current(gallery_);
    ASSERT_EQ(kept->names, read.names);
    EXPECT_EQ(kept->known.distinct, read.known.distinct);
    for (int person = 0; person < std::ssize(read.names); ++person) {
      EXPECT_TRUE(kept->known.templates.row(person).isApprox(read.known.templates.row(person)));
      const Matrix& companions = read.known.bystanders[person];
      ASSERT_EQ(kept->known.bystanders[person].size(), companions.size());
      EXPECT_TRUE(kept->known.bystanders[person] == companions);
    }
  }

  void check() const {
    check_index();
    for (int picture = 0; picture < std::ssize(pictures_); ++picture) {
      if (!pictures_[picture].is_known) continue;
      for (const int person : pictures_[picture].people) check_appearance({picture, person});
    }
  }

  cv::RNG random_;
  ScratchFolder scratch_;
  Path root_;
  Gallery gallery_{kInMemory};
  FaceAnalyser analyser_ = made_up_analyser();
  Calibration calibration_ = *analyser_.encoder().own_calibration();
  mutable PeopleIndex index_;
  int serial_ = 0;

  std::vector<Picture> pictures_;
  std::map<std::string, int> files_;
  std::map<Path, int> filed_;
  std::array<std::string, kMadeUpPeople> folders_;
  std::set<int> bin_;
  std::set<int> on_a_disk_;
  std::set<int> changed_;  // Since the last scan, as are the next two.
  bool root_has_moved_ = false;
  bool was_edited_ = false;

  std::map<Appearance, FaceId> faces_;
  std::map<FaceId, Appearance> ever_stored_;
  std::set<Appearance> forgotten_;
  std::set<Appearance> erased_in_a_version_;  // Perhaps only in one whose folder has moved.
  std::vector<Word> words_;
  std::size_t final_words_ = 0;  // Forgetting takes its person out of earlier edits.
};

TEST(Labels, NoneIsLostOrMisplacedAndNoForgottenFaceReturns) {
  const char* asked = std::getenv("FACESPAN_SEQUENCES");
  const Seed sequences = asked ? std::stoul(asked) : 12;
  for (Seed seed = 0; seed < sequences && !HasFailure(); ++seed) {
    World world(seed);
    if (seed % 3 > 0) world.start_from_format(1 + static_cast<int>(seed % 3));
    for (int step = 0; step < 49 && !HasFailure(); ++step) world.step();
    if (!HasFailure()) world.scan_photos();
    EXPECT_FALSE(HasFailure()) << "sequence " << seed << ", steps" << world.history;
  }
}

}  // namespace
}  // namespace facespan
