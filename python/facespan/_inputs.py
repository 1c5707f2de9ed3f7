"""From what users have to what the library takes."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, Image, ImageOps

from facespan import _core
from facespan._core import InputError

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame

FileName: TypeAlias = str | os.PathLike[str]
Photo: TypeAlias = FileName | NDArray[Any] | Image.Image
Photos: TypeAlias = Photo | Iterable[Photo]
Samples: TypeAlias = Union[Iterable[Photo], ArrayLike, "DataFrame"]
Scheduler: TypeAlias = Union[str, "Client", None]


def existing(name: FileName) -> Path:
    """Raises the usual OSError, such as FileNotFoundError, if nothing has that name."""
    os.stat(name)  # noqa: PTH116  (Path would take "" for the working folder.)
    return Path(name)


def _from_pil(image: Image.Image) -> NDArray[Any]:
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow's own conversion would clip 16 bits to white.
        return np.asarray(image).astype(np.uint16)
    if image.mode == "F":
        return np.asarray(image)
    if image.has_transparency_data:
        return np.asarray(image.convert("RGBA"))
    return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))


def _eight_bits(array: NDArray[Any]) -> NDArray[np.uint8]:
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        return (array >> 8).astype(np.uint8)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"an image holds numbers, not {array.dtype}")
    white = 1 if array.dtype.kind in "bf" else 255
    low, high = array.min(), array.max()
    slack = 1e-3  # Resizing and filtering overshoot a little.
    if not -slack <= low <= high <= white + slack:
        raise InputError(
            f"an image of {array.dtype} runs from 0 to {white}, not from {low} to {high}; "
            "scale it, or convert it to uint8"
        )
    return np.asarray(np.rint(array * (255 / white)), np.uint8)


def _on_white(array: NDArray[np.uint8]) -> NDArray[np.uint8]:
    colour, alpha = array[..., :-1], array[..., -1:].astype(np.uint16)
    return ((colour * alpha + 255 * (255 - alpha)) // 255).astype(np.uint8)


def as_photo(photo: Photo) -> Path | NDArray[np.uint8]:
    """A path, or grey or RGB pixels. An array that is that already is not copied."""
    if isinstance(photo, str | os.PathLike):
        return existing(photo)
    if not isinstance(photo, Image.Image) and not hasattr(photo, "__array__"):
        raise TypeError(f"a photo is a path, an array or a PIL image, not {type(photo).__name__}")
    array = _from_pil(photo) if isinstance(photo, Image.Image) else np.asarray(photo)
    shape = array.shape
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or array.shape[2] > 4 or array.size == 0:
        raise InputError(
            "an image has the shape (height, width) or (height, width, up to 4 channels), "
            f"not {shape}"
        )
    pixels = _eight_bits(array)
    return np.ascontiguousarray(_on_white(pixels) if pixels.shape[2] in (2, 4) else pixels)


def is_one_photo(photos: object) -> bool:
    """Whether it is one path or image. A last axis of up to four is taken for channels."""
    if isinstance(photos, str | os.PathLike | Image.Image):
        return True
    shape: tuple[int, ...] = getattr(photos, "shape", ())
    return len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)


def as_photos(photos: Any) -> list[Path | NDArray[np.uint8]]:
    several = isinstance(photos, Iterable) and not is_one_photo(photos)
    return [as_photo(photo) for photo in (photos if several else [photos])]


def as_paths(inputs: FileName | Iterable[FileName]) -> list[FileName]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)


def holds_images(samples: Any) -> bool:
    """Whether the items are photos, as against rows of numbers."""
    if hasattr(samples, "shape") and len(samples.shape) != 1:
        return len(samples.shape) > 2
    return isinstance(samples, Iterable) and is_one_photo(next(iter(samples), None))


def as_samples(samples: Any) -> _core.Samples:
    if not hasattr(samples, "shape"):
        samples = list(samples)
    if holds_images(samples):
        return _core.Samples([as_photo(photo) for photo in samples])
    numbers = np.ascontiguousarray(samples, dtype=np.float32)
    if numbers.ndim != 2:
        raise InputError(f"samples are images, or rows of numbers, not of shape {numbers.shape}")
    result = _core.Samples(numbers)
    result.columns = [str(name) for name in getattr(samples, "columns", [])]
    return result


def as_names(labels: Iterable[object], what: str) -> list[str]:
    if isinstance(labels, str) or getattr(labels, "ndim", 1) != 1:
        raise TypeError(f"{what} must be a flat list or array, with one for each sample")
    names: list[str] = []
    for label in labels:
        # NaN is the one value that differs from itself; pandas' NA will not even say.
        if label is None or str(label) in ("", "<NA>") or label != label:
            raise InputError(f"sample {len(names)} is missing from the {what}")
        names.append(str(label))
    return names


def cluster_at(scheduler: Scheduler) -> AbstractContextManager[object]:
    if scheduler is None:
        return nullcontext()
    try:
        from facespan._dask import connected  # Dask is optional, and slow to import.
    except ModuleNotFoundError as error:
        raise InputError(f"a scheduler needs the package 'distributed': {error}") from error
    return connected(scheduler)
