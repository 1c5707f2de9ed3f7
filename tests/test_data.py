"""Each form of labelled set, as `inspect` reads it."""

import gzip
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image


def counts(document):
    return {item["name"]: item["samples"] for item in document["classes"]}


def fer_rows(count, side=4):
    pixels = np.random.default_rng(0).integers(0, 256, (count, side * side))
    usages = ["Training", "Training", "PublicTest", "PrivateTest"]
    return [f"{i % 7},{' '.join(map(str, row))},{usages[i % 4]}" for i, row in enumerate(pixels)]


def write_fer(path, rows):
    path.write_text("\n".join(["emotion,pixels,Usage", *rows, ""]))


def test_inspect_finds_the_flaws_of_a_folder(facespan, demo_faces, tmp_path):
    for person in ("s1", "s2"):
        shutil.copytree(demo_faces / person, tmp_path / "set" / person)
    Image.open(demo_faces / "s1/1.pgm").save(tmp_path / "set/s2/mislabelled.png")
    Image.new("RGB", (30, 20), "red").save(tmp_path / "set/s2/blank.png")
    (tmp_path / "set/s1/broken.jpg").write_text("not a photo")

    found = facespan.document("inspect", "set", code=3)

    assert counts(found) == {"s1": 10, "s2": 12}
    assert found["imbalance"] == 1.2
    assert found["sizes"][0] == {"width": 92, "height": 112, "channels": 1, "samples": 21}
    assert [item["sample"] for item in found["blank"]] == ["set/s2/blank.png"]
    assert [item["class"] for item in found["conflicts"][0]] == ["s1", "s2"]
    assert [item["path"] for item in found["data"]["skipped"]] == ["set/s1/broken.jpg"]


def test_contact_sheets_stay_in_their_folder_and_out_of_the_set(facespan, demo_faces, tmp_path):
    (tmp_path / "list.csv").write_text(
        f"path,label\n{demo_faces}/s1/1.pgm,../../up\n{demo_faces}/s2/1.pgm,李雷\n"
    )
    facespan("inspect", "list.csv", "--sheets", "sheets")
    names = sorted(path.name for path in (tmp_path / "sheets").iterdir())
    assert names == ["1-______up-1.png", "2-李雷-1.png"]

    shutil.copytree(demo_faces / "s1", tmp_path / "set/s1")
    assert "among the samples" in facespan.error("inspect", "set", "--sheets", "set/sheets")
    assert not (tmp_path / "set/sheets").exists()


def test_pixel_table_has_names_and_its_own_split_gzipped_or_not(facespan, tmp_path):
    write_fer(tmp_path / "fer.csv", fer_rows(28))
    (tmp_path / "fer.csv.gz").write_bytes(gzip.compress((tmp_path / "fer.csv").read_bytes()))

    plain = facespan.document("inspect", "fer.csv")

    names = ["angry", "disgust", "fear", "happy", "neutral", "sad", "surprise"]
    assert counts(plain) == dict.fromkeys(names, 4)
    assert [part["samples"] for part in plain["parts"].values()] == [14, 7, 7]
    assert facespan.document("inspect", "fer.csv.gz")["data"]["hash"] == plain["data"]["hash"]


def test_a_download_that_was_cut_short_is_refused(facespan, tmp_path):
    write_fer(tmp_path / "fer.csv", fer_rows(28))
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress((tmp_path / "fer.csv").read_bytes())[:-30])
    assert "unexpected end of file" in facespan.error("inspect", "cut.csv.gz")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0,1 2 3,Training", "line 4: it has 3 pixels where line 2 has 16"),
        ("0,1 2 300,Training", "line 4: pixel 3 is '300'"),
        ("0,1 2 3", "line 4: it has 2 cells where the header has 3"),
        ('0,"1 2 3,Training', "line 4: a quotation mark"),
    ],
)
def test_a_wrong_row_of_pixels_is_named(facespan, tmp_path, row, message):
    write_fer(tmp_path / "fer.csv", [*fer_rows(2), row, *fer_rows(2)])
    assert message in facespan.error("inspect", "fer.csv")


def test_votes_replace_the_labels(facespan, tmp_path):
    write_fer(tmp_path / "fer.csv", fer_rows(4))
    (tmp_path / "votes.csv").write_text(
        "Usage,Image name,neutral,happiness,surprise,sadness,anger,"
        "disgust,fear,contempt,unknown,NF\n"
        "Training,a.png,1,9,0,0,0,0,0,0,0,0\n"
        "Training,b.png,5,5,0,0,0,0,0,0,0,0\n"
        "PublicTest,,0,0,0,0,0,0,0,0,0,10\n"
        "PrivateTest,d.png,0,0,0,7,3,0,0,0,0,0\n"
    )
    relabelled = facespan.document("inspect", "fer.csv", "--votes", "votes.csv")
    assert counts(relabelled) == {"happy": 1, "sad": 1}

    write_fer(tmp_path / "fer.csv", fer_rows(5))
    assert "do not line up" in facespan.error("inspect", "fer.csv", "--votes", "votes.csv")


def test_fer2013_as_downloaded(facespan, data):
    found = facespan.document("inspect", data / "fer2013/fer2013.csv.gz")

    assert counts(found)["disgust"] == 547
    assert found["distinct"] == 34034
    assert len(found["blank"]) == 12
    assert found["parts"]["test"] == {"samples": 3589, "copies_of_training": 288}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffThrows\r\n\r\nKnee;Elbow;RESULT\r\n1,5;2;made\r\n;;\r\n-3;4,25;missed\r\n",
        "knee\telbow\tresult\r1.5\t2\tmade\r-3\t4.25\tmissed",
        ',knee,elbow,camera,result,\n0, 1.50 ,+2,side,"made",\n1,-3e0,4.25,side,missed,\n',
    ],
)
def test_tables_as_people_save_them_read_as_clean_ones(facespan, tmp_path, text):
    (tmp_path / "clean.csv").write_text("knee,elbow,result\n1.5,2,made\n-3,4.25,missed\n")
    (tmp_path / "saved.csv").write_bytes(text.encode())

    clean, saved = (
        facespan.document("inspect", name, "--label", "result")["data"]["hash"]
        for name in ("clean.csv", "saved.csv")
    )
    assert saved == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a,label\n1,x\nNaN,y\n", "line 3: its 'a' is 'NaN'"),
        (b"a,label\n,x\n2,y\n", "line 2: its 'a' is empty"),
        (b'a,label\n"1,234",x\n', "may mark decimals or thousands"),
        (b"a,label\n1,x\n2,NaN\n", "line 3: its 'label' is 'NaN'"),
        (b"a,label,split\n1,x,trian\n", "line 2: its 'split' is 'trian'"),
        (b"a,label\n1,\n", "line 2: its 'label' is empty"),
        (b"a,b\n1,2\n", "--label"),
        (b"a,label\n", "no rows"),
        ("a,label\n1,Zoë\n".encode("cp1252"), "line 2: it is not UTF-8"),
    ],
)
def test_a_wrong_table_is_explained(facespan, tmp_path, text, message):
    (tmp_path / "table.csv").write_bytes(text)
    assert message in facespan.error("inspect", "table.csv")


def test_one_label_typed_in_several_ways_is_one_class(facespan, tmp_path):
    labels = ["Ada L", "ADA\u00a0L", "ada l.", "3", "3.0", "a", "A"]
    (tmp_path / "t.csv").write_text("\n".join(["x,label", *(f"1 200,{name}" for name in labels)]))
    assert counts(facespan.document("inspect", "t.csv")) == {"3": 2, "A": 1, "a": 1, "Ada L": 3}


def test_every_layout_of_an_array_gives_the_same_images(facespan, tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (6, 9, 8), dtype=np.uint8)
    names = np.array(["Zoë", "Zoë", "Zoë", "李雷", "李雷", "李雷"])
    for i, (image, name) in enumerate(zip(images, names, strict=True)):
        (tmp_path / "set" / name).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / "set" / name / f"{i}.png")
    np.savez(tmp_path / "stack.npz", images=images, labels=names)
    np.savez_compressed(tmp_path / "floats.npz", x=np.asfortranarray(images / 255), who=names)
    np.savez(tmp_path / "rows.npz", x=images.reshape(6, -1).astype(np.int64), y=names)

    def content(*arguments):
        return facespan.document("inspect", *arguments)["data"]["hash"]

    assert content("stack.npz") == content("set")
    assert content("floats.npz") == content("set")
    assert content("rows.npz", "--shape", "8x9") == content("set")


def test_a_square_number_of_features_is_not_an_image(facespan, tmp_path):
    np.savez(tmp_path / "codes.npz", x=np.random.default_rng(0).normal(size=(6, 256)))

    assert "--per-class" in facespan.error("inspect", "codes.npz")
    found = facespan.document("inspect", "codes.npz", "--per-class", 3)
    assert counts(found) == {"1": 3, "2": 3}
    assert found["sizes"] == []


def test_wrong_array_files_are_explained(facespan, tmp_path):
    np.savez(tmp_path / "nan.npz", x=[[1, 2], [3, 4], [np.nan, 6]], y=[1, 1, 2])
    assert "sample 3" in facespan.error("inspect", "nan.npz")

    with (
        zipfile.ZipFile(tmp_path / "nan.npz") as whole,
        zipfile.ZipFile(tmp_path / "cut.npz", "w") as cut,
    ):
        cut.writestr("x.npy", whole.read("x.npy")[:-8])
    assert "damaged" in facespan.error("inspect", "cut.npz")

    (tmp_path / "text.mat").write_text("not MATLAB" * 50)
    assert "not a MATLAB file" in facespan.error("inspect", "text.mat")


@pytest.mark.parametrize("arguments", [["ORL_32x32.mat"], ["olivettifaces.mat", "--per-class", 10]])
def test_matlab_faces_come_out_upright(facespan, data, tmp_path, arguments):
    found = facespan.document(
        "inspect",
        data / "orl-arrays" / arguments[0],
        *arguments[1:],
        "--classes",
        "1",
        "--sheets",
        "out",
    )
    assert counts(found) == {"1": 10}

    # An upright face is far more like its mirror image than like itself upside down.
    face = np.asarray(Image.open(tmp_path / "out/1-1-1.png").convert("L"), float)[34:146, 4:116]
    assert np.abs(face - face[:, ::-1]).mean() < 0.7 * np.abs(face - face[::-1]).mean()


def test_a_damaged_matlab_file_is_refused(facespan, data, tmp_path):
    (tmp_path / "cut.mat").write_bytes((data / "orl-arrays/ORL_32x32.mat").read_bytes()[:200_000])
    assert "damaged" in facespan.error("inspect", "cut.mat", "--per-class", 10)


def test_classes_can_be_chosen_and_merged(facespan, demo_faces):
    chosen = facespan.document("inspect", demo_faces, "--classes", "S1,2,s30", "--positive", "s2")
    assert counts(chosen) == {"not s2": 20, "s2": 10}
    assert "did you mean 's1'" in facespan.error("inspect", demo_faces, "--positive", "s1x")
