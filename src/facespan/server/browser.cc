#include "facespan/server/browser.h"

#include <glib.h>
#include <unistd.h>

#include "facespan/core/installation.h"

namespace facespan {

BrowserLaunch::BrowserLaunch(const std::string& url)
    : page_(cache_folder() / fmt::format("serve-{}.html", getpid())) {
  g_mkdir_with_parents(cache_folder().c_str(), 0700);
  const std::string text = fmt::format("<meta http-equiv='refresh' content='0;url={}'>", url);
  if (!g_file_set_contents_full(page_.c_str(), text.c_str(), -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                0600, nullptr))
    return;
  g_autofree gchar* quoted = g_shell_quote(page_.c_str());
  g_spawn_command_line_async(fmt::format("xdg-open {}", quoted).c_str(), nullptr);
}

BrowserLaunch::~BrowserLaunch() { unlink(page_.c_str()); }

}  // namespace facespan
