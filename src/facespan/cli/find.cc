#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/media/dates.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct FindArgs {
  std::string who;
  bool everyone = false;
  FindOptions options;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
};

void declare(Parser& parser, FindArgs& args) {
  parser.positional("NAME|PHOTO", args.who, "A person in the gallery, or a photo of anyone", false);
  parser.flag("--everyone", args.everyone,
              "Instead, find each person; --copy makes a folder for each");
  MediaFilter& filter = args.options.filter;
  parser.option("--with", "NAME", filter.with, "Only where this person is too");
  parser.option("--without", "NAME", filter.without, "Only where this person is not");
  parser.option("--from", "DATE", filter.from,
                "Only what was taken since 2019, 2019-07 or 2019-07-14");
  parser.option("--to", "DATE", filter.to, "Only what was taken up to the end of that date");
  parser.option("--folder", "DIR", filter.folder, "Only what lies in this folder");
  parser.option("--best", "N", args.options.best, "Only the N where the face is clearest");
  parser.option("--false-match-rate", "R", args.options.false_match_rate,
                "Share of other people's faces that may be listed; by default 0.001, or less if "
                "that would be over ten faces");
  parser.option("--sheet", "FILE.png", args.options.sheet, "Draw the faces that were found");
  parser.option("--copy", "DIR", args.options.copy, "Copy the photos and videos that were found");
  parser.option("--album", "DIR", args.options.album,
                "Write pages with the photos by year, to open in a browser or give away");
  parser.flag("--keep-location", args.options.keep_location,
              "With --everyone, leave the GPS position in the copies");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  parser.example("facespan find \"Ada Lovelace\" --sheet ada.png");
  parser.example("facespan find portrait.jpg --copy hits/");
  parser.example("facespan find --everyone --copy guests/");
  parser.example("facespan find --everyone --album album/");
}

void print(const FileHits& file, const Found& found, Context& context) {
  context.emit(file_hits_json(file, found));
  for (const Hit* hit : file.hits) {
    const StoredFace& face = hit->face;
    const std::string copies =
        counted(std::ssize(hit->lesser_copies), "lesser copy", "lesser copies");
    context.say("{:.3f}  {}, {}{}{}{}{}", hit->similarity, file.path, place_text(face),
                face.label.name ? ", labelled " + *face.label.name : "",
                face.age ? ", at " + age_text(*face.age) : "",
                hit->is_chained ? ", by way of similar faces" : "",
                hit->lesser_copies.empty() ? "" : ", with " + copies);
  }
}

void note_album(const FindOptions& options) {
  if (!options.album.empty()) note("To see the album, open {}", options.album / "index.html");
}

ExitCode find_everyone(Recognizer& recognizer, const FindArgs& args, Context& context) {
  refuse_given({{"detector", !args.networks.detector.empty()}}, "is for finding by a photo");
  const std::map<std::string, Found> everyone = recognizer.find_everyone(args.options);
  for (const Json& file : everyone_json(everyone)) context.emit(file);
  for (const auto& [name, found] : everyone) {
    context.say("{}: {}", name, counted(std::ssize(hits_by_file(found)), "file"));
    context.skip_all(found.not_copied);
  }
  note_album(args.options);
  return context.outcome();
}

ExitCode run(const FindArgs& args, Context& context) {
  if (args.everyone != args.who.empty()) throw InputError("give a name, a photo or --everyone");
  Recognizer recognizer = recognizer_of(args.gallery, args.networks);
  if (args.everyone) return find_everyone(recognizer, args, context);
  const Sought sought = recognizer.sought(args.who);
  refuse_given({{"detector",
                 std::holds_alternative<std::string>(sought) && !args.networks.detector.empty()}},
               "is for finding by a photo, not by a name");
  const Found found = recognizer.find(sought, args.options);
  const std::vector<FileHits> files = hits_by_file(found);
  for (const FileHits& file : files) print(file, found, context);
  note("{} among {}. At a false match rate of {:g}, expect up to about {:.1f} of other people.",
       counted(std::ssize(found.hits), "hit"), counted(found.searched, "face"),
       found.false_match_rate, found.false_match_rate * found.searched);
  context.skip_all(found.not_copied);
  note_album(args.options);
  return context.outcome();
}

}  // namespace

Command find_command() {
  return make_command<FindArgs>("find", "List the scanned photos and videos that show a person",
                                declare, run);
}

}  // namespace facespan::cli
