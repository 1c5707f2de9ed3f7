"""Names travel in XMP. ExifTool writes the inputs and reads the outputs."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from camera_files import exif, write_raw
from pictures import group_photo, holds
from PIL import Image
from test_gallery import counts
from videos import TOOLS

# How a photo with each EXIF orientation is stored, from the upright picture.
STORED = {
    1: None,
    2: Image.FLIP_LEFT_RIGHT,
    3: Image.ROTATE_180,
    4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE,
    6: Image.ROTATE_90,
    7: Image.TRANSVERSE,
    8: Image.ROTATE_270,
}
SHRUNK = ["lightroom-6.jpg", "lightroom-classic-10.jpg", "digikam-both-kinds.jpg"]
SIZE = (300, 200)
LEFT, RIGHT = (20, 30, 75, 90), (200, 90, 75, 90)  # Around the two faces, upright.


def exiftool(*arguments):
    command = ["exiftool", "-q", "-m", "-overwrite_original", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def vips(*arguments):
    """Pillow has no AVIF here. libvips writes an orientation as the boxes irot and imir."""
    subprocess.run([TOOLS / "vips", *arguments], check=True)


def pixels_of(path, scratch):
    if path.suffix == ".avif":
        vips("copy", path, path := scratch / "decoded.png")
    return np.asarray(Image.open(path))


def tags_of(*paths):
    """By file name."""
    files = json.loads(exiftool("-json", "-struct", "-n", "-a", "-G0", *paths))
    return {tags["SourceFile"].rpartition("/")[2]: tags for tags in files}


def mwg_regions(tags):
    """Each name with its left, top, width and height."""
    found = []
    for region in tags.get("XMP:RegionInfo", {}).get("RegionList") or []:
        x, y, width, height = (float(region["Area"][side]) for side in "XYWH")
        found.append((region.get("Name", ""), [x - width / 2, y - height / 2, width, height]))
    return sorted(found)


def microsoft_regions(tags):
    return sorted(
        (region["PersonDisplayName"], [float(side) for side in region["Rectangle"].split(",")])
        for region in tags.get("XMP:RegionInfoMP", {}).get("Regions") or []
        if "Rectangle" in region
    )


def about(regions, slack=1e-4):
    return [(name, pytest.approx(box, abs=slack)) for name, box in regions]


def as_stored(image, orientation):
    return image if orientation == 1 else image.transpose(STORED[orientation])


def stored_box(box, orientation=1, size=SIZE):
    """In fractions, found by turning a mask as the photo is turned."""
    mask = Image.new("L", size)
    mask.paste(255, (box[0], box[1], box[0] + box[2], box[1] + box[3]))
    mask = as_stored(mask, orientation)
    left, top, right, bottom = np.divide(mask.getbbox(), mask.size * 2)
    return [left, top, right - left, bottom - top]


def mwg(**boxes):
    regions = (
        f"{{Name={name},Type=Face,Area={{X={x + w / 2},Y={y + h / 2},W={w},H={h}}}}}"
        for name, (x, y, w, h) in boxes.items()
    )
    return f"-RegionInfo={{RegionList=[{','.join(regions)}]}}"


def microsoft(**boxes):
    regions = (
        f"{{PersonDisplayName={name},Rectangle={'|, '.join(map(str, box))}}}"
        for name, box in boxes.items()
    )
    return f"-RegionInfoMP={{Regions=[{','.join(regions)}]}}"


def labels_of(facespan):
    """The rows of an export, each with its `box`."""
    facespan("people", "export", "labels.csv")
    with (facespan.folder / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [
        row | {"box": [int(row[side]) for side in ("x", "y", "width", "height")]} for row in rows
    ]


def middle(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def name_faces(facespan, photos, **boxes):
    rows = [(photo, name, *box) for photo in photos for name, box in boxes.items()]
    with (facespan.folder / "given.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "name", "x", "y", "width", "height"), *rows])
    facespan("people", "import", "given.csv")


@pytest.fixture
def save(demo_faces, tmp_path):
    """Saves a photo of two people in photos/, each time of another pair."""
    people = iter(range(1, 40))
    (tmp_path / "photos").mkdir()

    def saved(name, orientation=1, **options):
        person = next(people)
        faces = [(f"s{person}/1.pgm", 10, 10, 1), (f"s{person + 1}/2.pgm", 190, 70, 1)]
        group_photo(tmp_path / "a.bmp", SIZE, [(demo_faces / file, *at) for file, *at in faces])
        path = tmp_path / "photos" / name
        path.parent.mkdir(exist_ok=True)
        if orientation != 1:
            options["exif"] = Image.Exif()
            options["exif"][0x0112] = orientation
        stored = as_stored(Image.open(tmp_path / "a.bmp"), orientation)
        if path.suffix == ".avif":
            stored.save(tmp_path / "a.jpg", **options)
            vips("heifsave", tmp_path / "a.jpg", path, "--effort", "0", "--bitdepth", "8")
        else:
            stored.save(path, **options)
        return path

    return saved


def test_both_kinds_of_region_are_read_from_every_kind_of_file(with_networks, save):
    ada, bo = stored_box(LEFT, 6), stored_box(RIGHT, 6)
    kinds = ["jpg", "png", "tif", "webp", "avif"]
    exiftool(mwg(Ada=ada), microsoft(Bo=bo), *(save(f"inside.{kind}", 6) for kind in kinds))
    exiftool(mwg(Ada=ada), microsoft(Bo=bo), save("beside.jpg", 6).with_suffix(".xmp"))
    # So much XMP that the regions go into a JPEG's extension.
    padded = mwg(Ada=ada, Bo=bo).replace("Type=Face", "Type=Face,Description=" + "a" * 40_000)
    exiftool(padded, extended := save("extended.jpg", 6))
    assert b"HasExtendedXMP" in extended.read_bytes()
    save("nameless.jpg")

    assert "names in or beside 7 photos" in with_networks("scan", "photos").stdout
    imported = with_networks.document("people", "import", "photos")

    assert (imported["named"], imported["drawn"]) == (14, 0)
    for row in labels_of(with_networks):
        assert holds(row["box"], middle({"Ada": LEFT, "Bo": RIGHT}[row["name"]])), row
    assert with_networks.document("scan", "photos", "--min-size", 20)["with_names"] == 0


def test_regions_follow_the_turns_and_mirrors_of_a_heif_file(with_networks, save):
    photos = [save(f"{orientation}.avif", orientation) for orientation in STORED]
    assert b"irot" in photos[5].read_bytes()
    with_networks("scan", "photos")
    name_faces(with_networks, photos, Ada=LEFT)
    with_networks("people", "export", "--xmp")

    tags = tags_of(*(f"{photo}.xmp" for photo in photos))
    for orientation in STORED:
        expected = about([("Ada", stored_box(LEFT, orientation))], slack=0.08)
        assert mwg_regions(tags[f"{orientation}.avif.xmp"]) == expected, orientation


def test_a_new_sidecar_starts_from_the_photos_own_xmp(with_networks, save):
    photo = save("a.jpg")
    stale = microsoft(Bo=stored_box(RIGHT, 6))
    keywords = ["-Subject=Beach", "-TagsList=Places/Beach"]
    exiftool("-Rating=4", *keywords, mwg(Bo=stored_box(RIGHT)), stale, photo)
    before = photo.read_bytes()
    with_networks("scan", "photos")
    with_networks("people", "import", "photos")
    name_faces(with_networks, [photo], Ada=LEFT)

    with_networks("people", "export", "--xmp")

    (tags,) = tags_of(f"{photo}.xmp").values()
    assert tags["XMP:Rating"] == 4
    assert tags["XMP:Subject"] == ["Beach", "Ada", "Bo"]
    assert tags["XMP:TagsList"] == ["Places/Beach", "People/Ada", "People/Bo"]
    assert "XMP:HierarchicalSubject" not in tags
    assert mwg_regions(tags)[1:] == about([("Bo", stored_box(RIGHT))])
    assert microsoft_regions(tags) == about(mwg_regions(tags))
    assert photo.read_bytes() == before

    first = photo.with_suffix(".jpg.xmp").stat()
    with_networks("people", "export", "--xmp")
    assert photo.with_suffix(".jpg.xmp").stat().st_ino == first.st_ino


def test_a_raw_files_sidecar_is_not_its_jpegs(with_networks, save):
    beside_raw, orphaned = save("a.jpg"), save("b.jpg")
    with_networks("scan", "photos")
    beside_raw.with_suffix(".CR2").write_bytes(b"raw")
    sidecars = [photo.with_suffix(".xmp") for photo in (beside_raw, orphaned)]
    exiftool(mwg(Bo=stored_box(RIGHT)), sidecars[0])
    exiftool(mwg(Bo=stored_box(RIGHT)), "-SidecarForExtension=NEF", sidecars[1])
    before = [sidecar.read_bytes() for sidecar in sidecars]

    assert "no labels" in with_networks.error("people", "import", beside_raw, orphaned)
    name_faces(with_networks, [beside_raw, orphaned], **{"<Ada> & Co": LEFT})
    with_networks("people", "export", "--xmp")

    assert [sidecar.read_bytes() for sidecar in sidecars] == before
    for tags in tags_of(f"{beside_raw}.xmp", f"{orphaned}.xmp").values():
        assert [name for name, _ in mwg_regions(tags)] == ["<Ada> & Co"]


def test_raw_files_give_and_take_names(with_networks, save):
    noon = "2020:01:01 12:00:00"
    paired, source = save("a.jpg", exif=exif(noon)), save("b.png")
    write_raw(paired.with_suffix(".dng"), Image.open(paired), Image.open(paired), time=noon)
    exiftool(mwg(Ada=stored_box(LEFT)), paired.with_suffix(".xmp"))
    sensor = as_stored(Image.open(source), 6)
    source.unlink()
    lone = write_raw(source.with_suffix(".nef"), sensor, sensor, orientation=6)
    assert with_networks.document("scan", "photos")["passed_over"]["companions"] == 1

    with_networks("people", "import", "photos")
    name_faces(with_networks, [lone], Bo=RIGHT)
    with_networks("people", "export", "--xmp")

    tags = tags_of(f"{paired}.xmp", lone.with_suffix(".xmp"))
    assert mwg_regions(tags["a.jpg.xmp"]) == about([("Ada", stored_box(LEFT))], slack=0.08)
    assert mwg_regions(tags["b.xmp"]) == about([("Bo", stored_box(RIGHT, 6))], slack=0.08)


def test_copies_hold_the_names_and_the_same_pixels(with_networks, save, tmp_path):
    kinds = ["jpg", "png", "tif", "webp", "avif"]
    rated = [save(f"old/rated.{kind}") for kind in kinds]
    exiftool("-XMP:Rating=4", "-EXIF:Artist=Cy", *rated)
    photos = rated + [save(f"plain.{kind}") for kind in [*kinds, "bmp"]]
    photos.append(save("lossless.webp", lossless=True))
    photos.append(
        save("two.jpg", format="MPO", save_all=True, append_images=[Image.new("L", (9, 7))])
    )
    before = [photo.read_bytes() for photo in photos]
    save("nameless.jpg")
    with_networks("scan", *photos, "photos/nameless.jpg")
    name_faces(with_networks, photos, Ada=LEFT)

    exported = with_networks.document("people", "export", "--copy", "out")

    assert (exported["files"], exported["copies_with_sidecar"]) == (len(photos), 1)
    assert [photo.read_bytes() for photo in photos] == before
    tags = tags_of("-r", "-ext", "*", "-validate", "-all", "-ImageDataHash", tmp_path / "out")
    hashes = tags_of("-ImageDataHash", *photos)
    assert set(tags) == {photo.name for photo in photos} | {"plain.bmp.xmp", ".facespan-outputs"}
    for photo in photos:
        copy = tmp_path / "out" / photo.relative_to(tmp_path / "photos")
        assert np.array_equal(pixels_of(copy, tmp_path), pixels_of(photo, tmp_path)), photo
        assert tags[photo.name].get("File:ImageDataHash") == hashes[photo.name].get(
            "File:ImageDataHash"
        )
        own = tags.get(photo.name + ".xmp", tags[photo.name])
        assert mwg_regions(own) == about([("Ada", stored_box(LEFT))], slack=0.08), photo
        assert microsoft_regions(own) == about(mwg_regions(own))
        assert (own.get("XMP:Rating"), own.get("EXIF:Artist")) == (
            (4, "Cy") if photo in rated else (None, None)
        )
    with Image.open(tmp_path / "out/two.jpg") as both:
        both.seek(1)
        assert np.asarray(both).shape == (7, 9)
    assert with_networks.document("scan", "out")["faces"] == 0
    assert with_networks.document("people", "export", "--copy", "out") == exported


@pytest.mark.parametrize(
    "withdrawal", [("forget", "Adalind", "--yes"), ("people", "rename", "Adalind", "Eve")]
)
def test_a_withdrawn_name_is_in_nothing_that_an_export_writes(
    with_networks, save, tmp_path, withdrawal
):
    photos = [save(f"a.{kind}") for kind in ("jpg", "png", "tif", "webp", "avif")]
    boxes = {"Adalind": stored_box(LEFT), "Bo": stored_box(RIGHT)}
    flat = ["XMP:Subject", "PersonInImage", "IPTC:Keywords"]
    exiftool(
        mwg(**boxes),
        microsoft(**boxes),
        *(f"-{tag}={keyword}" for tag in flat for keyword in ("Adalind", "Beach")),
        "-XPKeywords=Adalind;Beach",
        "-XMP-pdf:Keywords=Beach, Adalind",
        "-TagsList=Family/Adalind",
        "-LastKeywordXMP=Family/Adalind",
        "-HierarchicalSubject=Family|Adalind",
        "-XMP-mediapro:CatalogSets=Family|Adalind",
        "-XMP-acdsee:Categories=<Categories><Category>Adalind</Category></Categories>",
        "-IPTCDigest=new",
        *photos,
    )
    with_networks("scan", "photos")
    with_networks("people", "import", "photos")
    with_networks(*withdrawal)

    with_networks("people", "export", "--copy", "before")
    exported = with_networks.document("people", "export", "--xmp")
    with_networks("people", "export", "--copy", "after")

    assert sorted(exported["holding_withdrawn_names"]) == sorted(map(str, photos))
    written = [
        *tmp_path.glob("photos/*.xmp"),
        *tmp_path.glob("before/a*"),
        *tmp_path.glob("after/a*"),
    ]
    assert len(written) == 3 * len(photos)
    assert "Adalind" not in exiftool("-a", *written)
    for path in written:
        assert b"Adalind" not in path.read_bytes().replace(b"\0", b""), path
    copy = tags_of(tmp_path / "after/a.jpg")["a.jpg"]
    assert (copy["IPTC:Keywords"], copy["EXIF:XPKeywords"]) == ("Beach", "Beach")
    assert {"Beach", "Bo"} <= set(copy["XMP:Subject"])
    assert copy["Photoshop:IPTCDigest"] == copy["File:CurrentIPTCDigest"]
    with_networks("people", "import", "photos")
    assert "Adalind" not in counts(with_networks)


def test_names_added_inside_a_photo_after_an_export_still_arrive(with_networks, save):
    photo = save("a.jpg")
    with_networks("scan", "photos")
    name_faces(with_networks, [photo], Ada=LEFT)
    with_networks("people", "export", "--xmp")
    exiftool(mwg(Eve=stored_box(LEFT), Bo=stored_box(RIGHT)), photo)

    assert with_networks.document("scan", "photos")["with_names"] == 1
    with_networks("people", "import", "photos")
    assert counts(with_networks) == {"Ada": 1, "Bo": 1}


def test_what_cannot_be_imported_is_named(with_networks, save):
    exiftool("-RegionPersonDisplayName=Ada", save("no-box.jpg"))
    save("damaged.jpg", xmp=b"<x:xmpmeta><rdf:RDF>")
    with_networks("scan", "photos")
    said = with_networks("people", "import", "photos", code=3).stderr
    assert "no-box.jpg: it names Ada but marks no face" in said
    assert "damaged.jpg: the XMP inside it is damaged" in said


def test_damaged_containers_are_read_or_named(with_networks, save):
    photos = [save(f"a.{kind}") for kind in ("jpg", "png", "tif", "webp", "avif")]
    exiftool(mwg(Ada=stored_box(LEFT)), *photos)
    random = np.random.default_rng(1)
    for photo in photos:
        for number in range(40):
            damaged = np.frombuffer(photo.read_bytes(), np.uint8).copy()
            damaged[random.integers(12, 400, 3)] = random.choice([0, 1, 127, 255], 3)
            photo.with_stem(f"b{number}").write_bytes(damaged[: random.choice([300, 10**6])])
    with_networks("scan", *photos)
    imported = with_networks.document("people", "import", "photos", code=3)
    assert imported["named"] == len(photos)
    assert any("damaged" in skip["error"] for skip in imported["skipped"])


def test_other_programs_regions_come_out_as_they_went_in(with_networks, data, tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    for path in (data / "formats/face-regions").iterdir():
        shutil.copyfile(path, photos / path.name)
    Image.new("L", (786, 572), 99).save(photos / "lightroom-classic-13.jpg")
    # Some were shrunk until their regions cover too few pixels to be imported.
    for name in SHRUNK:
        with Image.open(photos / name) as small:
            small.resize((small.width * 30, small.height * 30)).save(
                photos / f"large-{name}", xmp=small.info["xmp"]
            )
    before = tags_of(photos)
    before["lightroom-classic-13.jpg"] = before.pop("lightroom-classic-13.xmp")
    with_networks("scan", "photos")
    imported = with_networks.document("people", "import", "photos", code=3)
    assert all(
        "8 x 8" in skip["error"] or "no face" in skip["error"] for skip in imported["skipped"]
    )
    # Not the iPhone's, whose face has no name, nor those whose regions are too small.
    importable = set(before) - {*SHRUNK, "iphone-unnamed.HEIC"}

    rows = labels_of(with_networks)
    assert {Path(row["path"]).name for row in rows} == importable
    for name in importable:
        own = [row for row in rows if Path(row["path"]).name == name]
        size = Image.open(photos / name).size
        orientation = before[name].get("EXIF:Orientation", 1)
        upright = size[::-1] if orientation >= 5 else size
        found = sorted((row["name"], stored_box(row["box"], orientation, upright)) for row in own)
        expected = [
            region
            for region in mwg_regions(before[name])
            if min(np.multiply(region[1][2:], size)) >= 8
        ]
        assert [person for person, _ in found] == [person for person, _ in expected]
        assert all(
            holds(box, middle(true)) for (_, box), (_, true) in zip(found, expected, strict=True)
        ), name

    with_networks("people", "export", "--copy", "copies")
    with_networks("people", "export", "--xmp")
    sidecars = {
        name.removesuffix(".xmp"): tags for name, tags in tags_of(*photos.glob("*.xmp")).items()
    }
    sidecars["lightroom-classic-13.jpg"] = sidecars.pop("lightroom-classic-13")
    for after in (tags_of(tmp_path / "copies"), sidecars):
        assert set(after) == importable
        for name, tags in after.items():
            assert microsoft_regions(tags) == about(mwg_regions(before[name])), name
            for tag in before[name].keys() - {"XMP:RegionInfoMP", "XMP:XMPToolkit"}:
                old = before[name][tag]
                if tag.startswith("XMP:"):  # A list of keywords may have gained people.
                    assert (tags[tag][: len(old)] if isinstance(old, list) else tags[tag]) == old
