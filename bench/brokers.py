"""An MQTT broker on loopback, from the build environment, and a subscriber that misses nothing."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

from cameras import PASSWORD

PREFIX = Path(os.environ.get("FACESPAN_ENVS", Path(__file__).parent.parent / ".envs")) / "build"


def wait_for(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Message(NamedTuple):
    topic: str
    payload: bytes
    arrival: float


class Broker:
    """It asks for a password, and keeps its sessions when it is stopped. `settings` add to that."""

    def __init__(self, folder: Path, settings: str = "") -> None:
        self.port = free_port()
        self.url = f"mqtt://faces:{PASSWORD}@127.0.0.1:{self.port}"
        self.file = folder / "mosquitto.conf"
        passwords = folder / "mosquitto.passwords"
        line = ["-c", "-b", str(passwords), "faces", PASSWORD]
        subprocess.run([PREFIX / "bin/mosquitto_passwd", *line], check=True)
        # The user counts only if it is root, whose files it could not read as anyone else.
        self.file.write_text(
            f"user root\nlog_dest none\npassword_file {passwords}\npersistence true\n"
            f"persistence_location {folder}\nlistener {self.port} 127.0.0.1\n{settings}"
        )
        self.subscribers: list[subprocess.Popen[str]] = []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        for process in [*self.subscribers, self.process]:
            process.kill()
            process.wait()

    def start(self) -> None:
        self.process = subprocess.Popen([PREFIX / "sbin/mosquitto", "-c", self.file], text=True)
        wait_for(self.is_listening)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def client(self, name: str) -> list[str]:
        login = f"-h 127.0.0.1 -p {self.port} -u faces -P {PASSWORD} -q 1"
        return [str(PREFIX / f"bin/mosquitto_{name}"), *login.split()]

    def subscribe(self) -> list[Message]:
        """A list that gets the retained messages, and grows with every later one."""
        session = ["-c", "-i", f"subscriber-{len(self.subscribers)}"]
        line = [*self.client("sub"), *session, "-t", "#", "-F", "%x %t"]
        process = subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
        self.subscribers.append(process)
        messages: list[Message] = []
        is_ready = threading.Event()

        def read() -> None:
            assert process.stdout
            for text in process.stdout:
                payload, _, topic = text.rstrip("\n").partition(" ")
                if topic == "ready":
                    is_ready.set()
                else:
                    messages.append(Message(topic, bytes.fromhex(payload), time.monotonic()))

        threading.Thread(target=read, daemon=True).start()
        while not is_ready.wait(0.05):
            subprocess.run([*self.client("pub"), "-t", "ready", "-m", "1"], check=True)
        return messages
