"""`evaluate` on other systems' scores. tests/python/test_metrics.py holds it to scikit-learn."""

import csv

import numpy as np
import pytest

# Who is claimed, who it is, and the score. By hand: 14 of the 16 true-false couples are in order,
# and at 0.6 one pair of each four is wrong.
TRIALS = [
    ("Ada", "Ada", 0.9), ("李雷", "李雷", 0.8), ("Eve", "Eve", 0.7), ("Bo", "Bo", 0.2),
    ("Ada", "Eve", 0.6), ("李雷", "Bo", 0.3), ("Eve", "Bo", 0.1), ("Bo", "Ada", 0.05),
]  # fmt: skip


def lines(header, row):
    return header + "".join(row(a, b, score) + "\n" for a, b, score in TRIALS)


def comma(number):
    return str(number).replace(".", ",")


FORMS = {
    "plain.csv": lines("score,label\n", lambda a, b, s: f"{s},{int(a == b)}"),
    "excel.csv": lines("\ufeffRun 3\n\nLabel;Score\n", lambda a, b, s: f"{a == b};{comma(s)}\r"),
    "words.tsv": lines(
        "Similarity\tlabel\n", lambda a, b, s: f"{s}\t{'Mated' if a == b else 'non-mated'}"
    ),
    "people.csv": lines("id1,id2,score\n", lambda a, b, s: f"{a},{b.upper()},{s}"),
    "bob.csv": lines("probe_subject_id,bio_ref_subject_id,score\n", lambda a, b, s: f"{b},{a},{s}"),
    "photos.csv": lines(
        "reference,probe,same,score\n", lambda a, b, s: f"{a}1.jpg,{b}2.jpg,{int(a == b)},{s}"
    ),
    "distance.csv": lines("distance,label\n", lambda a, b, s: f"{1 - s},{int(a == b)}"),
    "unsaid.csv": lines("score,label\n", lambda a, b, s: f"{1 - s},{int(a == b)}"),
    "two-columns": lines("# bob\n", lambda a, b, s: f"{1 if a == b else -1} {s}"),
    "four-columns": lines("", lambda a, b, s: f"{a} {b} {b}/1 {s}"),
    "five-columns.txt": lines("", lambda a, b, s: f"{a} m{a} {b} {b}/1 {s}"),
    "headless.csv": lines("", lambda a, b, s: f"{s},{int(a == b)}"),
}


def means(result):
    return {name: metric["mean"] for name, metric in result["metrics"].items()}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same(facespan, tmp_path, name):
    (tmp_path / name).write_text(FORMS[name])
    (result,) = facespan.document("evaluate", name, "--task", "verify")["results"]

    is_distance = name in ("distance.csv", "unsaid.csv")
    assert (means(result)["auc"], means(result)["eer"]) == (14 / 16, 0.25)
    assert means(result)["threshold"] == pytest.approx(0.35 if is_distance else 0.65)
    assert result["score"]["passes"] == ("at most" if is_distance else "at least")


def test_thresholds_come_from_the_development_file(facespan, tmp_path):
    (tmp_path / "dev.csv").write_text(FORMS["plain.csv"])
    (tmp_path / "eval.csv").write_text("score,label\n0.68,1\n0.5,1\n0.66,0\n0.4,0\n0.3,0\nNaN,1\n")
    call = ["evaluate", "dev.csv", "--test", "eval.csv", "--task", "verify"]

    found = facespan.document(*call)
    expected = {"threshold": 0.65, "false_accept_rate": 1 / 3, "false_reject_rate": 0.5}
    expected |= {"match_threshold": 0.7, "false_match_rate": 0, "false_non_match_rate": 1}
    assert {name: means(found["results"][0])[name] for name in expected} == pytest.approx(expected)
    assert found["data"]["unscored"] == 1

    given = means(facespan.document(*call, "--threshold", 0.35)["results"][0])
    assert (given["false_match_rate"], given["false_non_match_rate"]) == (2 / 3, 0)
    assert "score of at least 0.6500" in facespan(*call).stdout


def test_each_point_of_a_curve_is_at_its_threshold(facespan, tmp_path):
    random = np.random.default_rng(0)
    same = random.random(3000) < 0.3
    distance = random.normal(3 - 2 * same)
    quality = random.random(3000).round(2)
    rows = zip(distance, same, quality, strict=True)
    (tmp_path / "s.csv").write_text(
        "distance,label,quality\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    )
    call = ["evaluate", "s.csv", "--task", "verify", "--curves", "c.csv"]
    passes = distance <= means(facespan.document(*call)["results"][0])["match_threshold"]

    points = list(csv.DictReader((tmp_path / "c.csv").read_text().splitlines()))
    assert {point["curve"] for point in points} == {"roc", "quality"}
    for point in points[1:]:
        threshold, found = float(point["threshold"]), (float(point["x"]), float(point["y"]))
        if point["curve"] == "roc":
            expected = [np.mean(distance[kind] <= threshold) for kind in (~same, same)]
        else:
            kept = quality >= round(threshold, 2)
            kind = same if point["y_name"] == "false_non_match_rate" else ~same
            expected = [1 - kept.mean(), np.mean((passes != same)[kept & kind])]
        assert found == pytest.approx(expected)

    facespan(*call)
    (tmp_path / "c.csv").write_text("my,own\n")
    assert "not an earlier output" in facespan.error(*call)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("score,label\n0.5,1\n0.4,2\n", [], "line 3"),
        ("trial,score,label\n1,0.5,G\n2,0.4,I\n", [], "write 1 for one person"),
        ("score,label\n0.5,1\nhigh,0\n", [], "line 3"),
        ("score,label\n0.5,1\n0.4,1\n", [], "comparisons of two people"),
        ("score,result\n0.5,1\n0.4,0\n", [], "--label"),
        ("1 0.5\n-1 0.2\n-1\n", [], "line 3"),
        ("id1,id2,label,score\na,a,0,0.5\n", [], "names one twice"),
        (FORMS["plain.csv"], ["-p", "knn"], "finished scores"),
        (FORMS["plain.csv"], ["--by", "sex"], "no column 'sex'"),
    ],
)
def test_wrong_scores_are_explained(facespan, tmp_path, text, options, message):
    (tmp_path / "s.csv").write_text(text)
    assert message in facespan.error("evaluate", "s.csv", "--task", "verify", *options)


def test_a_feature_may_be_named_score(facespan, tmp_path):
    rows = "".join(f"{i % 4 + i / 99},{i % 3},{i % 4}\n" for i in range(40))
    (tmp_path / "t.csv").write_text("score,other,label\n" + rows)
    found = facespan.document("evaluate", "t.csv", "--task", "verify", "-p", "knn")
    assert found["data"]["classes"] == 4


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("distances", ["distance.csv", "unsaid.csv"])
def test_distances_set_no_threshold_for_similarities(facespan, tmp_path, distances, order):
    for name in (distances, "plain.csv"):
        (tmp_path / name).write_text(FORMS[name])
    first, second = [distances, "plain.csv"][::order]
    message = facespan.error("evaluate", first, "--test", second, "--task", "verify")
    assert f"a lower score is more alike in {distances}" in message


@pytest.mark.parametrize("spelling", ["{:03}", "{:.1f}", "{:.18e}", '"{},0"'])
def test_a_number_names_one_person_however_it_is_saved(facespan, tmp_path, spelling):
    number = {"Ada": 0, "Bo": 1, "Eve": 10, "李雷": 100}
    text = lines("id1,id2,score\n", lambda a, b, s: f"{spelling.format(number[a])},{number[b]},{s}")
    (tmp_path / "s.csv").write_text(text)
    found = facespan.document("evaluate", "s.csv", "--task", "verify")
    assert (found["data"]["true_pairs"], found["data"]["people"]) == (4, 4)


def test_names_that_may_be_misread_are_pointed_out(facespan, tmp_path):
    call = ["evaluate", "s.csv", "--task", "verify"]
    (tmp_path / "s.csv").write_text("id1,id2,score\n01,2,0.5\n1,2,0.4\n")
    assert "both '01' and '1'" in facespan.error(*call)
    (tmp_path / "s.csv").write_text("id1,id2,score\ns1,1,0.9\ns1,2,0.4\n")
    assert "is on both sides" in facespan(*call).stderr


@pytest.mark.parametrize(("form", "worst"), [("plain.csv", "-inf"), ("distance.csv", "Infinity")])
def test_an_infinitely_bad_score_is_a_rejection(facespan, tmp_path, form, worst):
    (tmp_path / "s.csv").write_text(FORMS[form] + f"{worst},1\n" + f"{worst},0\n" * 4)
    call = ["evaluate", "s.csv", "--task", "verify", "--false-match-rate", 0.125]

    found = facespan.document(*call)

    rates = means(found["results"][0])
    assert (found["data"]["true_pairs"], found["data"]["unscored"]) == (5, 0)
    assert rates["false_reject_rate"] >= 1 / 5
    assert (rates["false_match_rate"], rates["false_non_match_rate"]) == (1 / 8, 2 / 5)


def test_two_columns_are_crossed(facespan, tmp_path):
    traits = {"Ada": "f,1", "Eve": "f,2.0", "Bo": "m,1", "李雷": "m,1"}
    header = "id1,id2,sex1,age1,sex2,age2,score\n"
    (tmp_path / "s.csv").write_text(
        lines(header, lambda a, b, s: f"{a},{b},{traits[a]},{traits[b]},{s}")
    )
    found = facespan.document("evaluate", "s.csv", "--task", "verify", "--by", "sex,age")
    assert list(found["results"][0]["by"]) == ["f, 1", "f, 2", "m, 1"]
