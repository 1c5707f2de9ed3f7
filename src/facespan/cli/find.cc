#include "facespan/cli/command.h"
#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/gallery/copy_hits.h"
#include "facespan/report/face_sheets.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct FindArgs {
  std::string who;
  FindOptions options;
  Path sheet;
  Path copy;
  Path gallery = kDefaultGallery;
  ReaderOptions reader;
};

void declare(Parser& parser, FindArgs& args) {
  parser.positional("NAME|PHOTO", args.who, "A person in the gallery, or a photo of anyone");
  parser.option("--false-match-rate", "R", args.options.false_match_rate,
                "Share of other people's faces that may be listed; by default 0.001, or less if "
                "that would be over ten faces");
  parser.option("--sheet", "FILE.png", args.sheet, "Draw the faces that were found");
  parser.option("--copy", "DIR", args.copy, "Copy the photos and videos that were found");
  declare_gallery(parser, args.gallery);
  declare_reader(parser, args.reader);
  parser.example("facespan find \"Ada Lovelace\" --sheet ada.png");
  parser.example("facespan find portrait.jpg --copy hits/");
}

Found search(const Gallery& gallery, const FindArgs& args) {
  const bool is_photo = has_photo_extension(args.who) || std::filesystem::is_regular_file(args.who);
  if (!is_photo || (is_utf8(args.who) && gallery.spelling_of(args.who))) {
    return find_person(gallery, args.who, gallery.calibration(args.reader), args.options);
  }
  const Image photo = read_image(args.who);
  return find_photo(gallery, photo, args.who, gallery.reader(args.reader), args.options);
}

void print(const FileHits& file, const Found& found, Context& context) {
  context.emit(file_hits_json(file, found));
  for (const Hit* hit : file.hits) {
    const StoredFace& face = hit->face;
    context.say("{:.3f}  {}, {}{}", hit->similarity, file.path,
                face.span ? span_text(*face.span) : box_text(face.face.box),
                face.label.name ? ", labelled " + *face.label.name : "");
  }
}

ExitCode run(const FindArgs& args, Context& context) {
  const Gallery gallery(args.gallery);
  check_sheet_path(args.sheet, gallery, args.who);
  const Found found = search(gallery, args);
  const std::vector<FileHits> files = hits_by_file(found);
  for (const FileHits& file : files) print(file, found, context);
  note("{} among {}. At a false match rate of {:g}, expect up to about {:.1f} of other people.",
       counted(std::ssize(found.hits), "hit"), counted(found.searched, "face"),
       found.false_match_rate, found.false_match_rate * found.searched);

  if (!args.sheet.empty()) write_image(args.sheet, hits_sheet(gallery, found, args.who));
  if (!args.copy.empty()) {
    for (const Skipped& skipped : copy_hits(gallery, found, args.copy)) context.skip(skipped);
  }
  return context.outcome();
}

}  // namespace

Command find_command() {
  return make_command<FindArgs>("find", "List the scanned photos and videos that show a person",
                                declare, run);
}

}  // namespace facespan::cli
