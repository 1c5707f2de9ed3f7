"""A running `facespan serve`, whose every JSON answer is checked against docs/openapi.yaml."""

import http.client
import json
import re
import threading
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import jsonschema
import yaml

DESCRIPTION = yaml.safe_load((Path(__file__).parent.parent / "docs/openapi.yaml").read_text())


def closed(schema):
    """With no field allowed that it does not describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {"additionalProperties": False} if "properties" in schema else {}
    return strict | {key: closed(value) for key, value in schema.items()}


COMPONENTS = closed(DESCRIPTION["components"])


def check_described(method, path, status, media_type, body):
    operation = DESCRIPTION["paths"][re.sub(r"/\d+", "/{id}", path)][method.lower()]
    response = operation["responses"].get(str(status)) or operation["responses"]["default"]
    if "$ref" in response:
        response = COMPONENTS["responses"][response["$ref"].split("/")[-1]]
    if schema := response["content"][media_type.split(";")[0]].get("schema"):
        jsonschema.Draft202012Validator(closed(schema) | {"components": COMPONENTS}).validate(body)


class Served:
    def __init__(self, facespan, *options):
        self.process = facespan.start("serve", "--port", 0, "--json", *options)
        line = self.process.stdout.readline()
        assert line, self.process.communicate()[1]
        started = json.loads(line)
        self.url, self.port, self.token = started["url"], started["port"], started["token"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.notes = self.process.communicate(timeout=60)[1]
        finally:
            self.process.kill()
        assert self.process.returncode == 0

    def send(self, method, target, body=None, headers=None):
        """The response and its bytes, with only the headers given."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, target, body, headers or {})
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def call(self, method, path, query, body=None, headers=None, status=200):
        path = "/api/" + path
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        response, content = self.send(method, f"{path}?{urlencode(query)}", body, headers)
        assert response.status == status, content
        media_type = response.headers["Content-Type"]
        document = json.loads(content) if media_type == "application/json" else content
        check_described(method, path, status, media_type, document)
        return document

    def get(self, route, status=200, **query):
        return self.call("GET", route, query, status=status)

    def post(self, route, status=200, **body):
        headers = {"Content-Type": "application/json"}
        return self.call("POST", route, {}, json.dumps(body), headers, status)

    def upload(self, route, status=200, **fields):
        body = b""
        listed = {name: many if isinstance(many, list) else [many] for name, many in fields.items()}
        for name, value in ((key, one) for key in listed for one in listed[key]):
            is_file = isinstance(value, Path)
            file_name = f'; filename="{value.name}"' if is_file else ""
            head = (
                f'--edge-7f3a\r\nContent-Disposition: form-data; name="{name}"{file_name}\r\n\r\n'
            )
            body += (
                head.encode() + (value.read_bytes() if is_file else str(value).encode()) + b"\r\n"
            )
        headers = {"Content-Type": "multipart/form-data; boundary=edge-7f3a"}
        return self.call("POST", route, {}, body + b"--edge-7f3a--\r\n", headers, status)

    def listen(self, **headers):
        """A list that grows with the server-sent events, and gets None when they end."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers["Authorization"] = f"Bearer {self.token}"
        connection.request("GET", "/api/events", headers=headers)
        response, events = connection.getresponse(), []
        assert (response.status, response.headers["Content-Type"]) == (200, "text/event-stream")

        def read():
            with closing(connection):
                for line in response:
                    if line.startswith(b"data: "):
                        events.append(json.loads(line[6:]))
            events.append(None)

        threading.Thread(target=read, daemon=True).start()
        return events

    def finished_job(self):
        while (job := self.get("status")["job"]) and job["state"] == "running":
            time.sleep(0.05)
        return job

    def run_job(self, kind, **body):
        self.finished_job()
        self.post(f"jobs/{kind}", **body)
        job = self.finished_job()
        assert job["state"] == "done", job
        return job["result"]

    def counts(self):
        return {person["name"]: person["faces"] for person in self.get("people")["people"]}
