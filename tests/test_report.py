"""The HTML report, in a real browser."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
from throwers import write_trial

SMALL = "resize(23, 28)"


@pytest.fixture
def report(facespan, browser, tmp_path):
    """Evaluates, and opens the report offline. The page may raise no error and fetch nothing."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))

    def open_report(*arguments):
        facespan("evaluate", *arguments, "--report", "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        assert not faults
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield open_report
    context.close()
    assert not faults


def titles(page):
    return set(page.locator("h3").all_inner_texts())


def saved(page, title, kind="CSV"):
    figure = page.locator("figure", has=page.get_by_role("heading", name=title, exact=True))
    with page.expect_download() as download:
        figure.get_by_role("button", name=kind).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_comparison_shows_what_fits_it(report, demo_faces):
    tuned = f"{SMALL} | pca(components=[10, 40]) | lda | knn"
    page = report(
        demo_faces, "--split", "first:5", "-p", tuned, "-p", f"{SMALL} | mlp(hidden=9, epochs=5)"
    )

    assert "The better of 2 pipelines has an accuracy of" in page.inner_text("#answer")
    assert titles(page) >= {
        "Error of each pipeline", "Is the difference more than noise?", "Photos per person",
        "Eigenfaces", "Fisherfaces", "Variance summed", "Reconstructions", "CMC",
        "Tuning components of pca",
        "Learning curve by examples", "Cost by iteration", "Weights of the hidden units",
        "The photos in two dimensions", "Confusion matrix", "Mistakes", "The hardest people",
    }  # fmt: skip
    assert "--split first:5" in page.inner_text("pre")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.locator(".chart").count() == page.locator(".chart:has(svg)").count()

    assert re.search(r"(?m)^s\d+/\d+\.pgm$", page.locator(".mistakes .picture").first.inner_text())

    mistakes = len(saved(page, "Mistakes").splitlines())
    page.select_option("select", index=1)
    assert len(saved(page, "Mistakes").splitlines()) > mistakes


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            ["--positive", "s1", "-p", f"{SMALL} | lda | logistic"],
            {"The axis that parts the two classes", "ROC"},
        ),
        (
            ["--task", "verify", "-p", f"{SMALL} | pca(components=20)"],
            {"ROC", "DET", "The worst false matches"},
        ),
        (["--task", "complete", "-p", f"{SMALL} | ridge"], {"True against completed images"}),
        (["--strangers", 0.25, "-p", f"{SMALL} | knn"], {"Among strangers"}),
    ],
)
def test_each_task_has_its_figures(report, demo_faces, arguments, expected):
    assert titles(report(demo_faces, "--split", "first:5", *arguments)) >= expected


def test_names_stay_text_in_the_page_its_charts_and_its_tables(report, tmp_path):
    names = [
        "</script><img src=x onerror=alert(1)>",
        "<a href='https://example.org'>a</a>",
        "=1+1",
        "李雷 {title} &amp;",
    ]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["x", "y", "label"], *([i, i * i % 7, names[i % 4]] for i in range(40))]
        )

    page = report("t.csv", "-p", "knn", "--title", "<i>{style}</i>")

    assert page.title() == page.inner_text("h1") == "<i>{style}</i>"
    assert page.locator("main img, main a").count() == 0
    assert set(names) <= set(page.locator("td").all_inner_texts())
    chart = ElementTree.fromstring(saved(page, "Confusion matrix", "SVG"))
    assert {name if len(name) <= 22 else name[:21] + "…" for name in names} <= set(chart.itertext())
    cells = {row[0] for row in csv.reader(saved(page, "Each class").splitlines())}
    assert cells == {"Class", *names} - {"=1+1"} | {"'=1+1"}


def test_perfect_results_keep_the_axes_within_100_percent(report, tmp_path):
    names = ["a", "b", "c", "A name that goes on and on " * 5]
    rows = [f"{i % 4 * 100 + i / 10},{names[i % 4]}" for i in range(80)]
    (tmp_path / "t.csv").write_text("\n".join(["x,label", *rows]))

    page = report("t.csv", "-p", "knn", "--task", "verify", "--claims", "all")

    def layout(title):
        chart = page.get_by_role("img", name=title, exact=True)
        return chart.evaluate(
            "({_fullLayout: {xaxis, yaxis, _size}}) => [xaxis.range, yaxis.range, _size]"
        )

    for title, end in {"ROC": 1, "CMC": 1, "DET": 0}.items():  # The last is in powers of ten.
        assert end <= layout(title)[1][1] < end + 0.05
    assert layout("DET")[0][1] < 0.05
    assert min(layout("Confusion matrix")[2][side] for side in "wh") > 180
    assert "distance of at most" in saved(page, "At the match threshold")
    assert saved(page, "ROC").startswith('"Curve","False accepts","True accepts","Threshold"')


def test_every_chart_is_saved_as_svg(report, facespan, demo_faces, tmp_path):
    title = "<a href='x'>../李雷</a> & co"
    call = [
        demo_faces,
        "--split",
        "per-class:3",
        "--repeats",
        2,
        "--gradient-check",
        "--figures",
        "out",
    ]
    call += ["-p", f"{title}: {SMALL} | pca(30) | knn", "-p", f"{SMALL} | logistic(epochs=9)"]
    page = report(*call)

    files = {file.name: ElementTree.parse(file).getroot() for file in (tmp_path / "out").iterdir()}
    shown = page.locator(".chart").evaluate_all("(all) => all.map((chart) => chart.ariaLabel)")
    # The page shows one pipeline's confusions at a time.
    assert sorted(root[0].text for root in files.values()) == sorted([*shown, "Confusion matrix"])
    assert {f"learning-curve-by-examples-pipeline-{n}.svg" for n in (1, 2)} <= set(files)
    assert "gradient-check-pipeline-2.svg" in files
    assert {f"1. {title}", "± one standard deviation over the splits"} <= set(
        files["error-of-each-pipeline.svg"].itertext()
    )
    assert len(files["cmc.svg"].findall("{*}polygon")) == 2
    texts = [text for root in files.values() for text in root.itertext()]
    assert max(float(text[:-1]) for text in texts if re.fullmatch(r"[\d.]+%", text)) == 100
    eigenfaces = page.locator("figure", has=page.get_by_role("heading", name="Eigenfaces"))
    assert eigenfaces.locator("img").count() == 1 + 20

    (tmp_path / "out/cmc.svg").write_text("<svg>my own</svg>")
    assert "not an earlier output" in facespan.error(
        "evaluate", demo_faces, "-p", "resize(8) | knn", "--split", "first:1", "--figures", "out"
    )
    assert (tmp_path / "out/cmc.svg").read_text() == "<svg>my own</svg>"


def test_a_saved_chart_has_its_points_where_its_axes_say(report, demo_faces, tmp_path):
    page = report(
        demo_faces,
        "--split",
        "first:5",
        "--sweep",
        "--figures",
        "out",
        "-p",
        "pca(components=[10, 5, 20]) | knn",
    )

    root = ElementTree.parse(tmp_path / "out/accuracy-by-components-of-pca.svg").getroot()
    labels = {text.text: text for text in root.findall("{*}text")}
    left, right = (float(labels[tick].get("x")) for tick in ("10", "20"))
    low, high = (float(labels[tick].get("y")) - 4 for tick in ("70%", "100%"))
    points = [
        (
            10 + 10 * (float(dot.get("cx")) - left) / (right - left),
            0.7 + 0.3 * (float(dot.get("cy")) - low) / (high - low),
        )
        for dot in root.findall("{*}circle")[-3:]
    ]
    # scikit-learn names 140, 168 and 171 of the 200.
    assert points == [
        pytest.approx(point, rel=0.003) for point in [(5, 0.7), (10, 0.84), (20, 0.855)]
    ]
    assert "Accuracy by components of pca" in titles(page)
    assert page.locator("tr.best").count() == 0


def test_groups_are_shown_side_by_side_and_among_strangers(report, demo_faces, tmp_path):
    rows = [
        f"{demo_faces}/s{p}/{n}.pgm,s{p},{'fm'[p % 2]},{p % 4 // 2}"
        for p in range(1, 41)
        for n in range(1, 7)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["path,person,sex,age", *rows]))

    page = report(
        "t.csv",
        "--split",
        "first:3",
        "--strangers",
        0.5,
        "--by",
        "sex",
        "--by",
        "age",
        "-p",
        "resize(2) | knn",
        "-p",
        f"{SMALL} | knn",
    )

    assert titles(page) >= {
        "Accuracy in each group, side by side",
        "Each group among strangers",
        "Is the difference within a group more than noise?",
    }
    result = json.loads(page.text_content("#evaluation"))["results"][0]
    assert list(result["by"]) == ["f, 0", "f, 1", "m, 0", "m, 1"]
    assert 1 / 60 <= result["open_set"]["false_accept_rate"][0] < 1.3 / 60


def test_scores_by_group(report, tmp_path):
    groups = ["<b>a</b>", "=b", "sample class"]
    rows = [
        f"{i % 30},{j % 30},{groups[i % 3]},{groups[j % 3]},{(i * j) % 17 + 9 * (i % 30 == j % 30)}"
        for i in range(60)
        for j in range(i)
    ]
    (tmp_path / "s.csv").write_text("\n".join(["id1,id2,sex1,sex2,score", *rows]))

    page = report("s.csv", "--task", "verify", "--by", "sex", "--false-match-rate", 0.1)

    assert titles(page) >= {"False matches between groups", "DET of each group", "ROC"}
    cells = [row[0] for row in csv.reader(saved(page, "At one threshold").splitlines())]
    assert cells == ["Group", "<b>a</b>", "'=b", "sample class", "All"]
    assert page.locator(".chart").count() == page.locator(".chart:has(svg)").count()


def test_throws_have_their_curves_and_the_shooters_consistency(report, tmp_path):
    for number, knee in enumerate([108, 110, 112] * 4 + [70]):
        write_trial(
            tmp_path / f"set/{number}.json",
            ["made", "missed"][number % 2],
            knee=knee,
            elbow=120 + number / 2,
        )

    page = report("set", "-p", "throw | impute | knn", "--permutations", 20)

    assert titles(page) >= {"Knee angle", "Elbow angle", "What chance alone reaches"}
    assert "Wrist angle" not in titles(page)
    knee = list(csv.reader(saved(page, "Consistency").splitlines()))[1]
    assert knee[0] == "Knee at dip (°)"
    assert float(knee[2]) == pytest.approx((12 * 110 + 70) / 13, abs=0.01)
    assert "12.json" in saved(page, "Unusual throws")
