"""Training, predicting and evaluating, against the command line and scikit-learn."""

import html
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import facespan as fs
from facespan.sklearn import Classifier, Transformer

EIGENFACES = "resize(23, 28) | pca(components=[5, 20]) | knn"


def without(document, *fields):
    return {name: value for name, value in document.items() if name not in fields}


def test_a_model_trained_on_either_side_is_the_same_file(facespan, people, orl, tmp_path):
    facespan("train", people, "-p", EIGENFACES, "-o", "command.model")
    fs.train(people, pipeline=EIGENFACES).save(tmp_path / "folder.model")
    Classifier(EIGENFACES).fit(*orl).save(tmp_path / "arrays.model")

    photos = people / "s3"
    expected = facespan.lines("predict", "command.model", photos)
    assert {line["class"] for line in expected} == {"s3"}
    for name in ("folder.model", "arrays.model"):
        assert facespan.lines("predict", name, photos) == expected
    loaded = fs.Model.load(tmp_path / "command.model")
    assert [without(one, "input") for one in loaded.predict(photos)] == expected
    assert list(Classifier.load(tmp_path / "command.model").predict(orl[0])) == list(orl[1])


def test_a_table_s_columns_are_found_by_name_on_both_sides(facespan, tmp_path):
    table, labels = load_wine(return_X_y=True, as_frame=True)
    model = fs.train(table, labels, pipeline="standardize | knn")
    model.save(tmp_path / "wine.model")
    backwards = table[table.columns[::-1]]
    backwards.to_csv(tmp_path / "wine.csv", index=False)

    expected = [str(label) for label in labels]
    assert [
        line["class"] for line in facespan.lines("predict", "wine.model", "wine.csv")
    ] == expected
    assert (
        list(pickle.loads(pickle.dumps(model)).predict(backwards).to_frame()["class"]) == expected
    )
    with pytest.raises(ValueError, match="missing.*alcohol"):
        model.predict(table.drop(columns="alcohol"))


def test_completion_keeps_the_visible_half_and_fills_the_other(orl):
    images, labels = orl[0][:, ::4, ::4][:, :, :22], orl[1]
    model = fs.train(images[1::2], labels[1::2], pipeline="ridge", task="complete")
    truth = images[::2] / 255
    half = truth.copy()
    half[:, :, 11:] = 0

    completed = model.complete(half)

    np.testing.assert_allclose(completed[:, :, :11], truth[:, :, :11], atol=1e-6)
    assert np.abs(completed - truth)[:, :, 11:].mean() < np.abs(truth - truth.mean(0)).mean()


def test_evaluate_gives_the_command_s_document(facespan, people, orl):
    expected = facespan.document(
        "evaluate", people, "-p", EIGENFACES, "-p", "resize(8) | ridge", "--split", "kfold:3"
    )
    options = {"pipeline": [EIGENFACES, "resize(8) | ridge"], "split": "kfold:3"}

    assert fs.evaluate(people, **options) == expected
    frame = fs.evaluate(*orl, **options).to_frame()
    assert list(frame.index) == options["pipeline"]
    assert list(frame.accuracy) == [
        one["metrics"]["accuracy"]["mean"] for one in expected["results"]
    ]


def test_a_notebook_gets_the_report_or_a_table_with_names_as_text(orl, tmp_path):
    images, labels = orl[0][:30], [f'<b>"{label}' for label in orl[1][:30]]
    options = {"pipeline": "resize(8) | knn", "split": "first:5"}

    table = fs.evaluate(images, labels, **options)._repr_html_()
    frame = fs.evaluate(images, labels, report=tmp_path / "r.html", **options)._repr_html_()

    assert "<td>resize(8) | knn" in table
    assert "data:image" not in table
    page = re.fullmatch(r'<iframe [^>]*srcdoc="([^"<]*)"></iframe>', frame)[1]
    assert html.unescape(page).endswith((tmp_path / "r.html").read_text().split("<head>", 1)[1])


@pytest.mark.parametrize(
    "estimator",
    [
        Classifier("knn(k=3)"),
        Classifier("ridge"),
        Classifier("logistic"),
        Classifier("mlp(hidden=8, optimizer=lbfgs, epochs=40)"),
        Classifier("svm"),
        Classifier("standardize | pca | lda | ridge(lambda=[0.1, 10])"),
        Classifier(),
        Transformer("impute | standardize | normalize"),
        Transformer("pca"),
        Transformer("kernel_pca"),
        Transformer("nystroem"),
        Transformer("lda"),
    ],
    ids=lambda estimator: estimator.pipeline,
)
def test_estimators_pass_scikit_learn_s_checks(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert not failed
    assert len(results) > 40


def test_a_grid_search_scores_as_scikit_learn_s_own_pipeline_does(orl):
    images, labels = orl[0][:, ::4, ::4], orl[1]
    ours = GridSearchCV(Classifier("pca(9) | knn"), {"pca__components": [1, 3, 20]}, cv=3)
    theirs = GridSearchCV(
        make_pipeline(PCA(svd_solver="full"), KNeighborsClassifier(1)),
        {"pca__n_components": [1, 3, 20]},
        cv=3,
    )

    ours.fit(images, labels)
    theirs.fit(images.reshape(len(images), -1), labels)

    scores = [search.cv_results_["mean_test_score"] for search in (ours, theirs)]
    np.testing.assert_allclose(*scores)
    assert ours.best_estimator_.pipeline == "pca(components=20) | knn"


def test_a_transformer_feeds_scikit_learn_from_a_list_of_paths(people):
    paths = pd.Series(sorted(people.glob("*/*.pgm")))
    labels = paths.map(lambda path: path.parent.name)
    chain = make_pipeline(Transformer("resize(32) | hog | pca(30)"), KNeighborsClassifier(1))
    chain.set_params(transformer__hog__cell=4).fit(paths[::2], labels[::2])

    assert chain[0].pipeline == "resize(32) | hog(cell=4) | pca(30)"
    assert chain.score(paths[1::2], labels[1::2]) > 0.9


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda X, y: fs.train(X, y[1:]), "4 samples, but 3 labels"),
        (lambda X, y: fs.train(X, [1, 1, 2, np.nan]), "sample 3 is missing"),
        (lambda X, y: fs.train(X * np.nan, y), "NaN"),
        (lambda X, y: fs.train(X, y, pipeline="kn"), "did you mean 'knn'"),
        (lambda X, y: fs.train(X, y, pipeline="knn").predict(X[:, :2]), "4 numbers, not 2"),
        (lambda X, y: fs.train(X, y, pipeline="knn").save(__file__), "not an earlier output"),
        (lambda X, y: fs.Model.load(__file__), "cannot use the model"),
        (lambda X, y: Classifier("pca").fit(X, y), "add an estimator"),
        (lambda X, y: Classifier("knn").set_params(svm__c=1), "one stage 'svm'"),
        (lambda X, y: Classifier("knn").set_params(knn__k="1) | svm(c=1"), "not one value"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call(np.eye(4), [1, 1, 2, 2])
