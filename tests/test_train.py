"""`train` and `predict`, and a trained model as a gallery's encoder."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pictures import copy_people, group_photo, pixels
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import save_file

EIGENFACES = "pca(components=20) | knn"


def orl(demo_faces, folder, people, photos):
    return copy_people(demo_faces, folder, {f"s{n}": n for n in people}, photos)


def share_right(lines):
    return np.mean([line["class"] == Path(line["path"]).parent.name for line in lines])


@pytest.fixture
def faces(demo_faces, tmp_path):
    """Twelve people to train on, and other photos of them in `new`."""
    orl(demo_faces, tmp_path / "new", range(1, 13), range(6, 11))
    return orl(demo_faces, tmp_path / "faces", range(1, 13), range(1, 6))


@pytest.fixture
def table(tmp_path):
    rows = [f"{n},{n % 3},{'low' if n < 10 else 'high'}" for n in range(20)]
    (tmp_path / "table.csv").write_text("\n".join(["size,colour,label", *rows]))
    return "table.csv"


def test_auto_names_people_and_prints_a_pipeline_to_paste(facespan, faces, tmp_path):
    result = facespan.document("train", "faces", "-o", "auto.model")
    assert result["data"] == {"samples": 60, "classes": 12}
    assert result["tuning"]["candidates"][0]["pipeline"] == result["pipeline"]
    assert any("face | embed" in sentence for sentence in result["tuning"]["left_out"])
    assert share_right(facespan.lines("predict", "auto.model", "new")) >= 0.95

    facespan("train", "faces", "-p", result["pipeline"], "-o", "pasted.model")
    assert (tmp_path / "auto.model").read_bytes() == (tmp_path / "pasted.model").read_bytes()


def test_eigenfaces_make_the_mistakes_that_scikit_learn_makes(facespan, demo_faces, tmp_path):
    orl(demo_faces, tmp_path / "train", range(1, 41), range(1, 6))
    orl(demo_faces, tmp_path / "test", range(1, 41), range(6, 11))
    facespan("train", "train", "-p", "pca(components=40) | knn", "-o", "m")
    mistakes = [
        f"{line['path'][5:-4]}:{line['class'][1:]}"
        for line in facespan.lines("predict", "m", "test")
        if not line["path"].startswith(f"test/{line['class']}/")
    ]
    reference = json.loads((Path(__file__).parent / "fixtures/orl.json").read_text())
    assert mistakes == reference["pca"]["by_k"]["40"]["nn"]["errors"].split()


@pytest.mark.parametrize(
    ("pipeline", "score"),
    [
        (EIGENFACES, "distance"),
        ("lbp | knn(k=3, metric=chi_square)", "vote_share"),
        ("mirror | hog | ridge(lambda=0.1)", "softmax_score"),
        ("resize(23, 28) | lda | logistic", "probability"),
        ("pca(components=30) | mlp(hidden=40, optimizer=lbfgs)", "probability"),
        ("lbp | svm(c=10)", "margin"),
    ],
)
def test_every_estimator_ranks_people_and_flags_strangers(
    facespan, faces, demo_faces, tmp_path, pipeline, score
):
    facespan("train", "faces", "-p", pipeline, "-o", "m")
    known = facespan.lines("predict", "m", "new")

    assert share_right(known) > 0.85
    assert np.mean([line["unknown"] for line in known]) < 0.3

    # A person's photos pass or fail together, so it takes several models to show a rate of 5 %.
    passed = []
    for part in range(4):
        left_out = range(1 + part, 41, 4)
        orl(demo_faces, tmp_path / f"in-{part}", set(range(1, 41)) - set(left_out), range(1, 6))
        orl(demo_faces, tmp_path / f"out-{part}", left_out, range(1, 11))
        facespan("train", f"in-{part}", "-p", pipeline, "-o", "m")
        passed += [not line["unknown"] for line in facespan.lines("predict", "m", f"out-{part}")]
    assert np.mean(passed) <= 0.05 + 0.04  # Two standard errors, with forty strangers.

    scores = [entry[score] for entry in (known[0], *known[0]["runners_up"])]
    assert scores == sorted(scores, reverse=score != "distance")
    assert len(scores) == 3


def test_the_stranger_check_can_be_tightened_or_dropped(facespan, faces):
    def check(*options):
        return facespan.document("train", "faces", "-p", "knn", "-o", "m", *options)["strangers"]

    strict = check("--false-match-rate", 0.01)
    assert strict["threshold"] > check("--false-match-rate", 0.3)["threshold"]
    assert strict["strangers_passed"] <= 0.01
    assert check("--closed-set") is None
    assert not any(line["unknown"] for line in facespan.lines("predict", "m", "new"))


def test_tuning_points_out_a_best_value_at_the_edge(facespan, faces):
    run = facespan("train", "faces", "-p", "pca(components=[1, 2, 10]) | knn", "-o", "m")
    assert "Pipeline: pca(components=10) | knn" in run.stdout
    assert "at the edge" in run.stderr


def test_the_seed_alone_decides_the_model(facespan, faces, tmp_path):
    def model(*options):
        pipeline = "resize(16) | noise | mlp(hidden=8, epochs=5, restarts=2)"
        facespan("train", "faces", "-p", pipeline, "-o", "m", *options)
        return (tmp_path / "m").read_bytes()

    assert model("--seed", 1) == model("--seed", 1)
    assert model("--seed", 1) != model("--seed", 2)


@pytest.mark.parametrize(
    ("half", "hidden"), [("right", np.s_[:, 46:]), ("top", np.s_[:56, :])], ids=["right", "top"]
)
def test_completion_fills_the_hidden_half_from_the_rest(facespan, faces, tmp_path, half, hidden):
    truth = np.array([pixels(path) for path in sorted(tmp_path.glob("new/*/7.pgm"))])
    covered = truth.copy()
    covered[:, *hidden] = 0
    (tmp_path / "covered").mkdir()
    for number, photo in enumerate(covered):
        Image.fromarray(photo.astype("uint8")).save(tmp_path / f"covered/{number}.png")
    facespan("train", "faces", "--task", "complete", "--hide", half, "-o", "m")
    assert "--out" in facespan.error("predict", "m", "covered")
    lines = facespan.lines("predict", "m", "covered", "--out", "done")
    filled = np.array([pixels(tmp_path / line["picture"]) for line in lines])

    mean_face = np.mean([pixels(path) for path in faces.glob("*/*")], axis=0)
    assert abs(filled - truth)[:, *hidden].mean() < 0.9 * abs(mean_face - truth)[:, *hidden].mean()
    filled[:, *hidden] = 0
    assert (filled == covered).all()


def test_a_pca_reconstructs_as_numpy_does_and_overwrites_no_photo(facespan, faces, tmp_path):
    facespan("train", "faces", "-p", "pca(components=10)", "-o", "m")
    line = facespan.document("predict", "m", "new/s1/6.pgm", "--out", "seen")

    rows = np.array([pixels(path)[..., 0].ravel() for path in faces.glob("*/*")])
    axes = np.linalg.svd(rows - rows.mean(0), full_matrices=False)[2][:10]
    code = axes @ (pixels(tmp_path / "new/s1/6.pgm")[..., 0].ravel() - rows.mean(0))
    assert np.abs(line["vector"]) == pytest.approx(np.abs(code) / 255, abs=1e-3)
    assert np.abs(pixels(line["picture"])[..., 0].ravel() - rows.mean(0) - code @ axes).max() < 0.6
    assert "would replace" in facespan.error("predict", "m", "seen", "--out", "seen")


def test_a_table_is_matched_by_column_name_and_needs_no_labels(facespan, table, tmp_path):
    facespan("train", table, "-o", "m")
    (tmp_path / "new.csv").write_text("note,colour,size\nx,1,2\ny,1,17\n")
    lines = facespan.lines("predict", "m", "new.csv")
    assert [(line["sample"], line["class"]) for line in lines] == [
        ("line 2", "low"),
        ("line 3", "high"),
    ]
    (tmp_path / "new.csv").write_text("size,colour\n2,nan\n")
    assert "line 2" in facespan.error("predict", "m", "new.csv")
    assert "needs images" in facespan.error("train", table, "-p", "hog | knn", "-o", "m")


def test_a_set_with_its_own_split_keeps_its_test_rows_out(facespan, tmp_path):
    (tmp_path / "set.csv").write_text("x,label,split\n0,a,train\n10,b,train\n1,b,test\n")
    facespan("train", "set.csv", "-p", "knn", "-o", "m")
    assert facespan.lines("predict", "m", "set.csv")[2]["class"] == "a"


def test_predict_names_what_it_cannot_use_and_goes_on(facespan, faces, tmp_path):
    facespan("train", "faces", "-p", EIGENFACES, "-o", "m")
    (tmp_path / "broken.jpg").write_bytes(b"no photo")
    photo = Image.open(tmp_path / "new/s3/6.pgm")
    photo.resize((50, 50)).save(tmp_path / "small.png")
    photo.convert("RGB").save(tmp_path / "colour.png")

    broken, small, colour = facespan.lines(
        "predict", "m", "broken.jpg", "small.png", "colour.png", code=3
    )
    assert "error" in broken
    assert "resize(92, 112)" in small["error"]
    assert colour["class"] == "s3"


def test_the_face_stage_finds_people_in_whole_photos(facespan, faces, tmp_path):
    Image.new("L", (200, 200), 90).save(faces / "s1/empty.png")
    group_photo(tmp_path / "scene.png", (400, 300), [(tmp_path / "new/s6/7.pgm", 140, 60, 1.5)])
    pipeline = "face | mirror | embed | knn(metric=cosine)"
    run = facespan("train", "faces", "--builtin", "-p", pipeline, "-o", "m", code=3)

    assert "empty.png: no face" in run.stderr
    assert facespan.document("predict", "m", "scene.png")["class"] == "s6"


def test_a_model_remembers_its_networks(with_networks, facespan, faces):
    with_networks("train", "faces", "--classes", "s1,s2", "-p", "face | embed | svm", "-o", "m")
    assert share_right(with_networks.lines("predict", "m", "new/s1", "new/s2")) == 1
    assert "cannot use the model" in facespan.error("predict", "m", "new/s1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-p", "pac | knn"], "there is no stage 'pac'"),
        (["-p", "knn(metrc=l1)"], "did you mean 'metric'?"),
        (["-p", "knn | gray"], "must come last"),
        (["-p", "pca(components=60) | knn"], "only 59 axes"),
        (["-p", "lda(components=12) | knn"], "ask for fewer"),
        (["-p", "knn(k=61)"], "from 1 to 60"),
        (["-p", "mlp(hidden=100000)"], "over the limit"),
        (["-p", "hog(cell=200) | knn"], "hog's cell"),
        (["--classes", "s1"], "all of one class"),
        (["--task", "complete", "-p", "knn"], "ends in 'ridge'"),
        (["--task", "complete", "-p", "equalize | ridge"], "hidden half"),
        (["--task", "complete", "--hide", "middle"], "right, left, top, bottom"),
        (["--false-match-rate", 2], "above 0 and below 1"),
    ],
)
def test_a_wrong_call_is_explained_and_writes_nothing(facespan, faces, tmp_path, options, message):
    assert message in facespan.error("train", "faces", "-o", "m", *options)
    assert not (tmp_path / "m").exists()


def test_mixed_sizes_are_named_with_the_remedy(facespan, faces):
    Image.new("L", (30, 40), 7).save(faces / "s4/odd.png")
    message = facespan.error("train", "faces", "-p", "hog | knn", "-o", "m")
    assert "s4/odd.png is 30x40" in message
    assert "resize" in message
    facespan("train", "faces", "-p", "resize(32, 32) | hog | knn", "-o", "m")


def test_a_model_replaces_only_a_model(facespan, table, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is an input" in facespan.error("train", table, "-o", table)
    assert "not an earlier output" in facespan.error("train", table, "-o", "notes.txt")
    assert "cannot write" in facespan.error("train", table, "-o", "notes.txt/m")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_python_opens_a_model_and_a_changed_one_is_refused(facespan, faces, tmp_path):
    facespan("train", "faces", "-p", EIGENFACES, "-o", "m")
    with safe_open(tmp_path / "m", "numpy") as file:
        metadata = file.metadata()
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    assert metadata["pipeline"] == EIGENFACES
    assert json.loads(metadata["classes"])[:2] == ["s1", "s2"]
    assert tensors["0.pca.axes"].shape == (20, 92 * 112)

    save_file(tensors, tmp_path / "same", metadata)
    assert facespan.lines("predict", "same", "new") == facespan.lines("predict", "m", "new")
    save_file(tensors, tmp_path / "newer", metadata | {"format_version": "3"})
    save_file(tensors | {"0.pca.mean": tensors["0.pca.mean"] + 1}, tmp_path / "changed", metadata)
    save_file(tensors, tmp_path / "foreign")
    (tmp_path / "cut").write_bytes((tmp_path / "m").read_bytes()[:-100])
    causes = {"newer": "newer", "changed": "damaged", "foreign": "no model", "cut": "truncated"}
    for name, cause in causes.items():
        assert cause in facespan.error("predict", name, "new").split(":", 2)[2]


def test_a_model_serves_as_a_gallerys_encoder(facespan, faces, demo_faces, tmp_path):
    orl(demo_faces, tmp_path / "others", range(13, 33), range(1, 11))
    orl(demo_faces, tmp_path / "strangers", range(33, 41), range(1, 6))
    facespan(
        "train", "others", "-p", "resize(46, 56) | gabor | pca(components=60)", "-o", "own.model"
    )
    facespan("enroll", "faces", "--encoder", "own.model")

    def names(folder):
        lines = facespan.lines("identify", folder)
        return [(line["faces"][0]["name"], Path(line["path"]).parent.name) for line in lines]

    known = names("new")
    assert all(name in (person, None) for name, person in known)
    assert np.mean([name == person for name, person in known]) > 1 / 3
    assert np.mean([name is not None for name, _ in names("strangers")]) <= 0.1
    facespan("verify", "--encoder", "own.model", "faces/s2/1.pgm", "faces/s2/3.pgm")
    facespan("verify", "--gallery", "facespan.db", "faces/s2/1.pgm", "faces/s8/1.pgm", code=1)

    shutil.move(tmp_path / "own.model", tmp_path / "moved.model")
    assert "own.model" in facespan.error("identify", "new/s1")
    facespan("identify", "new/s1", "--encoder", "moved.model")
    facespan("train", "faces", "-p", "pca(components=30)", "-o", "own.model")
    assert "changed" in facespan.error("identify", "new/s1")


def test_an_encoder_needs_people_enough_to_calibrate_on(facespan, faces, tmp_path):
    facespan("train", "faces", "--classes", "s1,s2,s3", "-p", "pca", "-o", "few.model")
    assert "6 or more people" in facespan.error("enroll", "faces", "--encoder", "few.model")
    assert not (tmp_path / "facespan.db").exists()


def test_the_manual_lists_every_stage_and_option(facespan):
    manual = (Path(__file__).parent.parent / "docs/pipelines.md").read_text().splitlines()
    for stage in facespan.document("stages")["stages"]:
        (row,) = (line for line in manual if line.startswith(f"| `{stage['name']}` |"))
        for option in stage["options"]:
            assert f"`{option['name']}" in row, f"{stage['name']} lacks {option['name']}"


@pytest.mark.parametrize(("photos", "goal"), [(5, 0.995), (1, 0.86)])
def test_classical_descriptors_reach_their_level_on_orl(facespan, data, photos, goal):
    best = "gray | resize(58, 71) | mirror | (hog + lbp + gabor) | standardize | ridge(lambda=100)"
    options = ["-p", best, "--split", f"per-class:{photos}", "--repeats", 50]
    (result,) = facespan.document("evaluate", data / "orl", *options)["results"]
    assert result["metrics"]["accuracy"]["mean"] >= goal


def test_a_small_sigmoid_net_reads_digits(facespan, data, tmp_path):
    sheet = np.asarray(Image.open(data / "digits/digits.png").convert("L"))
    cells = sheet.reshape(50, 20, 100, 20).swapaxes(1, 2).reshape(5000, 20, 20)
    np.savez(tmp_path / "digits.npz", images=cells, labels=np.arange(5000) // 500)
    net = "mlp(hidden=25, activation=sigmoid, output=sigmoid, optimizer=cg, epochs=100, lambda=1)"
    (result,) = facespan.document("evaluate", "digits.npz", "-p", net)["results"]
    assert result["metrics"]["accuracy"]["mean"] >= 0.93
