"""The recipes, cut down, against the levels that scikit-learn reaches."""

import json
import re
import shlex
from pathlib import Path

import pytest

RECIPES = Path(__file__).parent.parent / "recipes"


def follow(facespan, recipe, *arguments):
    return facespan.document("evaluate", *arguments, "--recipe", RECIPES / f"{recipe}.toml")


def means(document, name="accuracy"):
    return [result["metrics"][name]["mean"] for result in document["results"]]


@pytest.mark.parametrize(
    ("recipe", "results"), [("two-people", 3), ("ridge", 3), ("completion", 2), ("eigenfaces", 11)]
)
def test_those_on_orl_run_on_the_demo_faces(facespan, demo_faces, recipe, results):
    found = follow(facespan, recipe, demo_faces, "--repeats", 1)

    assert len(found["results"]) == results
    if recipe == "completion":
        assert min(means(found, "rmse")) < 0.8 * found["baseline"]["metrics"]["rmse"]["mean"]
    elif recipe == "eigenfaces":
        assert min(means(found)[0], *means(found)[3:]) > 0.8  # From ten eigenfaces on.
    else:
        assert min(means(found)) > 0.8


def test_two_people(facespan, data):
    found = follow(facespan, "two-people", data / "orl-arrays/ORL_32x32.mat", "--repeats", 500)
    assert means(found) == pytest.approx([0.934, 0.927, 0.927], abs=0.015)


def test_ridge(facespan, data):
    found = follow(facespan, "ridge", data / "orl-arrays/ORL_32x32.mat", "--repeats", 15)

    assert means(found) == pytest.approx([0.939] * 3, abs=0.015)
    assert {"13", "1", "3"} <= set(found["results"][2]["hardest"])


def test_completion(facespan, data):
    found = follow(facespan, "completion", data / "orl-arrays/ORL_32x32.mat", "--repeats", 5)
    assert means(found, "mape") == pytest.approx([0.225, 0.176], abs=0.012)


def test_eigenfaces(facespan, data):
    found = follow(facespan, "eigenfaces", data / "orl-arrays/olivettifaces.mat", "--repeats", 4)
    assert means(found)[0] == pytest.approx(0.933, abs=0.035)


def test_kernels(facespan, data):
    found = follow(
        facespan, "kernels", data / "uw-tga/neutral", "--test", data / "uw-tga/interesting"
    )

    identified = means(found, "identification_accuracy")
    assert len(identified) == 12
    assert identified[3] > identified[0] > 1 / 24
    assert min(means(found, "auc")) > 0.7


def test_one_person(with_networks, data):
    found = follow(
        with_networks,
        "one-person",
        data / "sports/athletes",
        "--positive",
        "roger_federer",
        "--repeats",
        3,
    )

    assert (found["split"]["training"], found["split"]["test"]) == (48, 6)
    assert means(found, "balanced_accuracy")[-1] > 0.8


def one_person(found):
    assert found["results"][0]["gradient_check"] < 1e-5
    assert all(len(result["learning_curve"]) > 3 for result in found["results"])
    return means(found, "training_accuracy")[0], means(found)[0]


def reconstruction_errors(found):
    rebuilt = found["models"]["spectrum"]["reconstruction"]
    return [rebuilt["test"][rebuilt["counts"].index(count)] for count in (10, 200)]


# Each experiment's figures in its report, and how far they may differ between processors.
CLASSICS = {
    "Ridge with three codings": (means, 0.002),
    "The search for lambda": (means, 0.002),
    "Accuracy against lambda": (lambda found: [means(found)[i] for i in (0, 4, 10)], 0.002),
    "Completion": (lambda found: means(found, "mape"), 0.002),
    "Eigenfaces by count": (lambda found: [means(found)[i] for i in (0, 2, 11)], 0.001),
    "Ranks of mismatches": (lambda found: found["results"][0]["cmc"][0:4:3], 0.001),
    "Reconstructions": (reconstruction_errors, 0.001),
    "Verification": (lambda found: means(found, "eer")[0:4:3], 0.001),
    "Expressions under imbalance": (lambda found: means(found, "balanced_accuracy")[0:3:2], 0.05),
    "One person against others": (one_person, 0.06),  # A test photo is 0.056.
}
TUTORIAL = (RECIPES.parent / "docs/tutorial-research.md").read_text()


@pytest.mark.parametrize(
    ("name", "command", "result"),
    [
        pytest.param(*row, id=row[0])
        for row in re.findall(r"(?m)^\| (.*?) \| `facespan (.*)` \| (.*) \|$", TUTORIAL)
    ],
)
def test_the_classic_experiments_give_what_the_tutorial_says(
    request, data, tmp_path, name, command, result
):
    for pattern in ("orl-arrays/*", "uw-tga/*", "fer2013/*", "sports/athletes"):
        for path in data.glob(pattern):
            (tmp_path / path.name).symlink_to(path)
    (tmp_path / "recipes").symlink_to(RECIPES)
    arguments = shlex.split(command.replace(r"\|", "|"))

    request.getfixturevalue("with_networks" if "athletes" in arguments else "facespan")(*arguments)

    page = (tmp_path / arguments[-1]).read_text()
    found = json.loads(re.search(r'id="evaluation">(.*?)</script>', page)[1])
    figures, tolerance = CLASSICS[name]
    stated = [float(number) / 100 for number in re.findall(r"([\d.]+) %", result)]
    assert figures(found) == pytest.approx(stated, abs=tolerance)


def test_lfw(with_networks, data, tmp_path):
    lines = (data / "lfw/pairs.txt").read_text().splitlines()[1:]
    some = [line for start in range(0, 1200, 300) for line in lines[start : start + 30]]
    (tmp_path / "pairs.txt").write_text("\n".join(["2\t30", *some]))

    found = follow(with_networks, "lfw", data / "lfw/images", "--pairs", "pairs.txt")

    network, *classical = means(found)
    assert network > 0.92 > max(classical) > 0.55
    assert "is more than noise" in found["answer"]
