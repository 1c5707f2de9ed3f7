import shutil
import struct
import zlib

import numpy as np
import pytest
from pictures import face_at, group_photo, pixels
from PIL import Image, ImageOps


def test_every_close_up_has_one_face(with_networks, demo_faces):
    lines = with_networks.lines("detect", demo_faces)
    assert [len(line["faces"]) for line in lines] == [1] * 400


def test_output_is_in_natural_order_whatever_the_threads(facespan, demo_faces):
    inputs = [demo_faces / "s10", demo_faces / "s2"]
    one = facespan.lines("detect", "--builtin", *inputs, "--threads", 1)
    assert [line["path"] for line in one] == [
        f"{folder}/{number}.pgm" for folder in inputs for number in range(1, 11)
    ]
    assert facespan.lines("detect", "--builtin", *inputs, "--threads", 4) == one


def test_small_and_huge_faces_in_a_50_megapixel_photo(with_networks, demo_faces, tmp_path):
    small = [(demo_faces / f"s{n}/1.pgm", 300 + 610 * n, 2750, 1.2) for n in range(1, 9)]
    huge = (demo_faces / "s9/1.pgm", 6000, 1000, 28)
    middles = group_photo(tmp_path / "big.jpg", (8660, 5774), [*small, huge])

    faces = with_networks.document("detect", "big.jpg")["faces"]
    assert len(faces) == 9
    assert all(face_at(faces, middle) for middle in middles)

    code, _, peak = with_networks.measured("detect", "big.jpg", "--annotate", "a", "--blur", "b")
    assert code == 0
    assert peak < 1_000_000 * 1024


@pytest.mark.parametrize("skin", ["white", "#ffc8a8"])
def test_small_faces_are_found_anywhere_in_12_megapixels(with_networks, demo_faces, tmp_path, skin):
    """Also where the parts meet in which a large photo is searched, and in a grey one."""
    faces = [(demo_faces / f"s{n}/1.pgm", 97 * n - 40, 2950 - 73 * n, 0.55) for n in range(1, 41)]
    middles = group_photo(tmp_path / "gray.bmp", (4000, 3000), faces)
    ImageOps.colorize(Image.open(tmp_path / "gray.bmp").convert("L"), "black", skin).save(
        tmp_path / "big.jpg", quality=95
    )
    found = with_networks.document("detect", "big.jpg")["faces"]
    assert len(found) == 40
    assert all(40 <= max(face_at(found, middle)["box"][2:]) <= 65 for middle in middles)


def test_a_messy_folder(facespan, demo_faces, tmp_path):
    folder = tmp_path / "my photos"
    (folder / "写真").mkdir(parents=True)
    face = Image.open(demo_faces / "s1/1.pgm")
    face.save(folder / "A [1].JPG")
    face.save(folder / "写真/Zoë.bmp")
    face.save(folder / "misnamed.jpg", "PNG")
    for clutter in (".DS_Store", "._A [1].JPG", "Thumbs.db", "notes.txt"):
        (folder / clutter).write_text("not a photo")
    (folder / "写真/loop").symlink_to(folder)
    (folder / "up").symlink_to(tmp_path)

    lines = facespan.lines("detect", "--builtin", "my photos")
    assert {line["path"]: len(line["faces"]) for line in lines} == {
        "my photos/A [1].JPG": 1,
        "my photos/misnamed.jpg": 1,
        "my photos/写真/Zoë.bmp": 1,
    }


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif", "bmp", "tga", "pgm", "gif"])
def test_bad_files_are_named_and_the_batch_goes_on(facespan, demo_faces, tmp_path, kind):
    whole = tmp_path / f"whole.{kind}"
    Image.open(demo_faces / "s1/1.pgm").save(whole)
    (tmp_path / f"cut.{kind}").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (tmp_path / f"empty.{kind}").touch()

    cut, empty, good = facespan.lines("detect", "--builtin", ".", code=3)
    assert "damaged" in cut["error"]
    assert empty == {"path": f"./empty.{kind}", "error": "the file is empty"}
    assert len(good["faces"]) == 1


def test_a_photo_past_the_limit_is_refused_from_its_header(facespan, tmp_path):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", 16000, 16000, 8, 2, 0, 0, 0)
    (tmp_path / "vast.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(99)))
    )
    assert "250 megapixels" in facespan.document("detect", "--builtin", "vast.png", code=3)["error"]


@pytest.mark.parametrize("name", ["drawing.jpg", "drawing.tga", "drawing.svg"])
def test_only_photo_formats_are_decoded(facespan, tmp_path, name):
    (tmp_path / name).write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    assert "error" in facespan.document("detect", "--builtin", name, code=3)


@pytest.mark.parametrize("kind", ["PDF", "PCX", "SGI"])
def test_other_formats_are_refused_under_a_photos_name(facespan, tmp_path, kind):
    for name in ("a.jpg", "a.bmp"):
        Image.new("RGB", (40, 40)).save(tmp_path / name, kind)
        assert "error" in facespan.document("detect", "--builtin", name, code=3)


def test_missing_or_empty_inputs_are_errors(facespan):
    assert "nowhere" in facespan.error("detect", "--builtin", "nowhere")
    assert "no photos" in facespan.error("detect", "--builtin", ".")


def test_crops_are_upright(with_networks, demo_faces, tmp_path):
    face = ImageOps.expand(Image.open(demo_faces / "s5/1.pgm"), 40)
    face.save(tmp_path / "level.png")
    face.rotate(18, Image.BICUBIC).save(tmp_path / "tilted.png")
    with_networks("detect", "level.png", "tilted.png", "--crop", "crops")
    tilted = pixels(tmp_path / "crops/tilted_1.png")
    turns = range(-18, 19, 6)
    turned = [np.asarray(Image.open(tmp_path / "crops/level_1.png").rotate(turn)) for turn in turns]
    errors = [np.abs(one - tilted[..., 0])[30:-30, 30:-30].mean() for one in turned]
    assert abs(turns[np.argmin(errors)]) <= 6


def test_blurred_copies_hide_faces_and_metadata(with_networks, demo_faces, tmp_path):
    group_photo(tmp_path / "a.png", (640, 400), [(demo_faces / "s1/1.pgm", 60, 60, 1.5)])
    photo = Image.open(tmp_path / "a.png")
    photo.paste(Image.open(demo_faces / "s2/1.pgm").transpose(Image.ROTATE_90), (420, 200))
    photo.paste("white", (20, 370, 40, 390))
    exif = Image.Exif()
    exif[0x013B] = "A Photographer"
    photo.save(tmp_path / "a.jpg", exif=exif, comment="A Photographer")

    with_networks("detect", "a.jpg", "--blur", "out")
    assert b"A Photographer" not in (tmp_path / "out/a.jpg").read_bytes()
    assert b"Exif" not in (tmp_path / "out/a.jpg").read_bytes()
    before, after = pixels(tmp_path / "a.jpg"), pixels(tmp_path / "out/a.jpg")
    for face in (np.s_[120:200, 95:165], np.s_[220:270, 460:510]):
        detail = [np.abs(np.diff(image[face], 2, axis=0)).mean() for image in (before, after)]
        assert detail[1] < detail[0] / 5
    assert np.abs(before - after)[360:, :50].max() < 20


def test_copies_below_the_input_are_not_read_by_the_next_run(facespan, demo_faces, tmp_path):
    shutil.copyfile(demo_faces / "s1/1.pgm", tmp_path / "a.pgm")
    call = ("detect", "--builtin", ".", "--blur", "hidden", "--crop", "made/crops")
    facespan(*call)
    shutil.copyfile(demo_faces / "s2/1.pgm", tmp_path / "hidden/own.pgm")

    assert [line["path"] for line in facespan.lines(*call)] == ["./a.pgm", "./hidden/own.pgm"]


def test_outputs_replace_no_input_and_no_other_output(facespan, demo_faces, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        Image.open(demo_faces / "s1/1.pgm").save(tmp_path / folder / "x.png")
    shutil.copyfile(tmp_path / "a/x.png", tmp_path / "b/x_1.png")
    original = (tmp_path / "a/x.png").read_bytes()

    assert "would replace" in facespan.error("detect", "--builtin", "a", "--blur", "a/")
    assert "would replace" in facespan.error("detect", "--builtin", "b", "--crop", "b")
    assert "own" in facespan.error("detect", "--builtin", "a", "--blur", "c", "--crop", "./c/")
    assert (tmp_path / "a/x.png").read_bytes() == original

    facespan("detect", "--builtin", "a/x.png", "b/x.png", "--annotate", "out")
    assert sorted(path.name for path in (tmp_path / "out").glob("*.png")) == ["x-2.png", "x.png"]
