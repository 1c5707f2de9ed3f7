"""The GIL, Ctrl-C, and what threads may share."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import facespan as fs
from facespan.sklearn import Classifier

# It would train for hours.
ENDLESS = """
import signal, threading, time, numpy as np, facespan
X, y = np.random.default_rng(0).random((400, 50)), np.arange(400) % 2

def interrupt():
    start = time.process_time()
    while time.process_time() < start + 0.5:  # Each turn needs the GIL.
        time.sleep(0.01)
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts ignoring it.
threading.Thread(target=interrupt).start()
try:
    facespan.evaluate(X, y, pipeline="mlp(hidden=(500, 500), epochs=1000000, patience=0)")
except KeyboardInterrupt:
    print(facespan.train(X, y, pipeline="knn").predict(X[1:2])[0]["class"])
"""


def test_other_threads_run_during_a_call_and_ctrl_c_stops_it_with_the_library_sound():
    done = subprocess.run([sys.executable, "-c", ENDLESS], capture_output=True, timeout=300)
    assert done.stdout == b"1\n", done.stderr


@pytest.mark.usefixtures("networks")
def test_threads_that_share_a_model_and_the_networks_get_the_answers_of_one(orl):
    images, labels = orl
    classifier = Classifier("resize(16) | pca(20) | svm", open_set=False).fit(images, labels)

    def answers(image):
        return (
            fs.detect(image),
            fs.embed(image)[0].embedding.tolist(),
            classifier.model_.predict(image),
            classifier.predict([image]).tolist(),
        )

    alone = [answers(image) for image in images[::8]]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(answers, [*images[::8]] * 2)) == alone * 2
