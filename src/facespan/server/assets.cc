#include "facespan/server/routes.h"

// Has the assembler take in a file of the bundle, as the C string `name`.
#define EMBED(name, file)                                                   \
  asm(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name  \
      ":\n.incbin \"" FACESPAN_BUNDLE "/" file "\"\n.byte 0\n.popsection"); \
  extern "C" const char(name)[]

EMBED(facespan_page, "index.html");
EMBED(facespan_script, "app.js");
EMBED(facespan_style, "app.css");
EMBED(facespan_icon, "icon.svg");
EMBED(facespan_openapi, "openapi.yaml");

namespace facespan::server {

Routes asset_routes() {
  const auto asset = [](const char* path, const char* text, const char* type) {
    return Route{"GET", path, [=](Session&, const Request&) { return Reply(text, type); },
                 Access::kAnyone};
  };
  return {asset("/", facespan_page, "text/html; charset=utf-8"),
          asset("/app.js", facespan_script, "text/javascript; charset=utf-8"),
          asset("/app.css", facespan_style, "text/css; charset=utf-8"),
          asset("/icon.svg", facespan_icon, "image/svg+xml"),
          asset("/api/openapi.yaml", facespan_openapi, "application/yaml")};
}

}  // namespace facespan::server
