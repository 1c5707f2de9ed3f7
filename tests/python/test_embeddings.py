"""Embedded faces stand in for their photos."""

import io
import json
import pickle

import numpy as np
import pytest
from pictures import group_photo
from PIL import Image, ImageFilter

import facespan

pytestmark = pytest.mark.usefixtures("networks")


@pytest.fixture(scope="module")
def photos(demo_faces, tmp_path_factory):
    """Ada, Ada with Grace, Ada twice, a stranger, and a face that is too poor."""
    folder = tmp_path_factory.mktemp("photos")
    for name, faces in [("pair", ["s1/3", "s2/3"]), ("twice", ["s1/3", "s1/1"])]:
        placed = [
            (demo_faces / f"{face}.pgm", 10 + 130 * n, 10, 1.2 - 0.2 * n)
            for n, face in enumerate(faces)
        ]
        group_photo(folder / f"{name}.png", (260, 160), placed)
    Image.open(demo_faces / "s1/1.pgm").filter(ImageFilter.GaussianBlur(4)).save(
        folder / "poor.png"
    )
    return [
        demo_faces / "s1/7.pgm",
        folder / "pair.png",
        folder / "twice.png",
        demo_faces / "s9/1.pgm",
        folder / "poor.png",
    ]


@pytest.fixture
def gallery(demo_faces):
    gallery = facespan.Gallery(":memory:")
    for name, person in [("Ada", 1), ("Grace", 2)]:
        gallery.enroll([demo_faces / f"s{person}/{n}.pgm" for n in (1, 2)], name=name)
    return gallery


def stored(faces):
    """As they come back from a column of text."""
    return [json.loads(face.to_json()) for face in faces]


def test_identify_answers_as_from_the_photos(gallery, photos):
    expected = gallery.identify(photos, top=2)
    assert {face.reason_code for face in expected} == {None, "name_taken", "no_match", "too_poor"}
    faces = facespan.embed(photos)
    for given in (faces, stored(faces), pickle.loads(pickle.dumps(list(faces)))):
        assert gallery.identify(given, top=2) == expected
    # Two calls give the same positions, but these were not seen at once.
    apart = [facespan.embed(Image.open(path))[0] for path in (photos[0], photos[0], photos[1])]
    assert [face.name for face in gallery.identify(apart)] == ["Ada"] * 3


def test_verify_and_compare_answer_as_from_the_photos(photos):
    faces = [facespan.embed(photo) for photo in photos]
    for photo, embedded in zip(photos, faces, strict=True):
        assert facespan.verify(stored(faces[0]), embedded) == facespan.verify(photos[0], photo)

    everyone = [face for some in faces for face in some]
    result = facespan.compare(everyone[:3], everyone, false_match_rate=0.01)
    vectors = np.array([face.embedding for face in everyone])
    assert result.similarity == pytest.approx(vectors[:3] @ vectors.T, abs=1e-5)
    for row, column in np.ndindex(3, len(everyone)):
        verdict = facespan.verify(everyone[row], everyone[column], false_match_rate=0.01)
        assert result.same[row, column] == verdict.same
        assert result.threshold[row, column] == pytest.approx(verdict.threshold, abs=1e-4)
    assert facespan.compare(everyone, []).same.shape == (len(everyone), 0)


def test_enrolling_faces_equals_enrolling_their_photos(photos):
    by_photo, by_face = facespan.Gallery(":memory:"), facespan.Gallery(":memory:")
    by_photo.enroll(photos[:2], name="Ada")
    text = [face.to_json() for face in facespan.embed(photos[:2])]
    assert by_face.enroll(map(facespan.EmbeddedFace.from_json, text), name="Ada").added == 2
    assert by_face.identify(photos[2]) == by_photo.identify(photos[2])
    assert by_face.enroll(photos[0].read_bytes(), name="Ada").already_enrolled == 1


def test_what_is_not_this_encoders_face_is_refused(gallery, photos):
    (face,) = facespan.embed(photos[0])
    wrong = {
        "encoder builtin": facespan.embed(photos[0], builtin=True),
        "has 192 numbers": face | {"embedding": np.full(4, 0.5)},
        "the length 1.500": face | {"embedding": 1.5 * face.embedding},
        "not JSON": face | {"embedding": np.nan * face.embedding},
        "lacks 'embedding'": facespan.detect(photos[0]),
        "lacks 'quality'": {name: face[name] for name in face.keys() - {"quality"}},
        "holds embeddings": np.stack([face.embedding] * 2),
        "is no photo": face.embedding,
    }
    for cause, given in wrong.items():
        for call in (
            gallery.identify,
            lambda faces: gallery.enroll(faces, name="Eve"),
            lambda faces: facespan.verify(face, faces),
            lambda faces: facespan.compare(face, faces),
        ):
            with pytest.raises(ValueError, match=cause):
                call(given)
    assert len(gallery.people()) == 2
    with pytest.raises(ValueError, match="takes photos"):
        facespan.detect(face)


def test_own_boxes_and_aligned_crops(gallery, photos):
    found = facespan.embed(photos[1])
    boxes = [[150, 20, 70, 95], [20, 30, 90, 105]]
    boxed = facespan.embed(photos[1], boxes=boxes)
    assert [face.box for face in boxed] == boxes
    assert [face.name for face in gallery.identify(boxed)] == ["Grace", "Ada"]
    assert len(facespan.embed(np.zeros((99, 99), np.uint8), boxes=[[9, 9, 50, 50]])) == 1
    assert facespan.embed(photos[1], boxes=[]) == []
    for wrong in ([[500, 500, 50, 50]], [1, 2, 3, 4], [[0, 0, np.nan, 9]]):
        with pytest.raises(ValueError, match="x, y, width, height"):
            facespan.embed(photos[1], boxes=wrong)

    crops = facespan.crop(photos[1], found, size=112)
    assert [crop.shape for crop in crops] == [(112, 112, 3)] * 2
    for narrowed in (crops, [crop[:, 8:-8] for crop in crops]):
        aligned = facespan.embed(narrowed, aligned=True)
        assert facespan.compare(aligned, found).same.tolist() == [[True, False], [False, True]]


def test_a_file_in_memory_is_a_photo(photos):
    expected = [face.box for face in facespan.detect(photos[1])]
    bmp = io.BytesIO()
    Image.open(photos[1]).save(bmp, "BMP")
    content = photos[1].read_bytes()
    for given in (content, bytearray(content), io.BytesIO(content), bmp.getvalue()):
        assert [face.box for face in facespan.detect(given)] == expected
    faces = facespan.detect([b"no photo", content])
    assert ([face.input for face in faces], faces.skipped[0].input) == ([1, 1], 0)
    with photos[1].open() as text, pytest.raises(TypeError, match="'rb'"):
        facespan.detect(text)


def test_the_least_confidence(photos):
    faces = facespan.detect(photos[1])
    low, high = sorted(face.confidence for face in faces)
    assert [
        face.confidence for face in facespan.detect(photos[1], min_confidence=(low + high) / 2)
    ] == [high]
    covered = np.array(Image.open(photos[0]))
    covered[46:] = 0
    assert facespan.detect(covered) == []
    assert 0.1 <= facespan.detect(covered, min_confidence=0.1)[0].confidence < 0.65


def test_drawing_and_blurring_in_memory(photos, tmp_path):
    pixels = np.array(Image.open(photos[1]))
    ada, grace = facespan.detect(pixels, blur=tmp_path / "blurred", annotate=tmp_path / "boxed")
    assert (facespan.blur(pixels) == Image.open(tmp_path / "blurred/image-0.png")).all()
    assert (facespan.draw(pixels, [ada, grace]) == Image.open(tmp_path / "boxed/image-0.png")).all()
    for copy in (facespan.blur(pixels, keep=ada), facespan.blur(pixels, hide=[grace.box])):
        assert (copy[:, :100] == pixels[:, :100]).all()
        assert copy[50:90, 165:205].std() < pixels[50:90, 165:205].std() / 2
    assert (pixels == Image.open(photos[1])).all()


def test_a_copys_list_goes_back_in_corrected(photos, tmp_path):
    gallery = facespan.Gallery(tmp_path / "school.db")
    gallery.enroll(photos[0], name="Ada")
    assert gallery.agree("ada") == ["Ada"]
    pixels = np.array(Image.open(photos[1]))
    (copy,) = gallery.identify(pixels, blur=tmp_path / "out", agreed=True).copies
    assert [mask["name"] for mask in copy.visible] == ["Ada"]
    swapped = {**copy, "hidden": copy.visible, "visible": copy.hidden}
    (copy,) = facespan.detect(pixels, blur=tmp_path / "out", masks=[swapped]).copies
    changed = (np.array(Image.open(copy["copy"])) != pixels).any(axis=2)
    assert changed[:, :100].any()
    assert not changed[:, 165:].any()


def test_a_new_gallery_is_empty_and_follows_another_objects_edits(photos, tmp_path):
    reader, writer = facespan.Gallery(tmp_path / "new.db"), facespan.Gallery(tmp_path / "new.db")

    def name():
        return reader.identify(photos[0])[0].name

    assert (reader.people(), reader.folders(), reader.cluster(), reader.find(photos[0])) == (
        [],
    ) * 4
    assert name() is None
    assert not reader.path.exists()
    writer.enroll(photos[3], name="Eve")
    backup = reader.path.read_bytes()
    assert name() is None
    writer.enroll(photos[0], name="Ada")
    assert name() == "Ada"
    # The same steps again after a backup is put back must not pass for those it has seen.
    reader.path.write_bytes(backup)
    writer.enroll(photos[0], name="Lovelace")
    writer.enroll(photos[4], name="Lovelace")
    assert name() == "Lovelace"
    writer.forget("Lovelace")
    assert name() is None
