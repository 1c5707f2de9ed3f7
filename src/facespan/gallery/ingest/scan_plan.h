#pragma once

// The first two steps of a scan: listing the files, and planning what to do with each. Neither
// changes the gallery, and their memory does not grow with the number of files.

#include "facespan/gallery/ingest/folder_searches.h"
#include "facespan/gallery/store/file_list.h"
#include "facespan/media/passed_over.h"

namespace facespan {

constexpr Index kFilesAtOnce = 512;  // Few enough that other processes soon get their turn.

struct ScanListing {
  std::vector<Path> roots;  // The root_of() each input.
  FileList files;
  FileList wanted_copies;  // Those that facespan made, and whose input holds nothing else.
  std::vector<Skipped> skipped;
  PassedOver passed_over;
};

// Throws InputError if an input is unknown to both the disk and the gallery.
ScanListing list_inputs(const Gallery& gallery, std::span<const Path> inputs);

// By the search_text() that they are to be read with.
using FilesToRead = std::map<std::string, FileList>;

struct ScanPlan {
  Index unchanged = 0;
  Index paired = 0;      // Companions that are still paired with their photo.
  Index own_copies = 0;  // Passed over.

  std::vector<Path> stale_pairs;  // Companions that have changed or gone, or whose photo has.
  FileList moved;                 // Known by their `sha256`: moved, copied or touched.
  FileList unknown;               // Those whose content the gallery lacks.
  FilesToRead to_read;            // Of the unknown, those that can belong to no photo.

  // RAW files and clips, unknown or unchanged, in groups by their capture. They wait until the
  // photos are stored, so that one is read after all if its photo cannot be.
  FileList to_pair;
};

ScanPlan plan_scan(const Gallery& gallery, const ScanListing& listing,
                   const FolderSearches& searches);

}  // namespace facespan
