"""The jobs: who runs each, the ratio that is aimed at, and how an answer is judged."""

import json
import sys
from collections.abc import Callable
from functools import partial

from commands import COMMANDS
from job import BUILD, HERE, INPUTS, OPENCV_PYTHON, PROGRAM, PYTHON, RELEASED, Job, Peer
from naming_score import judge_names


def naming(title: str, folder: str, targets: tuple[float, float]) -> Job:
    script = str(HERE / "naming_peers.py")
    return Job(
        title,
        lambda _: [str(BUILD / "bench/naming"), folder],
        [
            Peer(
                "face_recognition", [sys.executable, script, "face_recognition", folder], targets[0]
            ),
            Peer("OpenCV", [OPENCV_PYTHON, script, "opencv", folder], targets[1]),
        ],
        partial(judge_names, INPUTS / folder / "truth.json"),
    )


def judge_frames(answer: list[list[str | None]], _: object) -> str:
    truth = json.loads((INPUTS / "frames/truth.json").read_text())
    right = sum(names == own for names, own in zip(answer, truth, strict=True))
    return f"{right} of {len(truth)} frames right"


def frames(title: str, ours: str, theirs: str) -> Job:
    script = str(HERE / "frame_calls.py")
    peer = Peer("OpenCV", [OPENCV_PYTHON, script, theirs], 2)
    return Job(title, lambda _: [PYTHON, script, ours], [peer], judge_frames)


def learning_peer(name: str, function: str, target: float) -> Peer:
    return Peer(name, [sys.executable, str(HERE / "learning_peers.py"), function], target)


def learning(title: str, job: str, measure: str, *peers: tuple[str, str, float]) -> Job:
    return Job(
        title,
        lambda _: [str(BUILD / "bench/learning"), job, "1"],
        [learning_peer(*peer) for peer in peers],
        lambda answer, _: "" if answer is None else measure.format(answer),
    )


def printed_accuracy(output: bytes, _: bytes) -> str:
    printed = json.loads(output)
    if isinstance(printed, dict):
        printed = printed["results"][0]["metrics"]["accuracy"]["mean"]
    return ACCURACY.format(printed)


ACCURACY = "accuracy {:.1%}"
EVALUATE = ["evaluate", "orl", "-p", "pca(40) | knn", "--split", "first:5", "--json", "--quiet"]
WHOLE_PEERS = [sys.executable, str(HERE / "whole_peers.py")]

JOBS = COMMANDS | {
    "lfw": naming("Photos to names: LFW", "lfw", (4, 1.5)),
    "athletes": naming("Photos to names: athletes", "athletes", (4, 1.5)),
    "video": naming("A video to named appearances", "video", (15, 5)),
    "frames-python": frames("31 frames of 640 x 480, one by one, in Python", "python", "opencv"),
    "frames-http": frames("The same over HTTP", "http", "opencv-jpeg"),
    "eigenfaces": learning(
        "Fit 40 eigenfaces on ORL",
        "eigenfaces",
        ACCURACY,
        ("scikit-learn", "eigenfaces_sklearn", 8),
        ("OpenCV", "eigenfaces_opencv", 6),
        ("NumPy Gram matrix", "eigenfaces_numpy", 1.5),
    ),
    "process": Job(
        "The same as a whole process",
        lambda threads: [PROGRAM, *EVALUATE, "--threads", str(threads)],
        [
            Peer("the last release", [RELEASED, *EVALUATE], 1),
            Peer("scikit-learn", [*WHOLE_PEERS, "scikit-learn"], 8),
            Peer("OpenCV", [*WHOLE_PEERS, "OpenCV"], 1.5),
        ],
        printed_accuracy,
        whole_process=True,
    ),
    "counts": learning(
        "Accuracy at every count of eigenfaces from 1 to 100",
        "counts",
        "accuracy {:.1%} at the best",
        ("GridSearchCV", "counts", 100),
    ),
    "ridge": learning(
        "Ridge on ORL, 16 lambdas with leave-one-out",
        "ridge",
        ACCURACY,
        ("RidgeClassifierCV", "ridge", 5),
    ),
    "pca": learning(
        "PCA of 28,709 x 2,304 to 150",
        "pca",
        "{:.3%} of the variance",
        ("covariance_eigh", "pca_covariance", 1.5),
        ("randomized", "pca_randomized", 1.5),
    ),
    "mlp": learning(
        "One Adam epoch of a 2304-200-7 net",
        "mlp",
        ACCURACY,
        ("as much sgemm", "sgemm", 0.7),
        ("MLPClassifier", "mlp", 1.8),
    ),
    "cnn": learning("One cnn epoch on FER2013", "cnn", ACCURACY, ("PyTorch", "cnn", 1.6)),
    "svm": learning("RBF SVM on 5,000 x 150", "svm", ACCURACY, ("SVC", "svm", 3)),
    "csv": learning("Read fer2013.csv", "csv", "pixel sum {:.0f}", ("numpy.loadtxt", "csv", 4)),
    "search": learning(
        "1,000 queries in a million faces, ten nearest each",
        "search",
        "row sum {:.0f}",
        ("Faiss IndexFlatIP", "search", 1),
    ),
}


def on_gallery(command: str, times: int, threads: int) -> list[str]:
    inputs = [f"scan/{copy}" for copy in range(times)] if command == "scan" else []
    options = ["--gallery", f"scanned-{times}.db", "--threads", str(threads), "--quiet"]
    return [PROGRAM, command, *inputs, *options]


def on_repeated_rows(job: str, times: int, _: int) -> list[str]:
    return [str(BUILD / "bench/learning"), job, str(times)]


# The command for so many times the usual size and so many threads, and whether all of it is timed.
GROWTH: dict[str, tuple[Callable[[int, int], list[str]], bool]] = {
    "Growth of scan, from 2,749 photos": (partial(on_gallery, "scan"), True),
    "Growth of cluster, on those galleries": (partial(on_gallery, "cluster"), True),
    "Growth of PCA, from 28,709 rows": (partial(on_repeated_rows, "pca"), False),
    "Growth of the net's epoch, from 28,709 rows": (partial(on_repeated_rows, "mlp"), False),
}
