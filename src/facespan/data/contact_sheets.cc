#include "facespan/data/contact_sheets.h"

#include <algorithm>

#include "facespan/core/advice.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/data/summary.h"
#include "facespan/data/thumbnail.h"
#include "facespan/media/drawing.h"
#include "facespan/media/image_file.h"
#include "facespan/media/outputs.h"

namespace facespan {
namespace {

constexpr int kColumns = 10;
constexpr Index kTilesPerSheet = 100;
constexpr int kTileSide = 112;

struct Sheet {
  Path path;
  std::string title;
  Rows rows;
};

// A class's name can be anything, so the file's has only what is harmless, after a number.
std::string file_name(int label, std::string name, Index page) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; }, '_');
  return fmt::format("{}-{:.40}-{}.png", label + 1, name, page);
}

std::vector<Sheet> plan_sheets(const Dataset& data, const Path& folder) {
  std::vector<Rows> members(data.classes.size());
  for (const Index row : data.all_rows()) members[data.samples[row].label].push_back(row);
  std::vector<Sheet> sheets;
  for (int label = 0; label < std::ssize(members); ++label) {
    const Rows& rows = members[label];
    for (Index first = 0; first < std::ssize(rows); first += kTilesPerSheet) {
      const Index end = std::min(first + kTilesPerSheet, std::ssize(rows));
      sheets.push_back(
          {folder / file_name(label, data.classes[label], first / kTilesPerSheet + 1),
           fmt::format("{}: {} to {} of {}", data.classes[label], first + 1, end, rows.size()),
           {rows.begin() + first, rows.begin() + end}});
    }
  }
  return sheets;
}

std::vector<Color> caption_colors(const Dataset& data) {
  const DataSummary summary = summarize(data);
  std::vector<Color> colors(data.samples.size(), kGray);
  const auto mark = [&](const Rows& rows, const Color& color) {
    for (const Index row : rows) colors[row] = color;
  };
  for (const Rows& rows : summary.copies) mark(rows, kBlue);
  for (const Rows& rows : summary.conflicts) mark(rows, kOrange);
  mark(summary.blank, kOrange);
  return colors;
}

}  // namespace

std::vector<Path> write_contact_sheets(const Dataset& data, const Path& folder) {
  if (!data.has_images()) {
    throw InputError("{} holds numbers, not images; if its rows are pixels, give {}", data.source,
                     option_text("shape"));
  }
  const std::vector<Sheet> sheets = plan_sheets(data, folder);
  std::vector<Path> paths;
  paths.reserve(sheets.size());
  for (const Sheet& sheet : sheets) paths.push_back(sheet.path);
  const ProtectedInputs samples(data.files());
  for (const Path& path : paths) samples.check(path);

  const std::vector<Color> colors = caption_colors(data);
  Progress progress("Drawing contact sheets", std::ssize(sheets));
  parallel_for(std::ssize(sheets), [&](Index i) {
    std::vector<Tile> tiles;
    for (const Index row : sheets[i].rows) {
      const Sample& sample = data.samples[row];
      tiles.push_back(
          {thumbnail(data.image(row), kTileSide), Path(sample.name).filename(), colors[row]});
    }
    write_image(sheets[i].path, contact_sheet(tiles, kColumns, kTileSide, sheets[i].title));
    progress.advance();
  });
  return paths;
}

}  // namespace facespan
