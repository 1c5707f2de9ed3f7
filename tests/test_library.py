"""What twenty years of phones, cameras and a NAS leave in a folder."""

import io
import os
import shutil
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from camera_files import (
    exif,
    in_wide_gamut,
    write_raw,
    write_rw2,
    write_thumbnail_first,
    write_tiff,
)
from pictures import copy_people, holds, pixels
from PIL import Image, ImageCms, ImageOps
from serving import Served
from videos import RATE, SIZE, ffmpeg, read_video, shot, write_video

MIDDLE = (120, 100)
NOON = "2019:07:14 12:30:05"
NOTHING = {"extensions": {}, "companions": 0, "own_copies": 0, "folders": 0}
CONTAINERS = {
    "00001.MTS": ("libopenh264", "mpegts"),
    "a.m2ts": ("libopenh264", "mpegts"),
    "a.ts": ("mpeg2video", "mpegts"),
    "a.3gp": ("mpeg4", "3gp"),
    "a.wmv": ("wmv2", "asf"),
    "a.mpg": ("mpeg2video", "mpeg"),
    "a.vob": ("mpeg2video", "vob"),
    "a.flv": ("flv", "flv"),
    "mpeg.avi": ("mpeg2video", "mpeg"),
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture(scope="module")
def portrait(demo_faces):
    def of(person=1, number=1):
        face = Image.open(demo_faces / f"s{person}/{number}.pgm")
        photo = Image.new("RGB", (256, 192), (60, 120, 170))
        photo.paste(ImageOps.colorize(face, "black", (255, 210, 180)), (74, 40))
        return photo

    return of


@pytest.fixture(scope="module")
def new_photos(portrait, tmp_path_factory):
    folder, photo = tmp_path_factory.mktemp("photos"), portrait()
    photo.save(folder / "a.jp2")
    ffmpeg("-i", folder / "a.jp2", folder / "a.jxl")
    photo.save(folder / "a.mpo", save_all=True, append_images=[photo], quality=95)
    write_raw(folder / "a.dng", photo)
    write_raw(folder / "a.NEF", photo)
    write_thumbnail_first(folder / "below.tif", photo)
    write_thumbnail_first(folder / "next.tif", photo, below=False)
    write_tiff(folder / "float.tif", np.asarray(photo, "<f4") / 255)
    write_tiff(folder / "float-255.tif", np.asarray(photo, "<f4"))
    return folder


@pytest.fixture(scope="module")
def new_videos(demo_faces, tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    frames = shot(0.2) + shot(0.4, (demo_faces / "s2/1.pgm", 100, 110))
    for name, (codec, container) in CONTAINERS.items():
        write_video(folder / name, frames, "-f", container, "-r", 25, codec=codec)
    return folder


def by_name(lines):
    return {Path(line["path"]).name: line for line in lines}


def stored(facespan):
    """The gallery's photos and videos, as HTTP gives them."""
    with Served(facespan) as served:
        return by_name(served.get("media")["media"])


def test_each_kind_of_photo_gives_the_picture(facespan, new_photos, portrait, folder):
    for path in new_photos.iterdir():  # So that each copy's name tells its format.
        shutil.copyfile(path, folder / (path.name + path.suffix))
    lines = facespan.lines("detect", "--builtin", "in", "--annotate", "out")
    assert len(lines) == len(list(new_photos.iterdir()))
    for line in lines:
        (face,) = line["faces"]
        assert holds(face["box"], MIDDLE), line["path"]
    for copy in (folder.parent / "out").glob("[!.]*"):
        read, photo = pixels(copy), np.asarray(portrait())
        gain = np.median(read / photo.clip(1)) if copy.stem in ("a.dng", "a.NEF") else 1
        assert np.median(np.abs(read / gain - photo)) <= 3, copy.name  # Developing brightens.


def test_grey_floats_run_from_0_to_1(facespan, portrait, tmp_path):
    write_tiff(tmp_path / "a.tif", np.asarray(portrait().convert("L"), "<f4") / 255)
    assert len(facespan.document("detect", "--builtin", "a.tif")["faces"]) == 1


def test_a_raw_file_is_read_by_its_preview_only_if_that_is_full_size(facespan, portrait, folder):
    sensor, red = portrait().rotate(90, expand=True), Image.new("RGB", (192, 256), "red")
    write_raw(folder / "full.dng", sensor, red, orientation=6)
    write_raw(folder / "half.dng", sensor, red.reduce(2), orientation=6)
    lines = by_name(facespan.lines("detect", "--builtin", "in", "--annotate", "out"))
    assert holds(lines["half.dng"]["faces"][0]["box"], MIDDLE)
    full, half = (pixels(folder.parent / f"out/{name}.jpg") for name in ("full", "half"))
    assert full.shape == half.shape == (192, 256, 3)
    assert np.abs(full - (255, 0, 0)).max() < 5
    assert half[5, 5, 2] > half[5, 5, 0]


def test_a_jpeg_needs_every_pixel_but_no_end_marker(facespan, portrait, folder):
    portrait().save(folder / "whole.jpg")
    whole = (folder / "whole.jpg").read_bytes()
    (folder / "unfinished.jpg").write_bytes(whole[:-2])
    (folder / "cut.jpg").write_bytes(whole[:-200])
    lines = by_name(facespan.lines("detect", "--builtin", "in", code=3))
    assert lines["unfinished.jpg"]["faces"] == lines["whole.jpg"]["faces"]
    assert "damaged" in lines["cut.jpg"]["error"]


@pytest.mark.parametrize("layout", ["one strip", "strips", "overstated", "big"])
def test_a_tiff_needs_every_pixel_but_may_have_a_harmless_flaw(facespan, portrait, folder, layout):
    unknown = {65000: "libtiff warns of this tag"}
    rows = {278: 8} if layout == "strips" else {}
    portrait().save(folder / "a.tif", tiffinfo=unknown | rows, big_tiff=layout == "big")
    whole = (folder / "a.tif").read_bytes()
    if layout == "overstated":
        length = struct.pack("<HHII", 279, 4, 1, len(portrait().tobytes()))
        assert length in whole
        whole = whole.replace(length, length[:-1] + b"\1")
    (folder / "a.tif").write_bytes(whole)
    (folder / "cut.tif").write_bytes(whole[:-200])
    lines = by_name(facespan.lines("detect", "--builtin", "in", code=3))
    assert holds(lines["a.tif"]["faces"][0]["box"], MIDDLE)
    assert "damaged" in lines["cut.tif"]["error"]


def test_each_container_gives_one_appearance(facespan, new_videos):
    lines = by_name(facespan.lines("detect", "--builtin", new_videos))
    assert lines.keys() == CONTAINERS.keys()
    for name, line in lines.items():
        (appearance,) = line["appearances"]
        assert appearance["start"] == pytest.approx(0.2, abs=0.1), name


def test_a_video_is_known_by_its_content(facespan, new_videos, folder):
    shutil.copyfile(new_videos / "a.mpg", folder / "AVSEQ01.DAT")
    shutil.copyfile(new_videos / "a.3gp", folder.parent / "download")
    (folder / "code.ts").write_text("export const answer = 42;\n")
    (folder / "list.m3u8").write_text(f"#EXTM3U\n#EXTINF:1,\n{new_videos}/a.ts\n")
    lines = facespan.lines("detect", "--builtin", "in", "download")
    assert [len(line["appearances"]) for line in lines] == [1, 1]
    assert lines[-1]["passed_over"]["extensions"] == {".ts": 1, ".m3u8": 1}
    assert "error" in facespan.document("detect", "--builtin", "in/list.m3u8", code=3)


def test_a_damaged_file_of_each_new_format_is_named(facespan, new_photos, new_videos, folder):
    for path in new_photos.iterdir():
        (folder / path.name).write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    for path in new_videos.iterdir():  # What follows the header is lost.
        (folder / path.name).write_bytes(path.read_bytes()[:24].ljust(path.stat().st_size, b"\0"))
    vast = Image.new("RGB", (32, 32))
    data = write_raw(folder / "vast.dng", vast).read_bytes()
    side = b"\4\0\1\0\0\0"
    (folder / "vast.dng").write_bytes(data.replace(side + b"\x20\0", side + b"\x30\x75"))

    names = [f"in/{path.name}" for path in folder.iterdir()]
    code, messages, peak = facespan.measured("detect", "--builtin", *names)
    assert code == 3
    assert [name for name in names if f"skipped {name}: " not in messages] == []
    assert "30000 x 30000 pixels is past the limit" in messages
    assert peak < facespan.measured("stages")[2] + (300 << 20)


def test_a_stream_that_states_no_length_is_known_to_be_cut(facespan, new_videos, tmp_path):
    (tmp_path / "a.mts").write_bytes((new_videos / "00001.MTS").read_bytes() + b"G")
    assert "cut short" in facespan.document("detect", "--builtin", "a.mts", code=3)["incomplete"]


def test_uploads_are_read_as_files_are(facespan, new_photos, portrait, folder):
    portrait().save(folder / "a.gif", save_all=True, append_images=[portrait(2)])
    with Served(facespan, "--builtin") as served:
        for path in new_photos.iterdir():
            assert holds(served.upload("detect", photo=path)["faces"][0]["box"], MIDDLE), path.name
        assert "2 pages" in served.upload("detect", photo=folder / "a.gif")["incomplete"]


def test_joined_recordings_keep_one_clock(facespan, new_videos, tmp_path):
    (tmp_path / "two.mpg").write_bytes((new_videos / "a.mpg").read_bytes() * 2)
    starts = [
        one["start"] for one in facespan.document("detect", "--builtin", "two.mpg")["appearances"]
    ]
    assert starts == pytest.approx([0.2, 0.8], abs=0.1)


def test_the_app_finds_a_frame_in_a_stream_with_no_index(facespan, folder):
    frames = [Image.new("RGB", (64, 48), (2 * i,) * 3) for i in range(6 * RATE)]
    write_video(folder / "a.mts", frames, "-g", 50, "-sc_threshold", 10**9, codec="mpeg2video")
    facespan("scan", "in", "--builtin")
    with Served(facespan) as served:
        for number in (30, 49, 70, 119):
            frame = served.get("media/1/picture", time=(number + 0.5) / RATE)
            assert pixels(io.BytesIO(frame)).mean() == pytest.approx(2 * number, abs=3)


@pytest.mark.parametrize(
    ("transfer", "signals"),
    # Black, 18 % grey and paper white, as ITU-R BT.2408 has them, and then two highlights.
    [("arib-std-b67", [0, 0.38, 0.75, 0.85, 1]), ("smpte2084", [0, 0.38, 0.58, 0.65, 0.75])],
)
def test_hdr_is_tone_mapped(facespan, tmp_path, transfer, signals):
    luma = np.tile(np.repeat(64 + 876 * np.array(signals), SIZE[0] // 5), SIZE[1])
    frame = np.concatenate([luma, np.full(luma.size // 2, 512)]).astype("<u2").tobytes()
    source = ["-f", "rawvideo", "-pix_fmt", "yuv420p10le", "-s", "{}x{}".format(*SIZE), "-i", "-"]
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020:colorspace=bt2020nc:range=tv"
    ffmpeg(*source, "-vf", tags, "-c:v", "ffv1", tmp_path / "a.mkv", stdin=frame)
    facespan("detect", "--builtin", "a.mkv", "--annotate", "out")
    black, grey, white, bright, brightest = read_video(tmp_path / "out/a.mp4")[0, 120, 32::64]
    assert black < 5
    assert grey == pytest.approx(255 * (26 / 203) ** (1 / 2.4), abs=5)
    assert 220 < white < bright - 4 < brightest - 6


def test_interlaced_video_has_no_combs(facespan, tmp_path):
    woven = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    woven[::2, 40:120] = woven[1::2, 200:280] = 255  # A bar, in the first field and in the second.
    fields = ["-vf", "setfield=tff", "-flags", "+ildct+ilme", "-q:v", 1]
    write_video(tmp_path / "a.mts", [Image.fromarray(woven)] * 3, *fields, codec="mpeg2video")
    facespan("detect", "--builtin", "a.mts", "--annotate", "out")
    frame = read_video(tmp_path / "out/a.mp4")[0]
    assert frame[:, 50:110].min() > 220
    assert frame[:, 210:270].max() < 35


def test_further_pages_and_frames_are_named(facespan, portrait, folder):
    names = ["a.gif", "a.png", "a.tif", "a.webp"]
    for name in names:
        portrait().save(folder / name, save_all=True, append_images=[portrait(2), portrait(3)])
    lines = facespan.lines("detect", "--builtin", "in", code=3)
    assert [len(line["faces"]) for line in lines] == [1] * 4
    assert all("3 pages or frames" in line["incomplete"] for line in lines)
    assert [*by_name(facespan.document("scan", "in", "--builtin", code=3)["incomplete"])] == names
    call = ("enroll", "--name", "Ada", "in", "--builtin", "--gallery", "other.db")
    assert "3 pages" in facespan(*call, code=3).stderr


def test_a_batch_counts_what_it_passes_over(facespan, portrait, folder):
    bins = [
        "#recycle",
        "@Recycle",
        "$Recycle.Bin",
        "x Previews.lrdata",
        "a.photoslibrary/resources",
    ]
    for place in [*bins, "a.photoslibrary/originals", "resources"]:
        (folder / place).mkdir(parents=True)
        portrait().save(folder / place / "a.jpg")
    facespan("detect", "--builtin", "in/resources", "--annotate", "in/boxed")
    for name in ("a.TXT", "b.txt", "c.psd", "README", "Thumbs.db"):
        (folder / name).touch()
    counts = NOTHING | {"extensions": {"": 1, ".psd": 1, ".txt": 2}, "own_copies": 1, "folders": 5}

    first, last = facespan.lines("detect", "--builtin", "in")
    assert first["path"] == "in/a.photoslibrary/originals/a.jpg"
    assert "passed_over" not in first
    assert (last["path"], last["passed_over"]) == ("in/resources/a.jpg", counts)
    assert "1 .psd, 2 .txt" in facespan("detect", "--builtin", "in").stderr
    report = facespan.document("scan", "in", "--builtin")
    assert (report["files"], report["passed_over"]) == (2, counts)
    assert facespan.document("scan", "in/boxed")["read"] == 1


def test_a_folder_of_people_on_a_nas(facespan, demo_faces, folder):
    copy_people(demo_faces, folder, {"Ada": 1, "Bob": 2}, [1, 2])
    copy_people(demo_faces, folder / "#recycle", {"Ada": 1}, [3])
    facespan("detect", "--builtin", "in/Ada/1.pgm", "--annotate", "in/Ada/boxed")
    facespan("detect", "--builtin", demo_faces / "s2/3.pgm", "--crop", "in/Bob")
    counts = NOTHING | {"own_copies": 1, "folders": 1}
    assert facespan.document("enroll", "in", "--builtin")["passed_over"] == counts
    assert [one["name"] for one in facespan.document("people")["people"]] == ["Ada", "Bob"]
    trained = facespan.document(
        "train", "in", "-p", "resize(8) | knn", "--closed-set", "-o", "m.model"
    )
    assert (trained["data"]["samples"], trained["passed_over"]) == (5, counts)
    *_, last = facespan.lines("predict", "m.model", "in")
    assert last["passed_over"] == counts | {"own_copies": 2}

    (folder / "Cy").mkdir()
    (folder / "Cy/party.mp4").touch()
    report = facespan.document("enroll", "in", code=3)
    assert report["skipped"] == [{"path": "in/Cy", "error": "it holds no photo, so Cy is left out"}]
    assert report["passed_over"]["extensions"] == {".mp4": 1}


def test_copies_keep_their_colours(facespan, portrait, folder):
    wide, profile = in_wide_gamut(portrait())
    assert np.abs(np.asarray(wide, float) - portrait()).mean() > 10
    for name in ("a.png", "b.tif", "c.jpg"):
        wide.save(folder / name, icc_profile=profile, **{"quality": 95} if "jpg" in name else {})
    facespan("detect", "--builtin", "in", "--blur", "out")
    for name in ("a.png", "b.png", "c.jpg"):
        assert np.abs(pixels(folder.parent / "out" / name)[2, 2] - (60, 120, 170)).max() <= 3


def test_an_srgb_profile_changes_no_pixel(facespan, portrait, folder):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    portrait().save(folder / "a.png", icc_profile=profile)
    portrait().save(folder / "b.png")
    assert facespan.document("scan", "in", "--builtin")["faces"] == 1


def test_copies_keep_their_credits_unless_blurred(facespan, portrait, folder):
    credits = {315: "Дина (studio)", 33432: "© 2019 " + "Дина, " * 200 + "and others"}
    tags = exif(NOON)
    tags.update({tag: text.encode() for tag, text in credits.items()})
    for name in ("a.jpg", "b.png", "c.webp"):
        portrait().save(folder / name, exif=tags)
    write_raw(folder / "d.dng", portrait(), tags=credits)
    lists = [
        f"<r:Seq><r:li>{text}</r:li></r:Seq>".replace("r:", "rdf:") for text in credits.values()
    ]
    xmp = "<x><dc:creator>{}</dc:creator><dc:rights>{}</dc:rights></x>".format(*lists)
    portrait().save(folder / "e.jpg", xmp=xmp.encode())

    for _ in range(2):  # The second run must know the copies as its own.
        facespan("detect", "--builtin", "in", "--annotate", "boxed", "--blur", "hidden")
    for name in ("a.jpg", "b.png", "c.jpg", "d.jpg", "e.jpg"):
        kept = Image.open(folder.parent / "boxed" / name).getexif()
        assert {tag: text.encode("latin-1").decode() for tag, text in kept.items()} == credits
        assert "Дина".encode() not in (folder.parent / "hidden" / name).read_bytes()


def write_clip(path, face, *tags):
    options = [part for tag in tags for part in ("-metadata", tag)]
    write_video(path, shot(0.2, (face, 100, 100)), "-movflags", "use_metadata_tags", *options)


def test_when_each_was_taken_is_stored(facespan, portrait, demo_faces, folder):
    portrait(1).save(folder / "a.jpg", exif=exif(NOON, "+02:00"))
    portrait(2).save(folder / "b.tif", exif=exif(NOON).tobytes())
    portrait(3).save(folder / "unset.jpg", exif=exif("0000:00:00 00:00:00"))
    portrait(4).save(folder / "xmp.jpg", xmp=b'<x photoshop:DateCreated="1987-03-02T09:15"/>')
    write_raw(folder / "c.dng", portrait(5), time="2008:01:02 03:04:05")
    utc, face = "creation_time=2020-05-06T07:08:09Z", demo_faces / "s1/1.pgm"
    write_video(folder / "d.mp4", shot(0.1), "-metadata", utc)
    write_clip(
        folder / "e.mov", face, utc, "com.apple.quicktime.creationdate=2020-05-06T00:08:09-0700"
    )
    expected = {
        "a.jpg": "2019-07-14T12:30:05+02:00",
        "b.tif": "2019-07-14T12:30:05",
        "unset.jpg": None,
        "xmp.jpg": "1987-03-02T09:15:00",
        "c.dng": "2008-01-02T03:04:05",
        "d.mp4": "2020-05-06T07:08:09Z",
        "e.mov": "2020-05-06T00:08:09-07:00",
    }
    facespan("scan", "in", "--builtin")
    assert {name: one["taken"] for name, one in stored(facespan).items()} == expected

    with closing(sqlite3.connect(folder.parent / "facespan.db", isolation_level=None)) as database:
        database.execute(
            "UPDATE media SET taken = NULL, shot = NULL, version = 0"
        )  # As a migration leaves them.
    assert facespan.document("scan", "in")["read"] == 0
    assert {name: one["taken"] for name, one in stored(facespan).items()} == expected


def test_the_files_of_one_shot_count_once(facespan, portrait, demo_faces, folder):
    face, live = demo_faces / "s2/1.pgm", "com.apple.quicktime.content.identifier="
    portrait(1).save(folder / "a.jpg", exif=exif(NOON))
    write_raw(folder / "a.dng", portrait(1), time=NOON)
    write_raw(folder / "0-same-second.dng", portrait(1, 2), time=NOON)
    portrait(2).save(folder / "live.jpg", exif=exif(NOON, live="A-1234"))
    write_clip(folder / "renamed.mov", face, live + "A-1234")
    write_clip(folder / "live.mov", face, live + "B-5678")
    portrait(3).save(folder / "name-only.jpg", exif=exif("2001:01:01 01:01:01"))
    write_raw(folder / "name-only.dng", portrait(4), time="2011:01:01 01:01:01")

    for read in (6, 0):
        report = facespan.document("scan", "in", "--builtin")
        assert (report["files"], report["read"], report["passed_over"]["companions"]) == (
            6,
            read,
            2,
        )
    pairs = {name: one["companions"] for name, one in stored(facespan).items() if one["companions"]}
    assert pairs == {"a.jpg": [str(folder / "a.dng")], "live.jpg": [str(folder / "renamed.mov")]}

    facespan("detect", "--builtin", "in", "--blur", "out")
    assert len(list((folder.parent / "out").glob("[!.]*"))) == 8


def test_a_panasonic_raw_file_pairs_with_its_jpeg(facespan, portrait, folder):
    portrait().save(folder / "a.jpg", exif=exif(NOON))
    write_rw2(folder / "a.RW2", portrait().size, NOON)
    assert facespan.document("scan", "in", "--builtin")["read"] == 1
    assert stored(facespan)["a.jpg"]["companions"] == [str(folder / "a.RW2")]


def test_a_raw_file_stands_in_while_its_jpeg_cannot(facespan, portrait, folder):
    def scan(code=0):
        report = facespan.document("scan", "in", "--builtin", code=code)
        return report["read"], report["passed_over"]["companions"]

    write_raw(folder / "a.dng", portrait(), portrait(), time=NOON)
    portrait().save(folder / "a.jpg", exif=exif(NOON))
    os.truncate(folder / "a.jpg", 2000)
    assert scan(code=3) == (1, 0)
    portrait().save(folder / "a.jpg", exif=exif(NOON))
    assert scan() == (1, 1)
    assert facespan.document("enroll", "--name", "Ada", "in")["passed_over"]["companions"] == 1
    assert [*by_name(facespan.lines("find", "Ada"))] == ["a.jpg"]

    (folder / "a.jpg").unlink()
    assert scan() == (1, 0)
    assert by_name(facespan.lines("find", "Ada"))["a.dng"]["faces"][0]["name"] == "Ada"


def test_forgetting_leaves_no_name_in_a_companions_path(facespan, portrait, folder):
    portrait().save(folder / "a.jpg", exif=exif(NOON))
    write_raw(folder / "Lovelace.dng", portrait(), time=NOON)
    facespan("scan", "in", "--builtin")
    facespan("enroll", "--name", "Lovelace", "in/a.jpg")
    facespan("forget", "Lovelace", "--yes")
    assert b"Lovelace" not in (folder.parent / "facespan.db").read_bytes()


def test_a_photo_that_now_decodes_otherwise_keeps_its_labels(facespan, portrait, folder):
    wide, profile = in_wide_gamut(portrait())
    wide.save(folder / "a.png")
    portrait(2).resize((24, 24)).save(folder / "b.tif")
    facespan("scan", "in", "--builtin")
    facespan("enroll", "--name", "Ada", "in/a.png")
    (before,) = facespan.document("find", "Ada")["faces"]

    # The gallery as a version would have left it that knew no profiles, and took the thumbnail.
    wide.save(folder / "a.png", icc_profile=profile)
    write_thumbnail_first(folder / "b.tif", portrait(2))
    with closing(sqlite3.connect(folder.parent / "facespan.db", isolation_level=None)) as database:
        database.execute("UPDATE media SET hash = NULL, shot = NULL, version = 0")
        for path in folder.iterdir():
            stamp = [path.stat().st_size, path.stat().st_mtime_ns, str(path)]
            database.execute("UPDATE files SET bytes = ?, modified = ? WHERE path = ?", stamp)

    report = facespan.document("scan", "in")
    assert (report["unchanged"], report["read"], report["faces"]) == (1, 1, 1)
    wide.save(folder / "a.png", icc_profile=profile, exif=exif(NOON))
    assert facespan.document("scan", "in")["lost_labels"] == []
    (after,) = by_name(facespan.lines("find", "Ada"))["a.png"]["faces"]
    assert (after["id"], after["name"]) == (before["id"], "Ada")
