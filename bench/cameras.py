"""Cameras on loopback that play frames in a loop, by the clock, over HTTP or RTSP."""

import base64
import re
import struct
import threading
import time
from collections.abc import Callable, Iterator
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Self

PASSWORD = "hunter2"
CREDENTIALS = base64.b64encode(f"admin:{PASSWORD}".encode())
SDP = (
    b"v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=camera\r\nc=IN IP4 0.0.0.0\r\nt=0 0\r\n"
    b"m=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
)


def h264_frames(stream: bytes) -> list[bytes]:
    """Parts a raw stream that has one slice to a frame."""
    frames = [b""]
    for unit in re.split(b"\0?\0\0\1", stream)[1:]:
        frames[-1] += b"\0\0\1" + unit
        if unit[0] & 31 in (1, 5):
            frames.append(b"")
    return frames[:-1]


def fragments_of(unit: bytes, most: int = 60_000) -> list[bytes]:
    """A unit that is too long for a packet goes as RFC 6184's FU-A."""
    if len(unit) <= most:
        return [unit]
    return [
        bytes([unit[0] & 224 | 28, (at == 1) << 7 | (at + most >= len(unit)) << 6 | unit[0] & 31])
        + unit[at : at + most]
        for at in range(1, len(unit), most)
    ]


class Camera(ThreadingTCPServer):
    """`frames` are JPEG files for "http", and from h264_frames for "rtsp". It asks for a password.

    Its clock starts with its first viewer.
    """

    daemon_threads = True

    def __init__(self, scheme: str, frames: list[bytes], rate: float) -> None:
        super().__init__(("127.0.0.1", 0), Viewer)
        self.frames, self.rate = frames, rate
        self.shown = f"{scheme}://127.0.0.1:{self.server_address[1]}/door"
        self.url = self.shown.replace("://", f"://admin:{PASSWORD}@")
        self.start = 0.0
        self.off_until = 0.0
        self.viewers = 0
        self.requests = 0

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.drop(1e9)
        self.shutdown()
        self.server_close()

    def drop(self, seconds: float) -> None:
        """Ends every connection, and takes none for so long."""
        self.off_until = time.monotonic() + seconds

    def is_on(self) -> bool:
        return time.monotonic() > self.off_until

    def play(self) -> Iterator[tuple[int, bytes]]:
        self.start = self.start or time.monotonic()
        self.viewers += 1
        number = int((time.monotonic() - self.start) * self.rate)
        while self.is_on():
            frames = self.frames  # They may be replaced at any time.
            yield number, frames[number % len(frames)]
            number += 1
            time.sleep(max(self.start + number / self.rate - time.monotonic(), 0))


class Viewer(StreamRequestHandler):
    server: Camera

    def handle(self) -> None:
        try:
            while self.server.is_on() and self.answer():
                pass
        except OSError:
            return

    def answer(self) -> bool:
        """Returns whether to wait for another request."""
        request = b"".join(iter(lambda: self.rfile.readline().lstrip(b"\r\n"), b""))
        method = request.partition(b" ")[0]
        self.server.requests += bool(method)
        number = re.search(rb"CSeq: \d+\r\n", request)

        def reply(status: bytes, headers: bytes = b"", body: bytes = b"") -> None:
            start = (
                b"RTSP/1.0 %s\r\n%s" % (status, number[0])
                if number
                else b"HTTP/1.0 %s\r\n" % status
            )
            self.wfile.write(start + headers + b"\r\n" + body)

        if method and CREDENTIALS not in request:
            reply(b"401 Unauthorized", b'WWW-Authenticate: Basic realm="camera"\r\n')
            return bool(number)
        if method == b"GET":
            reply(b"200 OK", b"Content-Type: multipart/x-mixed-replace; boundary=frame\r\n")
            self.send_each(self.as_part)
        elif method == b"DESCRIBE":
            reply(b"200 OK", b"Content-Length: %d\r\n" % len(SDP), SDP)
        elif method:
            reply(b"200 OK", b"Session: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n")
        if method == b"PLAY":
            self.sent = 0
            self.send_each(self.as_packets)
        return method not in (b"", b"GET", b"PLAY")

    def send_each(self, wrap: Callable[[int, bytes], bytes]) -> None:
        for number, frame in self.server.play():
            self.wfile.write(wrap(number, frame))

    def as_part(self, _: int, jpeg: bytes) -> bytes:
        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        return head + jpeg + b"\r\n"

    def as_packets(self, number: int, frame: bytes) -> bytes:
        """One RTP packet for each unit or fragment, within the RTSP connection."""
        packets = b""
        units = [part for unit in frame.split(b"\0\0\1")[1:] for part in fragments_of(unit)]
        for unit in units:
            self.sent += 1
            kind = 96 | (128 if unit is units[-1] else 0)
            stamp = round(number * 90_000 / self.server.rate) % 2**32
            packet = struct.pack(">BBHII", 128, kind, self.sent % 2**16, stamp, 1) + unit
            packets += struct.pack(">cBH", b"$", 0, len(packet)) + packet
        return packets
