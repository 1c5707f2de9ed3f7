"""Files as cameras write them: TIFFs with thumbnails, DNGs, Live Photos and colour profiles."""

import io
import struct

import numpy as np
from PIL import Image

TEXT, SHORT, LONG, BYTE = 2, 3, 4, 1


class Tiff:
    """Takes the directories from the last to the first, so that each can point to earlier ones."""

    def __init__(self):
        self.data = bytearray(b"II*\0\0\0\0\0")

    def put(self, data):
        self.data += bytes(len(self.data) % 2) + data
        return len(self.data) - len(data)

    def directory(self, tags, following=0):
        entries = b""
        for tag, value in sorted(tags.items()):
            if isinstance(value, str):
                kind, data = TEXT, value.encode() + b"\0"
            elif isinstance(value, bytes):
                kind, data = BYTE, value
            elif isinstance(value, list):
                kind, data = SHORT, struct.pack(f"<{len(value)}H", *value)
            else:
                kind, data = LONG, struct.pack("<I", value)
            count = len(data) // {SHORT: 2, LONG: 4}.get(kind, 1)
            field = data.ljust(4, b"\0") if len(data) <= 4 else struct.pack("<I", self.put(data))
            entries += struct.pack("<HHI", tag, kind, count) + field
        return self.put(struct.pack("<H", len(tags)) + entries + struct.pack("<I", following))

    def picture(self, array, data=None):
        """The tags of an array, or of its JPEG in `data`."""
        height, width, *rest = array.shape
        channels = rest[0] if rest else 1
        stored = data or array.tobytes()
        return {
            256: width,
            257: height,
            258: [8 * array.itemsize] * channels,
            259: [7 if data else 1],
            262: [6 if data else 2 if channels == 3 else 1],
            273: self.put(stored),
            277: [channels],
            278: height,
            279: len(stored),
            339: [3 if array.dtype.kind == "f" else 1] * channels,
        }

    def save(self, path, first):
        self.data[4:8] = struct.pack("<I", first)
        path.write_bytes(self.data)
        return path


def write_tiff(path, array):
    tiff = Tiff()
    return tiff.save(path, tiff.directory(tiff.picture(array)))


def write_thumbnail_first(path, photo, below=True):
    """The photo lies below its thumbnail, or is the next page."""
    tiff = Tiff()
    main = tiff.directory(tiff.picture(np.asarray(photo)))
    small = tiff.picture(np.asarray(photo.resize((24, 24)))) | {254: 1}
    first = tiff.directory(small | {330: main}) if below else tiff.directory(small, main)
    return tiff.save(path, first)


def write_raw(path, photo, preview=None, time=None, orientation=1, tags=None):
    """A DNG of a Bayer sensor that saw the photo, with a JPEG preview or else a thumbnail."""
    light = (np.asarray(photo) / 255) ** 2.2 * 65535
    mosaic = light[..., 1].astype("<u2")
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    tiff = Tiff()
    sensor = {254: 0, 262: [32803], 33421: [2, 2], 33422: bytes([0, 1, 1, 2]), 50717: 65535}
    shown, jpeg = preview or photo.resize((24, 24)), io.BytesIO()
    shown.save(jpeg, "JPEG", quality=95)
    first = tiff.picture(np.asarray(shown), jpeg.getvalue()) | (tags or {})
    first |= {254: 1, 271: "Maker", 272: "Model", 274: [orientation], 50706: bytes([1, 4, 0, 0])}
    first[34665] = tiff.directory({36867: time} if time else {36864: b"0230"})
    # The sensor's values come last, so that half a file still has its directories.
    start = len(tiff.data) + 1024
    described = Tiff().picture(mosaic) | sensor | {273: start}
    place = tiff.directory(first | {330: tiff.directory(described)})
    tiff.data = tiff.data.ljust(start, b"\0") + mosaic.tobytes()
    return tiff.save(path, place)


def write_rw2(path, size, time):
    """A Panasonic RAW file of a dark sensor. Its first directory is not quite a TIFF's."""
    tiff = Tiff()
    tiff.data[2] = ord("U")
    width, height = size
    sensor = {1: b"0310", 2: [width], 3: [height], 9: [1], 10: [12]}
    sensor[280] = tiff.put(bytes(2 * width * height))
    camera = {271: "Panasonic", 272: "Model", 34665: tiff.directory({36867: time})}
    return tiff.save(path, tiff.directory(sensor | camera))


def exif(time=None, offset=None, live=None):
    """Of the camera of write_raw(). `live` is a Live Photo's identifier."""
    tags = Image.Exif()
    tags[272] = "Model"
    values = {36867: time, 36881: offset}
    if live:
        entry = struct.pack(">HHHIII", 1, 17, TEXT, len(live) + 1, 32, 0)
        values[37500] = b"Apple iOS\0\0\1MM" + entry + live.encode() + b"\0"
    tags.get_ifd(34665).update({tag: value for tag, value in values.items() if value})
    return tags


# The columns are red, green and blue in XYZ under D50, as the ICC publishes them.
SRGB = np.array([[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]])
P3 = np.array([[0.5151, 0.2920, 0.1571], [0.2412, 0.6922, 0.0666], [-0.0011, 0.0419, 0.7841]])


def in_wide_gamut(photo):
    """The same colours with P3's primaries and a gamma of 1.8, and the profile that says so."""
    coded = np.asarray(photo) / 255
    light = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    wide = (light @ (np.linalg.inv(P3) @ SRGB).T).clip(0, 1) ** (1 / 1.8)

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    white = xyz([0.9642, 1, 0.8249])
    tags = {b"wtpt": white}
    for i, colour in enumerate([b"r", b"g", b"b"]):
        tags[colour + b"XYZ"] = xyz(P3[:, i])
        tags[colour + b"TRC"] = b"curv" + struct.pack(">IIHH", 0, 1, round(1.8 * 256), 0)
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    header = struct.pack(">I4xI", 128 + len(table + body), 0x02100000) + b"mntrRGB XYZ "
    header = (header.ljust(36, b"\0") + b"acsp").ljust(68, b"\0") + white[8:]
    profile = header.ljust(128, b"\0") + table + body
    return Image.fromarray(np.rint(wide * 255).astype(np.uint8)), profile
