"""`evaluate`: its figures against known values, and that nothing leaks into them."""

import csv

import numpy as np
import pytest
from pictures import copy_people
from PIL import Image

SMALL = "resize(23, 28)"


def mean(document, name="accuracy", result=0):
    return document["results"][result]["metrics"][name]["mean"]


def write_table(path, **columns):
    rows = zip(*columns.values(), strict=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in [columns, *rows]))


def faces(demo_faces):
    paths = [demo_faces / f"s{p}/{i}.pgm" for p in range(1, 41) for i in range(1, 11)]
    return np.array([np.asarray(Image.open(path)) for path in paths])


def test_known_figures_on_orl(facespan, demo_faces):
    found = facespan.document(
        "evaluate", demo_faces, "--split", "first:5", "-p", "pca(components=5) | knn", "-p", "knn"
    )

    # scikit-learn names 140 and 180 of the 200.
    assert (found["data"]["samples"], found["data"]["classes"]) == (400, 40)
    assert [result["pipeline"] for result in found["results"]] == ["pca(components=5) | knn", "knn"]
    assert (mean(found), mean(found, result=1)) == (0.7, 0.9)
    assert found["results"][1]["metrics"]["accuracy"]["std"] == 0
    assert len(found["results"][1]["mistakes"]) == 20
    assert found["baseline"]["metrics"]["accuracy"]["mean"] == 1 / 40
    assert (found["best"], found["comparisons"][0]["significant"]) == (1, True)


def test_verification_agrees_with_scikit_learn(facespan, data):
    pca = "pca(components=40)"
    found = facespan.document(
        "evaluate",
        data / "orl",
        "--task",
        "verify",
        "--split",
        "first:5",
        "-p",
        pca,
        "-p",
        f"{pca} | knn",
    )

    for result, expected in enumerate([(0.96329, 0.09492, 0.69), (0.96331, 0.1125, 0.6775)]):
        measured = [mean(found, name, result) for name in ("auc", "eer", "true_accept_rate")]
        assert measured == pytest.approx(expected, abs=1e-4)


def test_completion_agrees_with_scikit_learn(facespan, data):
    found = facespan.document(
        "evaluate",
        data / "orl",
        "--task",
        "complete",
        "--split",
        "first:5",
        "-p",
        "ridge(lambda=100)",
    )

    assert (mean(found, "rmse"), mean(found, "mape")) == pytest.approx((0.10758, 0.28910), abs=1e-4)
    assert found["baseline"]["metrics"]["rmse"]["mean"] == pytest.approx(0.15217, abs=1e-4)


def test_one_seed_gives_one_answer_on_any_number_of_threads(facespan, demo_faces):
    def run(*more):
        pipeline = f"{SMALL} | pca(components=[5, 20]) | knn"
        return facespan.document(
            "evaluate", demo_faces, "--split", "per-class:3", "--repeats", 3, "-p", pipeline, *more
        )["results"][0]["metrics"]

    assert run("--threads", 1) == run("--threads", 2)
    assert run("--seed", 1) != run()


def test_equal_pipelines_differ_by_noise(facespan, demo_faces):
    found = facespan.document(
        "evaluate", demo_faces, "-p", f"{SMALL} | knn", "-p", "resize(24, 29) | knn"
    )

    assert found["split"] == {
        "rule": "kfold:5",
        "count": 5,
        "training": 320,
        "validation": 0,
        "test": 80,
        "copies_in_test": 0,
    }
    assert not found["comparisons"][0]["significant"]
    assert "could be noise" in found["answer"]


def test_shuffled_labels_score_at_chance_however_hard_the_pipeline_tries(
    facespan, demo_faces, tmp_path
):
    labels = np.random.default_rng(0).permutation([0] * 300 + [1] * 100)
    np.savez(tmp_path / "shuffled.npz", x=faces(demo_faces), y=labels)
    pipeline = f"{SMALL} | oversample | pca(components=range(11, 110)) | lda | knn"

    found = facespan.document(
        "evaluate",
        "shuffled.npz",
        "-p",
        pipeline,
        "--metric",
        "balanced_accuracy",
        "--tune",
        "holdout:0.25",
    )

    assert len(found["results"][0]["tuning"]["options"][0]["values"]) == 100
    assert mean(found, "training_accuracy") == 1
    assert mean(found, "balanced_accuracy") == pytest.approx(0.5, abs=0.07)  # 2.4 standard errors.


@pytest.mark.parametrize("split", ["kfold:5", "per-class:50", "holdout:0.5", "loo"])
def test_noise_present_twice_scores_at_chance(facespan, tmp_path, split):
    noise = np.random.default_rng(0).integers(0, 256, (300, 8, 8), dtype=np.uint8)
    np.savez(tmp_path / "twice.npz", x=np.tile(noise, (2, 1, 1)), y=np.arange(600) % 4)

    found = facespan.document("evaluate", "twice.npz", "-p", "knn", "--split", split)

    assert found["split"]["copies_in_test"] == 0
    assert mean(found) == pytest.approx(0.25, abs=0.09)


def test_a_perfect_score_in_every_split_averages_to_exactly_one(facespan, tmp_path):
    values = np.random.default_rng(0).normal(size=(60, 2))
    np.savez(tmp_path / "set.npz", x=values, y=np.arange(60) % 4)

    (result,) = facespan.document("evaluate", "set.npz", "-p", "knn", "--split", "loo")["results"]

    assert result["metrics"]["training_accuracy"]["mean"] == 1  # Each row is its own neighbour.


def test_the_test_rows_have_no_say_in_tuning(facespan, demo_faces, tmp_path):
    images, people = faces(demo_faces), np.arange(400) // 10
    np.savez(tmp_path / "train.npz", x=images[::2], y=people[::2])
    np.savez(tmp_path / "test.npz", x=images[1::2], y=people[1::2])
    np.savez(tmp_path / "other.npz", x=255 - images[1::2], y=people[::-2])
    pipeline = f"{SMALL} | standardize | pca(components=[10, 40]) | ridge(lambda=[1, 1000])"

    one, other = (
        facespan.document("evaluate", "train.npz", "--test", test, "-p", pipeline)["results"][0]
        for test in ("test.npz", "other.npz")
    )

    assert one["tuning"] == other["tuning"]
    assert one["metrics"]["accuracy"]["mean"] > 0.8 > other["metrics"]["accuracy"]["mean"]


def test_groups_keep_a_sitting_from_giving_its_label_away(facespan, tmp_path):
    random = np.random.default_rng(0)
    sitting = np.arange(600) // 6
    x = sitting + random.normal(0, 0.01, 600)
    write_table(
        tmp_path / "t.csv",
        x=x,
        sitting=[f"g{i}" for i in sitting],
        label=random.integers(0, 2, 100)[sitting],
    )

    assert mean(facespan.document("evaluate", "t.csv", "-p", "knn")) == 1
    grouped = facespan.document("evaluate", "t.csv", "-p", "knn", "--group", "sitting")
    assert mean(grouped) == pytest.approx(0.5, abs=0.15)
    assert len(grouped["results"][0]["groups"]) == 100


def test_copies_in_a_given_split_are_counted_apart(facespan, tmp_path):
    write_table(
        tmp_path / "t.csv",
        x=[0, 10, 0, 10, 1, 2],
        label="ababab",
        split=["train"] * 2 + ["test"] * 4,
    )

    found = facespan.document("evaluate", "t.csv", "-p", "knn")

    assert (mean(found), mean(found, "accuracy_without_copies")) == (0.75, 0.5)
    assert "2 copies" in facespan("evaluate", "t.csv", "-p", "knn").stdout


def test_a_best_value_at_the_edge_is_pointed_out(facespan, demo_faces):
    done = facespan(
        "evaluate",
        demo_faces,
        "--split",
        "first:5",
        "-p",
        f"{SMALL} | pca(components=[1, 2, 3]) | knn",
    )

    assert "pca(components=3) | knn" in done.stdout
    assert "edge" in done.stderr


def test_strangers_are_kept_out_of_training(facespan, demo_faces):
    found = facespan.document(
        "evaluate", demo_faces, "--split", "first:5", "--strangers", 0.25, "-p", f"{SMALL} | knn"
    )

    result = found["results"][0]
    assert (found["split"]["training"], found["split"]["test"], len(result["classes"])) == (
        150,
        200,
        30,
    )
    assert result["open_set"]["true_accept_rate"][-1] == pytest.approx(mean(found))
    assert 0.3 < mean(found, "open_set_rate") < mean(found)


def test_a_pair_with_no_face_is_an_error(facespan, demo_faces, tmp_path):
    for name in "abcd":
        (tmp_path / "set" / name).mkdir(parents=True)
        face = Image.open(demo_faces / f"s{ord(name) - 96}/1.pgm")
        face.save(tmp_path / f"set/{name}/{name}_0001.png")
        face.point(lambda level: level + 1).save(tmp_path / f"set/{name}/{name}_0002.png")
    (tmp_path / "pairs.txt").write_text(
        "2\t2\na 1 2\nb 1 2\na 1 b 1\na 2 b 2\nc 1 2\nd 1 2\nc 1 d 1\nc 1 d 2\n"
    )
    call = ["evaluate", "set", "--pairs", "pairs.txt", "--builtin", "-p", "face"]
    assert mean(facespan.document(*call)) == 1

    Image.new("L", (92, 112), 128).save(tmp_path / "set/d/d_0002.png")
    assert mean(facespan.document(*call)) == 6 / 8

    (tmp_path / "pairs.txt").write_text("2\t1\na 1 2\na 1 b 7\n")
    assert "line 3: set has no photo 7 of 'b'" in facespan.error(*call)


def test_it_stops_if_no_test_class_can_be_learnt(facespan, demo_faces, tmp_path):
    (tmp_path / "yale").mkdir()
    for person in (1, 2, 3):
        for photo, mood in enumerate(["happy", "sad", "wink"], 1):
            face = Image.open(demo_faces / f"s{person}/{photo}.pgm")
            face.save(tmp_path / f"yale/subject0{person}{mood}.gif")
    for task in ("classify", "verify"):
        assert "files' names" in facespan.error("evaluate", "yale", "--task", task, "-p", "knn")

    write_table(tmp_path / "t.csv", x=range(20), label=[f"p{i // 2}" for i in range(20)])
    write_table(tmp_path / "u.csv", x=range(20), label=[f"q{i // 2}" for i in range(20)])
    call = ["evaluate", "t.csv", "-p", "knn"]
    assert "leave out --group" in facespan.error(*call, "--group", "label")
    assert "same name on both sides" in facespan.error(*call, "--test", "u.csv")
    facespan(*call, "--test", "u.csv", "--task", "verify")


def test_a_pipeline_may_have_a_title(facespan, demo_faces):
    call = ["evaluate", demo_faces, "--split", "first:5", "-p", f"Pixels: 1:1 : {SMALL} | knn"]
    (result,) = facespan.document(*call)["results"]
    assert (result["title"], result["pipeline"]) == ("Pixels: 1:1", f"{SMALL} | knn")
    assert facespan(*call).stdout.startswith("400 photos of 40 people")


def test_the_command_line_overrides_a_recipe(facespan, demo_faces, tmp_path):
    (tmp_path / "r.toml").write_text(
        f'pipeline = ["{SMALL} | knn", "{SMALL} | ridge"]\n'
        'split = "per-class:2"\nrepeats = 3\nseed = 5\n'
    )

    found = facespan.document(
        "evaluate", demo_faces, "--recipe", "r.toml", "--repeats", 2, "-p", "knn"
    )
    assert (found["split"]["rule"], found["split"]["count"], found["seed"]) == ("per-class:2", 2, 5)
    assert [result["pipeline"] for result in found["results"]] == ["knn"]

    tested = facespan.document("evaluate", demo_faces, "--recipe", "r.toml", "--test", demo_faces)
    assert (tested["split"]["rule"], tested["split"]["copies_in_test"]) == ("given", 400)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("\nrepeat = 3", "line 2: evaluate has no option '--repeat'; did you mean '--repeats'?"),
        ("split = kfold", "line 1"),
        ('repeats = "many"', "many"),
        ("[evaluate]\nrepeats = 3", "no sections"),
    ],
)
def test_a_wrong_recipe_is_explained(facespan, demo_faces, tmp_path, recipe, message):
    (tmp_path / "r.toml").write_text(recipe)
    assert message in facespan.error("evaluate", demo_faces, "--recipe", "r.toml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "pca"], "add an estimator"),
        (["-p", "knn", "-p", "pca(components=900) | knn"], "900"),
        (["--classes", "s1"], "only one class"),
        (["--split", "per-class:10"], "nothing to test on"),
        (["--task", "verfy"], "did you mean 'verify'"),
        (["--tune", "kfold:3xx"], "number of draws"),
        (["--strangers", "0.99"], "fewer than two"),
        (["--repeats", "0"], "1 or more"),
        (["--report", "notes.txt"], ".html"),
    ],
)
def test_a_wrong_call_is_explained(facespan, demo_faces, arguments, message):
    assert message in facespan.error("evaluate", demo_faces, *arguments)


def test_a_clear_lead_from_one_photo_each_is_more_than_noise(facespan, demo_faces):
    call = ["evaluate", demo_faces, "--split", "per-class:1", "--repeats", 20]
    found = facespan.document(*call, "-p", f"{SMALL} | pca(5) | knn", "-p", f"{SMALL} | knn")

    assert found["comparisons"][0]["p_value"] < 0.001
    # A bootstrap over the people is the least that the interval must span.
    result = found["results"][1]
    recalls = [each["recall"] for each in result["classes"]]
    draws = np.random.default_rng(0).choice(recalls, (4000, 40)).mean(axis=1)
    low, high = result["metrics"]["accuracy"]["ci95"]
    assert 1 < (high - low) / np.ptp(np.quantile(draws, [0.025, 0.975])) < 1.4


def test_pipelines_are_compared_within_each_group(facespan, tmp_path):
    # The one direction that PCA keeps tells the people of "wide" apart, and not those of "tall".
    person = np.arange(240) // 4
    place = 10 * (person % 30) + np.random.default_rng(0).normal(0, 0.1, (2, 240))
    is_wide = person < 30
    write_table(
        tmp_path / "t.csv",
        x=np.where(is_wide, 9 * place[0] - 1305, place[0] % 10),
        y=np.where(is_wide, 145, place[1]),
        shape=np.where(is_wide, "wide", "tall"),
        label=[f"p{each}" for each in person],
    )

    found = facespan.document(
        "evaluate",
        "t.csv",
        "-p",
        "pca(1) | knn",
        "-p",
        "knn",
        "--by",
        "shape",
        "--split",
        "first:2",
    )

    verdicts = {each["group"]: each["significant"] for each in found["comparisons_by_group"]}
    assert verdicts == {"tall": True, "wide": False}
    whole, part = (
        each["metrics"]["accuracy"]["ci95"]
        for each in (found["results"][1], found["results"][1]["by"]["tall"])
    )
    assert np.ptp(whole) < np.ptp(part)


def test_a_sweep_tests_every_value_and_chooses_none(facespan, demo_faces, tmp_path):
    call = ["evaluate", demo_faces, "--split", "first:5", "--sweep"]
    found = facespan.document(*call, "-p", "pca(components=[5, 10, 40]) | knn", "--curves", "c.csv")

    expected = [140 / 200, 168 / 200, 177 / 200]  # As scikit-learn has them.
    assert [mean(found, result=i) for i in found["sweeps"][0]["results"]] == expected
    assert (found["best"], found["comparisons"]) == (None, [])
    assert "no estimate" in found["answer"]
    points = curve_in(tmp_path / "c.csv", "sweep", "test")
    assert points == list(zip([5, 10, 40], expected, strict=True))
    assert "needs a pipeline with a list" in facespan.error(*call, "-p", "knn")


def test_a_sweep_needs_no_photo_to_spare(facespan, demo_faces):
    call = [
        "evaluate",
        demo_faces,
        "--split",
        "first:1",
        "-p",
        "Net: resize(8) | mlp(hidden=[4, 30], epochs=[1, 9, 40])",
    ]
    assert "--sweep" in facespan.error(*call)

    found = facespan.document(*call, "--sweep")

    sweeps = [(each["title"], each["name"], each["results"]) for each in found["sweeps"]]
    assert sweeps == [
        ("Net, hidden=4", "epochs", [0, 1, 2]),
        ("Net, hidden=30", "epochs", [3, 4, 5]),
    ]
    assert [len(result["history"]["training_cost"]) for result in found["results"]] == [
        1,
        9,
        40,
    ] * 2


def curve_in(path, curve, y_name):
    rows = csv.DictReader(path.read_text().splitlines())
    return [
        (float(row["x"]), float(row["y"]))
        for row in rows
        if (row["curve"], row["y_name"]) == (curve, y_name)
    ]


def test_gradients_are_checked_and_the_loss_is_written(facespan, demo_faces, tmp_path):
    call = [
        "evaluate",
        demo_faces,
        "--classes",
        "s1,s2,s3",
        "--split",
        "first:5",
        "--gradient-check",
    ]
    nets = ["pca(5) | logistic", "mlp(hidden=5, epochs=7)", "cnn(channels=(4, 8), epochs=1)", "knn"]
    found = facespan.document(*call, *(f"--pipeline={SMALL} | {net}" for net in nets))

    *checked, other = found["results"]
    assert other["gradient_check"] is None
    for result in checked:
        assert 0 < result["gradient_check"] < 1e-4
        assert result["gradients"]["analytic"] == pytest.approx(
            result["gradients"]["numerical"], abs=1e-4
        )
    assert "logistic, mlp or cnn" in facespan.error(*call, "-p", "knn")

    facespan(*call, "-p", f"{SMALL} | logistic(optimizer=gd, epochs=6)", "--curves", "c.csv")
    iterations, losses = zip(*curve_in(tmp_path / "c.csv", "loss", "training_cost"), strict=True)
    assert iterations == (1, 2, 3, 4, 5, 6)
    assert losses[0] == pytest.approx(np.log(3), abs=1e-5)  # It starts by guessing.
    assert sorted(losses, reverse=True) == list(losses)


def test_only_a_value_at_the_edge_is_said_to_be_there(facespan, demo_faces):
    pipeline = f"{SMALL} | pca(components=[10, 60, 100]) | knn"
    seen = set()
    for seed in range(4):
        call = ["evaluate", demo_faces, "--split", "per-class:4", "--repeats", 2, "--seed", seed]
        found = facespan.document(*call, "-p", pipeline)
        (option,) = found["results"][0]["tuning"]["options"]
        assert option["at_edge"] == any("edge" in note for note in found["notes"])
        seen.add((*option["wins"], option["at_edge"]))
    assert (0, 1, 1, False) in seen
    assert all(wins == [0, 0, 2] for *wins, at_edge in seen if at_edge)

    level = facespan("evaluate", demo_faces, "-p", f"{SMALL} | ridge(lambda=[1e-9, 2e-9, 3e-9])")
    assert "edge" not in level.stderr


@pytest.mark.parametrize("task", ["classify", "verify"])
def test_expressions_are_not_called_people(facespan, demo_faces, tmp_path, task):
    for names, word in [(("Angry", "disgust"), "classes"), (("Joy", "Ada"), "people")]:
        copy_people(demo_faces, tmp_path / word, {names[0]: 1, names[1]: 2}, range(1, 11))
        said = facespan("evaluate", word, "-p", "knn", "--task", task).stdout
        assert f"2 {word}" in said
        assert ("person" in said or "people" in said) == (word == "people")
