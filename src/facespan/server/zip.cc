#include "facespan/server/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clocale>
#include <ctime>
#include <set>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

using Write = std::function<bool(std::string_view)>;

la_ssize_t pass_on(archive* /*zip*/, void* write, const void* bytes, std::size_t size) {
  const bool is_taken = (*static_cast<Write*>(write))({static_cast<const char*>(bytes), size});
  return is_taken ? static_cast<la_ssize_t>(size) : -1;
}

bool begin_entry(archive* zip, const std::string& name, const struct stat& status) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname_utf8(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0600 | (status.st_mode & 0044));
  archive_entry_set_size(entry.get(), status.st_size);
  archive_entry_set_mtime(entry.get(), status.st_mtime, 0);
  return archive_write_header(zip, entry.get()) >= ARCHIVE_WARN;
}

bool add_contents(archive* zip, const Path& file, Location location) {
  bool is_taken = true;
  read_to_share(file, location, [&](std::string_view piece) {
    return is_taken = archive_write_data(zip, piece.data(), piece.size()) >= 0;
  });
  return is_taken;
}

void add_note(archive* zip, std::span<const Path> missing) {
  std::string note = "These files were moved, changed or out of reach, and are not in this zip:\n";
  for (const Path& file : missing) note += printable(file.filename().native()) + '\n';
  struct stat status{};
  status.st_mode = 0644;
  status.st_size = std::ssize(note);
  status.st_mtime = std::time(nullptr);
  if (begin_entry(zip, "MISSING.txt", status)) archive_write_data(zip, note.data(), note.size());
}

}  // namespace

void write_zip(std::span<const Path> files, std::vector<Path> missing, Location location,
               const Write& write) {
  // libarchive marks names as UTF-8 only under a locale that is.
  const std::shared_ptr<void> restore(
      nullptr, [before = uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr))](void*) {
        if (const locale_t own = uselocale(before); own != before) freelocale(own);
      });
  Write sink = write;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  archive_write_set_format_zip(zip.get());
  // Photos are compressed already. But a streamed entry's checksum follows its bytes, and Java
  // takes that only of a deflated one, so they are deflated at level 0, which copies them.
  archive_write_set_format_option(zip.get(), "zip", "compression-level", "0");
  archive_write_zip_set_compression_deflate(zip.get());
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  archive_write_open(zip.get(), &sink, nullptr, pass_on, nullptr);
  std::set<std::string> taken;
  for (const Path& file : files) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || access(file.c_str(), R_OK) != 0) {
      missing.push_back(file);
      continue;
    }
    std::string name = printable(file.filename().native());
    for (int number = 2; !taken.insert(fold_case(name)).second; ++number)
      name = printable(numbered_name(file, number).native());
    if (!begin_entry(zip.get(), name, status) || !add_contents(zip.get(), file, location)) return;
  }
  if (!missing.empty()) add_note(zip.get(), missing);
}

}  // namespace facespan
