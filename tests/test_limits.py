"""Each limit of the manual, just past its edge: refused by name, and before the memory is spent."""

import gzip
import os
import struct
import zipfile

import numpy as np
import pytest
from pictures import copy_people
from PIL import Image
from videos import ffmpeg

MEGABYTE = 1 << 20


@pytest.fixture
def refusal(facespan):
    """What a refused call says. A sanitizer's own memory is in the idle run too."""

    def run(*arguments, code=2):
        actual, messages, peak = facespan.measured(*arguments, "--threads", 1)
        assert actual == code, messages
        if peak > 800 * MEGABYTE:
            assert peak < facespan.measured("stages")[2] + 800 * MEGABYTE
        return messages

    return run


@pytest.fixture
def faces(demo_faces, tmp_path):
    return copy_people(demo_faces, tmp_path / "faces", {"a": 1, "b": 2}, range(1, 6))


def write_table(path, rows):
    path.write_text("x,label\n" + "".join(f"{row},{'ab'[row % 2]}\n" for row in range(rows)))


def sparse_file(path, start, size):
    path.write_bytes(start)
    os.truncate(path, size)


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("pca(components=range(1, 3)) | knn(k=range(1, 667))", "2000"),
        ("knn(k=range(1, 2001))", "2000"),
        ("ridge(lambda=log(1, 10, 2001))", "2000"),
        ("resize(1000) | (pixels + lbp) | knn", "1000000"),
        ("resize(100, 100) | mlp(hidden=5000)", "50000000"),
        ("nystroem(components=16385) | ridge", "16384"),
        ("svm(kernel=poly, degree=11)", "1 to 10"),
        ("cnn(channels=(1025, 8))", "1024"),
        ("cnn(channels=(1, 1, 1, 1, 1, 1, 1, 1, 1))", "up to 8"),
        ("resize(512) | cnn(channels=(1024, 8))", "batch"),
        ("(" * 9 + "hog" + ")" * 9 + " | knn", "nested too deeply"),
        ("knn".ljust(10_001), "10000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_pipeline_past_a_limit(refusal, faces, pipeline, message):
    assert message in refusal("train", "faces", "-p", pipeline, "-o", "a.model")


@pytest.mark.parametrize(
    ("pipeline", "rows"), [("svm", 32_768), ("kernel_pca(components=2) | knn", 16_384)]
)
def test_one_row_too_many_for_a_kernel(refusal, tmp_path, pipeline, rows):
    write_table(tmp_path / "t.csv", rows + 1)
    assert str(rows) in refusal("train", "t.csv", "-p", pipeline, "-o", "a.model")


def test_vectors_that_would_take_over_8_gb(refusal, tmp_path):
    rows = "".join(f"{row % 2},{row % 256} {row // 256} 0 9\n" for row in range(2148))
    (tmp_path / "t.csv").write_text("label,pixels\n" + rows)
    assert "8 GB" in refusal("train", "t.csv", "-p", "resize(1000) | knn", "-o", "a.model")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "holdout:0.2", "--repeats", 5001], "5000"),
        (["--split", "kfold:5", "--repeats", 1001], "5000"),
        (["--split", "kfold:5", "--repeats", 2**31 - 1], "5000"),
        (["--split", "loo"], "5000"),
        (["--tune", "holdout:0.2x5001"], "5000"),
        (["--permutations", 100_001], "100000"),
    ],
)
def test_too_many_splits(refusal, tmp_path, options, message):
    write_table(tmp_path / "t.csv", 5001)
    assert message in refusal("evaluate", "t.csv", "-p", "knn(k=[1, 3])", *options)


def test_a_header_may_have_49_lines_above_it(facespan, refusal, tmp_path):
    (tmp_path / "49.csv").write_text("title\n" * 49 + "x,label\n1,a\n")
    (tmp_path / "50.csv").write_text("title\n" * 50 + "x,label\n1,a\n")
    assert facespan.document("inspect", "49.csv")["data"]["samples"] == 1
    assert "no header" in refusal("inspect", "50.csv")


def test_a_row_of_over_16_mb(refusal, tmp_path):
    (tmp_path / "t.csv").write_text("label,pixels\n" + "a,".ljust(16 * MEGABYTE + 1, "1") + "\n")
    assert "line 2: it is longer than the limit of 16 MB" in refusal("inspect", "t.csv")


def test_a_row_that_unpacks_to_gigabytes(refusal, tmp_path):
    piece = gzip.compress(b"1 " * MEGABYTE)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"label,pixels\na,") + piece * 1024)
    assert "16 MB" in refusal("inspect", "t.csv.gz")


def write_npz_that_claims(path, size):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", bytes(100))
        archive.getinfo("x.npy").file_size = size


def write_mat_that_claims(path, rows, columns):
    """MATLAB 5's form of a matrix of bytes, with eight of them."""
    matrix = struct.pack("<4I", 6, 8, 9, 0) + struct.pack("<4I", 5, 8, rows, columns)
    matrix += struct.pack("<2H4s", 1, 1, b"x") + struct.pack("<2I", 2, 8) + bytes(8)
    header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\x00\x01IM"
    path.write_bytes(header + struct.pack("<2I", 14, len(matrix)) + matrix)


def test_an_array_of_over_4_gb(refusal, tmp_path):
    write_npz_that_claims(tmp_path / "a.npz", 2**32 + 1)
    write_mat_that_claims(tmp_path / "a.mat", 65_536, 65_537)
    assert "4 GB" in refusal("inspect", "a.npz")
    assert "4 GB" in refusal("inspect", "a.mat")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.pgm", b"P5 15812 15811 255\n"),
        ("a.tga", struct.pack("<3B5x4H2B", 0, 0, 3, 0, 0, 15812, 15811, 8, 0)),
    ],
    ids=["pgm", "tga"],
)
def test_a_photo_of_over_250_megapixels(refusal, tmp_path, name, start):
    sparse_file(tmp_path / name, start, 250_010_000)
    assert "250 megapixels" in refusal("detect", "--builtin", name, code=3)


def test_frames_of_over_70_megapixels(refusal, tmp_path):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=s=8368x8368",
        "-frames:v",
        1,
        "-c:v",
        "mjpeg",
        tmp_path / "vast.avi",
    )
    assert "70 megapixels" in refusal("detect", "--builtin", "vast.avi", code=3)


def test_a_clip_of_over_60_seconds(refusal, tmp_path):
    for name in "ab":
        (tmp_path / "clips" / name).mkdir(parents=True)
    for name, seconds in [("a/edge.mp4", 60), ("b/long.mp4", 61)]:
        source = f"color=s=16x16:r=1:d={seconds}"
        ffmpeg("-f", "lavfi", "-i", source, "-c:v", "mpeg4", tmp_path / "clips" / name)

    messages = refusal("inspect", "clips", code=3)
    assert "long.mp4: it is longer than the 60 seconds" in messages
    assert "edge.mp4" not in messages


def test_a_trial_of_over_100_mb(refusal, tmp_path):
    sparse_file(tmp_path / "a.json", b'{"tracking": [', 100_000_001)
    assert "100 MB" in refusal("throws", "a.json", code=3)


def test_a_models_header_of_over_100_mb(refusal, faces, tmp_path):
    sparse_file(tmp_path / "a.model", struct.pack("<Q", 100_000_001) + b"{", 100_000_009)
    assert "not a" in refusal("predict", "a.model", "faces")


def test_a_window_too_small_for_its_photo(facespan, refusal, faces, tmp_path):
    facespan("train", "faces", "-p", "resize(25) | pca(3)", "-o", "space.model")
    Image.fromarray(np.zeros((283, 283), np.uint8)).save(tmp_path / "a.png")
    assert "raise --min-size" in refusal(
        "detect", "a.png", "--detector", "space.model", "--min-size", 1
    )


def test_names_and_sidecars(facespan, refusal, faces, demo_faces):
    facespan("train", demo_faces, "-p", "resize(8) | pca(8)", "-o", "a.model")
    facespan("enroll", "--encoder", "a.model", "--name", "é" * 125, "faces/a/1.pgm")
    assert "250 bytes" in refusal("enroll", "--name", "é" * 125 + "a", "faces/a/2.pgm")
    assert "250 bytes" in refusal("people", "rename", "é" * 125, "a" * 251)

    sparse_file(faces / "a/1.xmp", b"<x:xmpmeta>", 64_000_001)
    assert "64 MB" in refusal("people", "import", "faces/a/1.pgm", code=3)
    assert "64 MB" in refusal("people", "export", "--xmp", code=3)


def test_a_networks_input_of_over_4096_pixels(facespan, refusal, tmp_path):
    (tmp_path / "mine.toml").write_text(
        f'job = "describe-images"\nfile = "mine.onnx"\nsha256 = "{"0" * 64}"\n'
        '[input]\ncolour = "rgb"\nsize = [4097, 8]\n'
    )
    facespan.environment["FACESPAN_MODELS"] = str(tmp_path)
    assert "4096" in refusal("models")


def test_a_bmp_of_over_250_megapixels(refusal, tmp_path):
    start = struct.pack("<2s3I3I2H24x", b"BM", 0, 0, 54, 40, 15812, 15811, 1, 24)
    sparse_file(tmp_path / "a.bmp", start, 3 * 15812 * 15811 + 54)
    assert "250 megapixels" in refusal("detect", "--builtin", "a.bmp", code=3)


def test_an_array_that_only_claims_its_size_takes_no_memory(refusal, tmp_path):
    write_npz_that_claims(tmp_path / "a.npz", 1_500_000_000)
    assert "damaged" in refusal("inspect", "a.npz")
