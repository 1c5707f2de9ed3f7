"""A scan decodes a large JPEG at half its size, and stores what the whole photo would give."""

import numpy as np
import pytest
from camera_files import in_wide_gamut
from pictures import group_photo
from PIL import Image
from test_gallery import query

FACES = (
    "SELECT x, y, width, height, quality, landmarks, vector FROM faces "
    "JOIN embeddings ON face = id ORDER BY x"
)


@pytest.fixture
def photo(demo_faces, tmp_path):
    """Of an odd size, with a large face and two that are too small for its half."""
    places = [(2, 1700, 300, 4), (3, 600, 500, 1), (1, 3000, 900, 1.2)]
    faces = [(demo_faces / f"s{person}/1.pgm", *place) for person, *place in places]
    group_photo(tmp_path / "whole.bmp", (4101, 1203), faces)
    (tmp_path / "photos").mkdir()
    return Image.open(tmp_path / "whole.bmp")


def check_against_the_whole(facespan, count, *options):
    facespan("scan", "photos", *options)
    gallery = facespan.folder / "facespan.db"
    assert query(gallery, "SELECT fingerprint = coded_key FROM media") == [(1,)]  # It was halved.
    stored = query(gallery, FACES)
    whole = facespan.document("embed", "photos/a.jpg", *options)["faces"]
    assert len(stored) == len(whole) == count
    for (*box, quality, landmarks, vector), face in zip(stored, whole, strict=True):
        slack = 0.08 * max(face["box"][2:])
        assert box == pytest.approx(face["box"], abs=slack)
        assert np.frombuffer(landmarks, "<f4") == pytest.approx(
            np.ravel(face["landmarks"]), abs=slack
        )
        assert quality == pytest.approx(face["quality"], abs=0.06)
        assert np.frombuffer(vector, "<f4") @ face["embedding"] > 0.93


def test_a_turned_photo_in_wide_gamut(with_networks, photo, tmp_path):
    wide, profile = in_wide_gamut(photo.transpose(Image.ROTATE_90))
    exif = Image.Exif()
    exif[0x0112] = 6
    wide.save(tmp_path / "photos/a.jpg", quality=92, icc_profile=profile, exif=exif)
    check_against_the_whole(with_networks, 3)


def test_a_photo_on_its_side_that_does_not_say_so(with_networks, photo, tmp_path):
    photo.transpose(Image.ROTATE_90).save(tmp_path / "photos/a.jpg", quality=92, progressive=True)
    check_against_the_whole(with_networks, 3)


def test_the_least_size_is_in_the_whole_photos_pixels(with_networks, photo, tmp_path):
    photo.convert("L").save(tmp_path / "photos/a.jpg", quality=92)
    check_against_the_whole(with_networks, 1, "--min-size", 250)
