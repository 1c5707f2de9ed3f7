"""Times a server's check of the labels in facespan.db, each time after one more edit.

label_check.py PROGRAM [OPTION...]
"""

import http.client
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

EDITS = 5


def main() -> None:
    line = [sys.argv[1], "serve", "--port", "0", "--json", *sys.argv[2:]]
    server = subprocess.Popen(line, stdout=subprocess.PIPE)
    assert server.stdout
    started = json.loads(server.stdout.readline())
    headers = {"Authorization": f"Bearer {started['token']}", "Content-Type": "application/json"}

    def ask(route: str, body: object = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", started["port"])
        method, text = ("POST", json.dumps(body)) if body else ("GET", None)
        connection.request(method, f"/api/{route}", text, headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return json.load(response)

    try:
        ask("checks")
        times = []
        for person in range(EDITS):
            face = ask(f"faces?name=Person+{person}&limit=1")["faces"][0]["id"]
            ask("edits/name", {"faces": [face], "name": f"Person {100 + person}"})
            start = time.perf_counter()
            checked = ask("checks")
            times.append(time.perf_counter() - start)
        status = Path(f"/proc/{server.pid}/status").read_text()
        peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    finally:
        server.terminate()
        server.wait()
    found = f"{len(checked['faces'])} faces flagged, after {EDITS} were named wrongly"
    print(json.dumps({"seconds": median(times), "peak_mb": peak, "resting_mb": 0, "answer": found}))


if __name__ == "__main__":
    main()
