"""What annotated and blurred copies keep of their originals, and what they hide."""

import numpy as np
import pytest
from pictures import group_photo, pixels
from PIL import Image
from videos import ffmpeg, probe, shot, write_video

RATE = 8000  # Samples a second, as the sound is compared.
CREDITS = {"copyright": "© Åse " + "long " * 99 + "text", "artist": "Åse"}


def sound_of(path):
    timed = ["-af", "aresample=async=1:first_pts=0", "-ar", RATE, "-ac", 1]
    return np.frombuffer(ffmpeg("-i", path, *timed, "-f", "f32le", "-"), np.float32)


@pytest.mark.parametrize(
    ("name", "coding", "start"),
    [
        ("a.avi", ["-c:a", "pcm_u8", "-ar", 8000], 0),
        ("a.avi", ["-c:a", "libmp3lame", "-ar", 11025], 0),
        ("a.mov", ["-c:a", "pcm_s16le", "-ac", 2], 0),
        ("a.mkv", ["-c:a", "ac3", "-ac", 6], 0.4),
        ("a.mp4", ["-c:a", "aac"], 0.4),
    ],
)
def test_sound_is_kept_in_step_and_in_a_codec_that_browsers_play(
    facespan, tmp_path, name, coding, start
):
    tone = ["-itsoffset", start, "-f", "lavfi", "-i", "sine=frequency=440:duration=0.6"]
    write_video(tmp_path / name, shot(1), *tone, *coding)
    facespan("detect", "--builtin", name, "--annotate", "out")

    (stream,) = (
        one for one in probe(tmp_path / "out/a.mp4")["streams"] if one["codec_type"] == "audio"
    )
    assert (stream["codec_name"], stream["profile"]) == ("aac", "LC")
    before, after = sound_of(tmp_path / name), sound_of(tmp_path / "out/a.mp4")
    spans = [np.flatnonzero(abs(sound) > 0.03)[[0, -1]] / RATE for sound in (before, after)]
    assert spans[1] == pytest.approx(spans[0], abs=0.05)
    assert spans[1][1] - spans[1][0] == pytest.approx(0.6, abs=0.05)
    assert np.argmax(abs(np.fft.rfft(after))) * RATE / len(after) == pytest.approx(440, abs=3)


@pytest.mark.parametrize("codec", ["aac", "mp2"])
def test_sound_goes_on_where_recordings_were_joined(facespan, tmp_path, codec):
    tone = ["-f", "lavfi", "-i", "sine=duration=1", "-c:a", codec]
    part = write_video(tmp_path / "part.ts", shot(1), *tone)
    (tmp_path / "a.mts").write_bytes(part.read_bytes() * 2)
    facespan.start("detect", "--builtin", "a.mts", "--annotate", "out").communicate()
    loud = np.flatnonzero(abs(sound_of(tmp_path / "out/a.mp4")) > 0.03)
    assert loud[-1] / RATE == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_only_a_copy_that_is_not_blurred_keeps_the_credits(facespan, tmp_path, name):
    tags = CREDITS | {"title": "At home", "location": "+48.85+002.29/"}
    write_video(
        tmp_path / name,
        shot(0.1),
        *(word for tag in tags.items() for word in ("-metadata", "=".join(tag))),
    )
    for _ in range(2):  # The credits must not hide the mark by which a copy may be replaced.
        facespan("detect", "--builtin", name, "--annotate", "boxed", "--blur", "hidden")

    kept = probe(tmp_path / "boxed/a.mp4")["format"]["tags"]
    assert {tag: kept[tag] for tag in tags if tag in kept} == CREDITS
    assert not tags.keys() & probe(tmp_path / "hidden/a.mp4")["format"]["tags"].keys()
    assert "Åse".encode() not in (tmp_path / "hidden/a.mp4").read_bytes()


@pytest.mark.parametrize(
    ("matrix", "levels", "primaries", "copys_primaries", "copys_colour"),
    [
        ("smpte170m", "pc", "unknown", "bt709", pytest.approx((180, 80, 60), abs=4)),
        ("bt470bg", "tv", "bt470bg", "bt470bg", pytest.approx((180, 80, 60), abs=4)),
        # By the matrix from Display P3, which FFmpeg's mapping of gamuts follows only roughly.
        ("bt709", "tv", "smpte432", "bt709", pytest.approx((194, 71, 51), abs=10)),
    ],
)
def test_a_video_copy_keeps_its_colours(
    facespan, tmp_path, matrix, levels, primaries, copys_primaries, copys_colour
):
    colour = (180, 80, 60)
    steps = f"scale=out_color_matrix={matrix}:out_range={levels},format=yuv420p"
    coding = ["-vf", f"{steps},setparams=color_primaries={primaries}:color_trc=bt709"]
    write_video(tmp_path / "a.mp4", [Image.new("RGB", (64, 64), colour)] * 2, *coding)
    facespan("detect", "--builtin", "a.mp4", "--annotate", "out")

    shown = ffmpeg("-i", tmp_path / "out/a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    assert np.frombuffer(shown, np.uint8).reshape(-1, 3).mean(axis=0) == copys_colour
    (stream,) = probe(tmp_path / "out/a.mp4")["streams"]
    assert stream["color_primaries"] == copys_primaries


@pytest.mark.parametrize(("turn", "lamp"), [(0, False), (90, False), (0, True)])
def test_brightening_a_blurred_copy_shows_no_face(with_networks, demo_faces, tmp_path, turn, lamp):
    gain = 30
    group_photo(tmp_path / "lit.png", (320, 240), [(demo_faces / "s2/1.pgm", 110, 90, 1)])
    dark = pixels(tmp_path / "lit.png") / gain
    if lamp:
        dark[:40] = 240
    Image.fromarray(dark.round().astype(np.uint8)).rotate(turn, expand=True).save(
        tmp_path / "a.png"
    )
    assert not with_networks.document("detect", "a.png", "--blur", "out")["faces"]

    for source, target in [("a.png", "before.png"), ("out/a.png", "after.png")]:
        Image.open(tmp_path / source).point(lambda level: min(level * gain, 255)).save(
            tmp_path / target
        )
    before, after = with_networks.lines("detect", "before.png", "after.png")
    assert (len(before["faces"]), len(after["faces"])) == (1, 0)
