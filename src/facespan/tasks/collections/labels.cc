#include "facespan/core/advice.h"
#include "facespan/gallery/interchange/import_gallery.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/labels/forget.h"
#include "facespan/gallery/store/consents.h"
#include "facespan/gallery/store/copying.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/tasks/collections/sheets.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

StoredFace Recognizer::draw_face(MediaId photo, const Box& box) {
  const std::shared_ptr<Gallery> open = gallery();
  const StoredMedia media = open->media(photo);
  if (media.seconds) throw InputError("faces are drawn on photos, not on videos");
  const Image pixels = read_image(current_file(*open, media.paths));
  return open->face(facespan::draw_face(*open, photo, pixels, box, engine_->analyser()));
}

std::vector<std::string> Recognizer::agree(const std::vector<std::string>& names, bool agreed) {
  const std::shared_ptr<Gallery> open = gallery();
  if (names.empty()) return people_who_agreed(*open);
  transact(*open, [&] {
    for (const std::string& name : names) {
      const Person person = open->person(name);
      if (agreed)
        add_consent(*open, person.name);
      else
        drop_consent(*open, person.name);
    }
  });
  return people_who_agreed(*open);
}

Erasure Recognizer::plan_erasure(const ForgetOptions& options) {
  if (!options.name && options.faces.empty()) throw InputError("say whom or which faces to forget");
  const std::shared_ptr<Gallery> open = gallery();
  check_sheet_path(options.sheet, *open);
  Erasure erasure = options.name ? facespan::plan_erasure(*open, *options.name,
                                                          [&] { return *engine_->calibration(); })
                                 : Erasure();
  confirm_faces(*open, options.faces, erasure);
  if (!options.sheet.empty()) write_image(options.sheet, look_alikes_sheet(*open, erasure));
  return erasure;
}

void Recognizer::note_output(const Path& output, const std::string& name) {
  record_outputs(*gallery(), {{output, {name}}});
}

Remains Recognizer::forget(const Erasure& erasure) { return facespan::forget(*gallery(), erasure); }

Exported Recognizer::export_labels(const ExportOptions& options) {
  if (int{options.xmp} + int{!options.output.empty()} + int{!options.copy.empty()} != 1) {
    throw InputError("give one of a folder, a .csv file, {} and {}", option_text("xmp"),
                     option_text("copy"));
  }
  const std::shared_ptr<Gallery> open = gallery();
  if (options.xmp) return export_xmp(*open);
  if (open->people().empty()) throw InputError("{} has nobody in it", open->path());
  if (!options.copy.empty()) return export_copies(*open, options.copy);
  return (extension_of(options.output) == ".csv" ? export_csv : export_crops)(*open,
                                                                              options.output);
}

Imported Recognizer::import_labels(const std::vector<Path>& inputs, const ImportOptions& options) {
  const NetworkOptions& networks = engine_->options();
  // Most imports need no networks, but those that are named must be the gallery's.
  if (!networks.detector_name().empty() || !networks.encoder_name().empty()) engine_->analyser();
  for (const Path& input : inputs) {
    if (std::error_code error; !std::filesystem::exists(std::filesystem::status(input, error)))
      throw InputError("cannot read {}: {}", input, error.message());
  }
  const auto galleries = std::ranges::count_if(inputs, is_gallery_file);
  if (galleries == 0) {
    return facespan::import_labels(
        *gallery(), inputs, [&] { return engine_->analyser(); }, options.overwrite);
  }
  if (galleries < std::ssize(inputs)) {
    throw InputError("{} is not a gallery; import galleries and other files one after the other",
                     *std::ranges::find_if_not(inputs, is_gallery_file));
  }
  Imported imported;
  for (const Path& input : inputs) {
    const Gallery other(input);
    import_gallery(*engine_->gallery_made_if_missing(), other, options.overwrite, imported);
  }
  return imported;
}

}  // namespace facespan
