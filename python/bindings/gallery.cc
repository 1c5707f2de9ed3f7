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
// Only the networks are kept between calls, and a gallery in memory, which they take turns at.
class SharedGallery {
 public:
  SharedGallery(const Path& path, ReaderOptions reading, bool search_is_given)
      : path_(path == kInMemory ? path : std::filesystem::absolute(path)),
        reading_(std::move(reading)),
        search_is_given_(search_is_given) {
    if (path == kInMemory) in_memory_.emplace(path);
  }

  // Runs `work` on the open gallery, without the GIL.
  template <class Work>
  auto with_file(Work work) const -> std::invoke_result_t<Work, Gallery&> {
    return released([&] { return opened([](const Path& path) { return Gallery(path); }, work); });
  }

  Json enroll_labelled(const Path& data) {
    return released([&] { return enroll_files(list_labelled_photos(data), {}); });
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
      if (images.empty()) return enroll_files(photos_of(name, paths), {.replace_changed = false});
      const FaceReader networks = reader();
      return opened(Gallery::open_or_create, [&](Gallery& gallery) {
        return enrollment_json(enroll_images(gallery, name, images, networks));
      });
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

  Json scan(const std::vector<Path>& inputs, bool prune, nb::handle cluster) {
    const std::unique_ptr<Workers> workers = workers_of(cluster);
    const ScanOptions options{prune, search_is_given_};
    if (!in_memory_) {
      return released(
          [&] { return scan_json(scan_into(path_, inputs, reading_, options, workers.get())); });
    }
    return with_file([&](Gallery& gallery) {
      return scan_json(facespan::scan(gallery, inputs, reader(), reading_, options, workers.get()));
    });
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

  const Path& path() const { return path_; }

 private:
  Json enroll_files(const LabelledPhotos& listed, const EnrollOptions& options) {
    const FaceReader networks = reader();
    if (!in_memory_) return enrollment_json(enroll_into(path_, listed, networks, options));
    const std::scoped_lock turn(mutex_);
    return enrollment_json(
        enroll_listed(*in_memory_, listed, networks, in_memory_->calibration(networks), options));
  }

  template <class Open, class Work>
  auto opened(Open open, Work work) const -> std::invoke_result_t<Work, Gallery&> {
    if (in_memory_) {
      const std::scoped_lock turn(mutex_);
      return work(*in_memory_);
    }
    Gallery gallery = open(path_);
    return work(gallery);
  }

  static Json hits_json(const Found& found) {
    return array_of(hits_by_file(found),
                    [&](const FileHits& file) { return file_hits_json(file, found); });
  }

  // Loaded again if the gallery has since been filled by another encoder.
  FaceReader reader() {
    const std::scoped_lock lock(mutex_);
    if (in_memory_) {
      if (!reader_) reader_ = in_memory_->reader(reading_);
      return *reader_;
    }
    const auto own = std::filesystem::exists(path_) ? Gallery(path_).encoder() : std::nullopt;
    if (!reader_ || (own && own->fingerprint != reader_->encoder().identity().fingerprint))
      reader_ = reader_for(path_, reading_);
    return *reader_;
  }

  Path path_;
  ReaderOptions reading_;
  bool search_is_given_;
  mutable std::recursive_mutex mutex_;
  mutable std::optional<Gallery> in_memory_;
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

Json look_alikes(const SharedGallery& self, const std::string& name) {
  return self.with_file(
      [&](Gallery& gallery) { return erasure_json(plan_erasure(gallery, name)); });
}

Json forget_person(const SharedGallery& self, const std::optional<std::string>& name,
                   const std::vector<FaceId>& faces) {
  return self.with_file([&](Gallery& gallery) {
    Erasure erasure = plan_erasure(gallery, name);
    erasure.confirm(gallery, faces);
    return erasure_json(erasure, forget(gallery, erasure));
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
      .def(nb::init<Path, ReaderOptions, bool>())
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
      .def("look_alikes", look_alikes)
      .def("forget", forget_person, arg("name").none(), arg("faces"));
}

}  // namespace facespan::python
