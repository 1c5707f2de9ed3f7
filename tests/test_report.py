"""The HTML report, in a real browser."""

import csv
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


def saved(page, title):
    figure = page.locator("figure", has=page.get_by_role("heading", name=title, exact=True))
    with page.expect_download() as download:
        figure.get_by_role("button").click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_comparison_shows_what_fits_it(report, demo_faces):
    tuned = f"{SMALL} | pca(components=[10, 40]) | lda | knn"
    page = report(
        demo_faces, "--split", "first:5", "-p", tuned, "-p", f"{SMALL} | mlp(hidden=9, epochs=5)"
    )

    assert "The better of 2 pipelines has an accuracy of" in page.inner_text("#answer")
    assert titles(page) >= {
        "Error of each pipeline", "Is the difference more than noise?", "Samples per class",
        "Eigenfaces", "Fisherfaces", "Variance summed", "Reconstructions", "CMC",
        "Tuning components of pca",
        "Learning curve by examples", "Cost by iteration", "Weights of the hidden units",
        "The samples in two dimensions", "Confusion matrix", "Mistakes", "The hardest classes",
    }  # fmt: skip
    assert "--split first:5" in page.inner_text("pre")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.locator(".chart").count() == page.locator(".chart:has(svg)").count()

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
        (["--task", "verify", "-p", f"{SMALL} | pca(components=20)"], {"ROC", "DET"}),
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
    chart = ElementTree.fromstring(saved(page, "Confusion matrix"))
    assert set(names) <= set(chart.itertext())
    cells = {row[0] for row in csv.reader(saved(page, "Each class").splitlines())}
    assert cells == {"Class", *names} - {"=1+1"} | {"'=1+1"}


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
