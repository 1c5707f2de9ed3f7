#include <mutex>

#include "facespan/core/text.h"
#include "facespan/gallery/scan_job.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "photos.h"
#include "workers.h"

namespace facespan::python {
namespace {

// A gallery for any number of threads: each call opens the file for itself, as a command would.
// Only the networks are kept between calls.
class SharedGallery {
 public:
  SharedGallery(const Path& path, ReaderOptions reading)
      : path_(std::filesystem::absolute(path)), reading_(std::move(reading)) {}

  Json enroll_labelled(const Path& data) {
    return released(
        [&] { return enrollment_json(enroll_into(path_, list_labelled_photos(data), reader())); });
  }

  Json enroll_named(const std::string& name, const std::vector<Photo>& photos) {
    return released([&] {
      check_name(clean_name(name));
      std::vector<Path> paths;
      std::vector<Image> images;
      for (const Photo& photo : photos) {
        if (const Path* path = std::get_if<Path>(&photo)) {
          paths.push_back(*path);
        } else {
          images.push_back(image_of(photo));
        }
      }
      if (paths.empty() == images.empty())
        throw InputError("give one or more files, or one or more images, but not both");
      const FaceReader networks = reader();
      if (images.empty()) {
        return enrollment_json(
            enroll_into(path_, photos_of(name, paths), networks, {.replace_changed = false}));
      }
      Gallery gallery = Gallery::open_or_create(path_);
      return enrollment_json(enroll_images(gallery, name, images, networks));
    });
  }

  Json identify(const std::vector<Photo>& photos, double false_match_rate, int top) {
    return with_file([&](const Gallery& gallery) {
      const FaceReader networks = reader();
      const Calibration calibration = gallery.calibration(networks);
      const Identifier identifier(gallery, networks, calibration, {false_match_rate, top});
      return describe_photos(
          photos, "Identifying",
          [&](const Path& path, const Image& photo) {
            return photo_json(path, identifier.identify(photo));
          },
          [&](const Path& path) {
            AppearanceNamer namer(identifier);
            return describe_video(
                path, networks.detector(), {Recognition(networks.encoder(), calibration)},
                [&](const Track& track) { return naming_json(namer.name(track)); });
          });
    });
  }

  Json scan(const std::vector<Path>& inputs, bool prune, nb::handle cluster) const {
    const std::unique_ptr<Workers> workers = workers_of(cluster);
    return released(
        [&] { return scan_json(scan_into(path_, inputs, reading_, {prune}, workers.get())); });
  }

  bool has_person(const std::string& name) const {
    return with_file([&](const Gallery& gallery) { return gallery.spelling_of(name).has_value(); });
  }

  Json find_name(const std::string& name, std::optional<double> false_match_rate) const {
    return with_file([&](const Gallery& gallery) {
      return hits_json(
          find_person(gallery, name, gallery.calibration(reading_), {false_match_rate}));
    });
  }

  Json find_photo(const Photo& photo, std::optional<double> false_match_rate) {
    return with_file([&](const Gallery& gallery) {
      return hits_json(facespan::find_photo(gallery, image_of(photo), name_of(photo, 0), reader(),
                                            {false_match_rate}));
    });
  }

  // Runs `work` on the open gallery, without the GIL.
  template <class Work>
  auto with_file(Work work) const -> std::invoke_result_t<Work, Gallery&> {
    return released([&] {
      Gallery gallery(path_);
      return work(gallery);
    });
  }

  const Path& path() const { return path_; }

 private:
  static Json hits_json(const Found& found) {
    return array_of(hits_by_file(found),
                    [&](const FileHits& file) { return file_hits_json(file, found); });
  }

  // Loaded again if the gallery has since been filled by another encoder.
  FaceReader reader() {
    const std::scoped_lock lock(mutex_);
    const auto own = std::filesystem::exists(path_) ? Gallery(path_).encoder() : std::nullopt;
    if (!reader_ || (own && own->fingerprint != reader_->encoder().identity().fingerprint))
      reader_ = reader_for(path_, reading_);
    return *reader_;
  }

  Path path_;
  ReaderOptions reading_;
  std::mutex mutex_;
  std::optional<FaceReader> reader_;
};

Json list_people(const SharedGallery& self) {
  return self.with_file([](const Gallery& gallery) { return people_json(gallery.people()); });
}

Json cluster_faces(const SharedGallery& self, double false_match_rate) {
  return self.with_file([&](Gallery& gallery) {
    cluster(gallery, gallery.calibration(), {false_match_rate});
    return clusters_json(gallery, clusters(gallery));
  });
}

Json forget_person(const SharedGallery& self, const std::string& name) {
  return self.with_file([&](Gallery& gallery) {
    const Erasure erasure = plan_erasure(gallery, name);
    forget(gallery, erasure);
    return erasure_json(erasure);
  });
}

Json undo_edit(const SharedGallery& self) {
  return self.with_file([](Gallery& gallery) {
    const std::optional<Edit> edit = undo(gallery);
    if (!edit) throw InputError("{} has no edit to undo", gallery.path());
    return edit_json(*edit);
  });
}

// Binds an edit that gives `whom` a name.
template <class Whom, auto kEdit>
Json edit_name(const SharedGallery& self, const Whom& whom, const std::string& given) {
  return self.with_file([&](Gallery& gallery) { return edit_json(kEdit(gallery, whom, given)); });
}

}  // namespace

void bind_gallery(nb::module_& module) {
  module.attr("GALLERY") = kDefaultGallery.native();
  module.attr("IDENTIFY_FALSE_MATCH_RATE") = IdentifierOptions().false_match_rate;
  module.attr("IDENTIFY_TOP") = IdentifierOptions().top;
  module.attr("CLUSTER_FALSE_MATCH_RATE") = ClusterOptions().false_match_rate;

  using nb::arg;
  nb::class_<SharedGallery>(module, "Gallery")
      .def(nb::init<Path, ReaderOptions>())
      .def_prop_ro("path", &SharedGallery::path)
      .def("enroll_labelled", &SharedGallery::enroll_labelled)
      .def("enroll_named", &SharedGallery::enroll_named)
      .def("identify", &SharedGallery::identify)
      .def("scan", &SharedGallery::scan, arg("inputs"), arg("prune"), arg("cluster").none())
      .def("has_person", &SharedGallery::has_person)
      .def("find_name", &SharedGallery::find_name, arg("name"), arg("rate").none())
      .def("find_photo", &SharedGallery::find_photo, arg("photo"), arg("rate").none())
      .def("people", list_people)
      .def("cluster", cluster_faces)
      .def("name", edit_name<ClusterId, name_cluster>)
      .def("rename", edit_name<std::string, rename_person>)
      .def("merge", edit_name<std::string, merge_people>)
      .def("undo", undo_edit)
      .def("forget", forget_person);
}

}  // namespace facespan::python
