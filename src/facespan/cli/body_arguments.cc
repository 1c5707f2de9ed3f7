#include "facespan/cli/body_arguments.h"

#include "facespan/cli/photo_arguments.h"

namespace facespan::cli {

void NamingArgs::declare(Parser& parser) {
  parser.option("--person", "NAME", person, "Keep only the body that has this person's face");
  parser.option("--gallery", "FILE", gallery,
                "The file of enrolled people; by default facespan.db, if it is there");
  parser.option("--false-match-rate", "R", options.false_match_rate,
                "Chance that one look at a stranger's face gives any name");
}

Naming NamingArgs::naming() const {
  options.validate();
  const bool is_asked_for = !gallery.empty() || !person.empty();
  if (!is_asked_for && !std::filesystem::exists(kDefaultGallery)) return {};
  const Gallery known(gallery.empty() ? kDefaultGallery : gallery);
  if (!is_asked_for && known.people().empty()) return {};
  return naming_from(known, {}, options, person);
}

}  // namespace facespan::cli
