"""Real files of every kind, against what Pillow reads from them."""

from pathlib import Path

import numpy as np
import pytest
from pictures import pixels
from PIL import Image, ImageOps
from test_gallery import query
from test_regions import vips


def as_read(facespan, folder, code=0):
    """Maps each photo to its pixels as the program read them, if it has no face to box."""
    copies = {}
    for path in sorted(folder.iterdir()):
        if path.suffix != ".txt":  # Under names that stay apart, and that ask for lossless copies.
            lossless = path.suffix in {".bmp", ".tga"}
            link = facespan.folder / "in" / (path.name + (path.suffix if lossless else ".png"))
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(path)
            copies[f"in/{link.name}"] = path
    lines = facespan.lines("detect", "--builtin", "in", "--annotate", "out", code=code)
    assert len(lines) == len(copies)
    return {
        copies[line["path"]]: line.get("error")
        or pixels(facespan.folder / f"out/{copies[line['path']].name}.png")
        for line in lines
    }


def by_pillow(path):
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode.startswith("I"):
        return np.repeat(np.asarray(image, float)[..., None] / 257, 3, axis=2)
    white = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"), float)


# Pillow ignores a transparent colour at these depths.
PILLOW_DIFFERS = {"tbbn0g04.png", "tbwn0g16.png", "tbbn2c16.png", "tbgn2c16.png"}


@pytest.mark.parametrize("kind", ["pngsuite", "tga", "webp", "other"])
def test_pixels_agree_with_pillow(facespan, data, kind):
    code = 3 if kind == "webp" else 0  # One is an animation.
    for path, read in as_read(facespan, data / "formats" / kind, code).items():
        if path.name not in PILLOW_DIFFERS:
            assert np.quantile(np.abs(read - by_pillow(path)), 0.9) <= 3, path.name


def test_pnm_files_however_their_headers_are_written(facespan, tmp_path):
    (tmp_path / "pnm").mkdir()
    random = np.random.default_rng(1)
    for name, header, depth in [
        ("grey", b"P5\n31 20\n255\n", 1),
        ("colour", b"P6 31\t20 255 ", 3),
        ("comment", b"P5\n# 7 7 255\n31 20\n255\n", 1),
        ("deep", b"P5\n31 20\n65535\n", 2),
    ]:
        # The first pixels look like the spaces of the header.
        values = b"\n " + random.bytes(31 * 20 * depth - 2)
        (tmp_path / f"pnm/{name}.pnm").write_bytes(header + values)
    for path, read in as_read(facespan, tmp_path / "pnm").items():
        assert np.abs(read - by_pillow(path)).max() <= (path.stem == "deep"), path.name


def test_jpegs_are_read_or_refused_with_the_cause(facespan, data):
    for path, read in as_read(facespan, data / "formats/jpeg", code=3).items():
        if path.name == "testorig12.jpg":
            assert "12" in read
        else:  # CMYK goes through a printer's profile here, and through a formula in Pillow.
            tolerance = 35 if "cmyk" in path.name else 2
            assert np.median(np.abs(read - by_pillow(path))) <= tolerance, path.name


def test_all_orientations_give_the_same_upright_photo(facespan, data):
    photos = as_read(facespan, data / "formats/exif-orientation")
    for path, read in photos.items():
        upright = photos[path.with_stem(path.stem[:-1] + "1")]
        assert read.shape == upright.shape
        assert np.median(np.abs(read - upright)) <= 4, path.name


@pytest.mark.parametrize("kind", ["tiles", "10-bit", "gray", "444"])
def test_heic_keeps_its_colours(facespan, tmp_path, kind):
    """Each is 150 x 100, with red rising to the right and green downward."""
    photo = Path(__file__).parent / f"fixtures/heic/{kind}.heic"
    down, across = np.mgrid[:100, :150]
    expected = np.dstack([across + 50, down + 50, np.full_like(down, 90)])
    if kind == "gray":
        expected = expected[..., :1]
    facespan("detect", "--builtin", photo, "--annotate", "read")
    (copy,) = (tmp_path / "read").glob("[!.]*")
    assert np.abs(pixels(copy) - expected).mean() < 2

    whole = photo.read_bytes()
    (tmp_path / "cut.heic").write_bytes(whole[:-60])
    assert "damaged" in facespan("detect", "--builtin", "cut.heic", code=3).stderr


def test_heic(facespan, data):
    copies = as_read(facespan, data / "formats/heic", code=3)  # One holds three pictures.
    photos = {path.name: read for path, read in copies.items()}
    assert photos["arrow.heic"].shape == (4032, 3024, 3)
    assert photos["RGBA_8__29x100.heif"].shape == (100, 29, 3)
    assert (
        np.abs(photos["RGB_10__128x128.heif"][0, -1] - (254, 2, 3)).max() < 6
    )  # As FFmpeg has it.


def test_class_photos_in_tga(with_networks, data):
    lines = with_networks.lines("detect", data / "uw-tga/neutral")
    assert [len(line["faces"]) for line in lines] == [1] * 24


@pytest.mark.parametrize("name", ["tiles.heic", "arrow.heic", "RGB_8__128x128.heif"])
def test_heic_has_the_very_pixels_that_libheif_gives(with_networks, request, tmp_path, name):
    """Galleries know a photo by their hash."""
    photo = Path(__file__).parent / "fixtures/heic" / name
    if not photo.exists():
        photo = request.getfixturevalue("data") / "formats/heic" / name
    vips("copy", photo, tmp_path / "copy.png[compression=0]")
    for file in (photo, "copy.png"):
        with_networks("scan", file, "--min-size", 1)
    assert query(tmp_path / "facespan.db", "SELECT count(*) FROM media") == [(1,)]
