"""The list of what a wheel carries, from conda's records of the packages that it came from."""

import json
import re
import shutil
from pathlib import Path

import yaml

HEADING = """# What this wheel carries

facespan's own files are under the licences beside this list. The libraries in `facespan.libs`, and
the fonts and certificate authorities in `facespan/share`, are conda-forge's builds of the packages
below. Each package's licence texts are in its folder here. The libraries are linked dynamically, so
you may replace them.

They were stripped and renamed, and the folder that they were installed in was blanked out. libvips
was also unlinked from FFTW, and comes without its modules for Poppler and ImageMagick, so that no
code which is under the GPL alone is carried.

Portions of this software are copyright The FreeType Project, and are used under its own licence.

| Package | Version | Licence | Files |
| --- | --- | --- | --- |
"""

SOURCES = """
## Sources

These packages' licences give you a right to their source. Each was built from the archives below,
with the scripts and patches in the folder `recipe` beside its licence texts.

| Package | Archive | Its checksum |
| --- | --- | --- |
"""

# conda-forge's record says 2.1, but its build enables version 3 (`ffmpeg -L`).
LICENCES_AS_BUILT = {"ffmpeg": "LGPL-3.0-or-later"}


def is_gpl_alone(licence: str) -> bool:
    """Not if there is another to choose, or an exception for programs that link it."""
    parts = re.split(r" AND ", licence, flags=re.IGNORECASE)
    return any(
        re.search(r"\bA?GPL", part) and not re.search(" (OR|WITH) ", part.upper()) for part in parts
    )


def source_rows(name: str, recipe: Path) -> list[str]:
    """From a recipe as conda-build or rattler-build has rendered it."""
    if (recipe / "rendered_recipe.yaml").exists():
        rendered = yaml.safe_load((recipe / "rendered_recipe.yaml").read_text())
        sources = rendered.get("finalized_sources") or rendered.get("finalized_cache_sources")
    else:
        sources = yaml.safe_load((recipe / "meta.yaml").read_text()).get("source")
    rows = []
    for source in [sources] if isinstance(sources, dict) else sources or []:
        if address := source.get("url"):
            kind = next(kind for kind in ("sha256", "sha1", "md5") if kind in source)
            first = address if isinstance(address, str) else address[0]
            rows.append(f"| {name} | {first} | {kind} {source[kind]} |\n")
    if not rows:
        raise SystemExit(f"the recipe of {name} names no archive of its source")
    return rows


def write_licences(prefix: Path, carried: list[Path], folder: Path) -> None:
    left = {str(path.resolve().relative_to(prefix.resolve())) for path in carried}
    rows, sources = [], []
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        files = sorted(left.intersection(package["files"]))
        if not files:
            continue
        left.difference_update(files)
        name = package["name"]
        licence = LICENCES_AS_BUILT.get(name, package["license"])
        if is_gpl_alone(licence):
            raise SystemExit(f"the wheel would carry {name}, which is under {licence}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / name)
        for text in filter(lambda file: file.startswith("share/licenses/"), package["files"]):
            (folder / name).mkdir(exist_ok=True)
            shutil.copy(prefix / text, folder / name)
        if re.search("LGPL|MPL|EPL", licence):
            recipe = texts.with_name("recipe")
            sources += source_rows(name, recipe)
            shutil.copytree(recipe, folder / name / "recipe")
        listed = ", ".join(Path(file).name for file in files)
        rows.append(f"| {name} | {package['version']} | {licence} | {listed} |\n")
    if left:
        raise SystemExit(f"no package has {', '.join(left)}")
    (folder / "CARRIED.md").write_text("".join([HEADING, *rows, SOURCES, *sources]))
