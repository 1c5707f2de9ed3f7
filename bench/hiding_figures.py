"""Whether blurred copies show the right people.

Usage: hiding_figures.py DATA
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def facespan(folder: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    command = [str(part) for part in (ROOT / "build/bin/facespan", *arguments, "--json")]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 3):
        sys.exit(run.stderr)
    return [json.loads(line) for line in run.stdout.splitlines()]


def write_frames(video: Path, folder: Path, step: int = 1) -> None:
    folder.mkdir(parents=True)
    chosen = ["-vf", f"select=not(mod(n\\,{step}))", "-fps_mode", "passthrough"]
    ffmpeg = [str(ROOT / ".envs/build/bin/ffmpeg"), "-v", "error", "-i", str(video)]
    subprocess.run([*ffmpeg, *chosen, str(folder / "%04d.bmp")], check=True)


def kept_person(folder: Path, video: Path) -> None:
    """The person is enrolled from the first frame."""
    write_frames(video, folder / "people/Signer", step=10**6)
    facespan(folder, "enroll", "people")
    (line,) = facespan(folder, "identify", video, "--blur", "out", "--keep", "Signer")
    write_frames(folder / line["copy"], folder / "frames")
    frames = facespan(folder, "identify", "frames")
    named = sum(any(face["name"] for face in frame["faces"]) for frame in frames)
    print(f"{video.name}: the kept person is named in {named} of {len(frames)} frames")


def hidden_crowd(folder: Path, video: Path) -> None:
    """Each face of every tenth frame is enrolled as a person of its own."""
    write_frames(video, folder / "frames", step=10)
    facespan(folder, "detect", "frames", "--crop", "crops")
    rows = [f"{crop},{crop.stem}" for crop in sorted((folder / "crops").glob("*.png"))]
    (folder / "faces.csv").write_text("\n".join(["path,name", *rows]))
    facespan(folder, "enroll", "faces.csv")
    (line,) = facespan(folder, "detect", video, "--blur", "out")
    write_frames(folder / line["copy"], folder / "copied")
    for kind in ("frames", "copied"):
        faces = [face for frame in facespan(folder, "identify", kind) for face in frame["faces"]]
        matched = sum(face["similarity"] >= face["threshold"] for face in faces)
        print(f"{video.name}, {kind}: {matched} of {len(faces)} faces match an enrolled one")


def each_in_turn(folder: Path, people: Path) -> None:
    """All are labelled. Each is hidden in their own photos and in the next person's."""
    facespan(folder, "enroll", people)
    names = sorted(person.name for person in people.iterdir())
    hidden = bare = others_hidden = others_shown = 0
    for name, other in zip(names, [*names[1:], names[0]], strict=True):
        inputs = (people / name, people / other)
        for line in facespan(folder, "identify", *inputs, "--blur", name, "--hide", name):
            covered, shown = ([one["name"] for one in line[key]] for key in ("hidden", "visible"))
            if Path(line["path"]).parent.name == name:
                hidden += name in covered
                bare += name not in covered and bool(shown)
            else:
                others_hidden += other in covered
                others_shown += other in shown
    print(f"{people.name}: {hidden} of their faces hidden and {bare} visible;")
    print(f"  {others_hidden} of the others' hidden and {others_shown} visible")


def main(data: Path) -> None:
    signs = [data / f"video/intel/{sign}.mkv" for sign in ("again", "yes", "book")]
    for measure, inputs in [
        (kept_person, signs),
        (hidden_crowd, sorted(data.glob("video/scenes/*.mp4"))),
        (each_in_turn, [data / "groups/fgnet"]),
    ]:
        for path in inputs:
            with TemporaryDirectory() as scratch:
                measure(Path(scratch), path)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
