"""Makes a wheel that needs no conda from an environment that has the conda package.

Usage: make_wheel.py PREFIX DIST
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main as auditwheel
from elftools.elf.elffile import ELFFile
from licences import write_licences

HERE = Path(__file__).parent
TAG = "cp312-abi3-linux_x86_64"  # nanobind has the stable ABI from Python 3.12.
GLIBC = re.compile(r"(lib(c|m|mvec|dl|rt|anl|nsl|pthread|resolv|util)|ld-linux-x86-64)\.so")
FFTW = "libfftw3.so.3"

# libvips's other modules bring Poppler and ImageMagick, and are never called.
VIPS_MODULES = ("vips-heif.so", "vips-jxl.so")

# OpenVINO opens these by name, from the folder that it lies in itself.
OPENVINO_PARTS = (
    "libopenvino_ir_frontend.so.????",
    "libopenvino_onnx_frontend.so.????",
    "openvino-*/libopenvino_intel_cpu_plugin.so",
)

# One upright face for each script. The five CJK fonts have the same characters.
FONTS = re.compile(r"NotoSans(?!Display|Mono|CJK(hk|jp|kr|tc))\w*(?<!UI)-VF\.ttf")


def run(*line: str | Path) -> str:
    return subprocess.check_output(line, text=True)


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target


def needs_of(binary: Path, prefix: Path) -> dict[str, Path]:
    """The libraries that it names, less glibc, FFTW and facespan itself."""
    return {
        name: (prefix / "lib" / name).resolve(strict=True)
        for name in run("patchelf", "--print-needed", binary).split()
        if not (name == FFTW or GLIBC.match(name) or name.startswith("libfacespan"))
    }


def libraries_of(binaries: Iterable[Path], prefix: Path) -> set[Path]:
    found: set[Path] = set()
    left = set(binaries)
    while left:
        needed = set(needs_of(left.pop(), prefix).values())
        left |= needed - found
        found |= needed
    return found


def detach(binary: Path, prefix: Path, rpath: str) -> None:
    """Makes a copy fit to be loaded anywhere, beside anything."""
    run("strip", "--strip-unneeded", binary)
    # SQLite and OpenBLAS go by several names, and would be carried and loaded once for each.
    renamings = [
        word
        for name, library in needs_of(binary, prefix).items()
        for word in ("--replace-needed", name, library.name)
    ]
    if renamings:
        run("patchelf", *renamings, binary)

    # conda writes its prefix into libraries, which would load their plugins from there.
    nowhere = b"/nonexistent".ljust(len(bytes(prefix)), b"/")[: len(bytes(prefix))]
    content = bytearray(binary.read_bytes().replace(bytes(prefix), nowhere))

    # A symbol that is GNU_UNIQUE is shared even with the libstdc++ that NumPy loads, and their
    # locales would then be mixed up. So each becomes GLOBAL, in the upper half of its st_info.
    with binary.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym").header
    for info in range(table.sh_offset + 4, table.sh_offset + table.sh_size, table.sh_entsize):
        if content[info] >> 4 == 10:
            content[info] = 1 << 4 | content[info] & 15
    binary.write_bytes(content)

    if FFTW in run("patchelf", "--print-needed", binary):
        drop_fftw(binary)
    run("patchelf", "--set-rpath", rpath, binary)


def drop_fftw(library: Path) -> None:
    """It is under the GPL, and facespan asks for no Fourier transform. One would abort."""
    calls = re.findall(r"U (fftw_\w+)", run("nm", "--dynamic", library))
    renamings = library.with_name("renamings")
    renamings.write_text("".join(f"{call} abort\n" for call in calls))
    run("patchelf", "--rename-dynamic-symbols", renamings, library)
    run("patchelf", "--remove-needed", FFTW, library)
    renamings.unlink()


def lay_package(prefix: Path, package: Path, libraries: Path) -> list[Path]:
    """With the layout of an installation inside it. Returns what it took from other packages."""
    (installed,) = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages/facespan")}
    shutil.copytree(installed, package, ignore=shutil.ignore_patterns("__pycache__"))
    share = shutil.copytree(prefix / "share/facespan", package / "share/facespan")
    modules = [next(prefix.glob(f"lib/vips-modules-*/{name}")) for name in VIPS_MODULES]
    soname = run("patchelf", "--print-soname", prefix / "lib/libfacespan.so").strip()
    plugins = [f"lib/{file.name}" for file in prefix.glob("lib/libfacespan_*_plugin.so")]
    own = (f"lib/{soname}", *plugins, "lib/libfacespan_commands.so", "bin/facespan")
    binaries = [
        package / "_core.abi3.so",
        *(copy(prefix / name, package / name) for name in own),
        *(copy(module, package / "lib/vips" / module.name) for module in modules),
    ]
    parts = [next(prefix.glob(f"lib/{pattern}")) for pattern in OPENVINO_PARTS]
    binaries += [copy(part, package.with_suffix(".libs") / part.name) for part in parts]
    needed = libraries_of(binaries, prefix)
    for binary in binaries:
        to_lib = os.path.relpath(package / "lib", binary.parent)
        detach(binary, prefix, f"$ORIGIN/{to_lib}:{libraries}")
    for library in needed:
        detach(copy(library, libraries / library.name), prefix, "$ORIGIN")

    fonts = [font for font in prefix.glob("fonts/*") if FONTS.fullmatch(font.name)]
    for font in [*fonts, HERE / "fonts.conf"]:
        copy(font, share / "fonts" / font.name)
    authorities = prefix / "ssl/cacert.pem"
    copy(authorities, share / authorities.name)
    return [*needed, *modules, *parts, *fonts, authorities]


def lay_wheel(prefix: Path, root: Path, libraries: Path) -> None:
    carried = lay_package(prefix, root / "facespan", libraries)
    installed = next(prefix.glob("lib/python3.*/site-packages/facespan-*.dist-info"))
    about = root / installed.name
    copy(installed / "METADATA", about / "METADATA")
    shutil.copytree(installed / "licenses", about / "licenses")
    write_licences(prefix, carried, about / "licenses")
    (about / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    command = copy(HERE / "launcher.py", about.with_suffix(".data") / "scripts/facespan")
    command.write_text("#!python\n" + command.read_text())
    command.chmod(0o755)


def take_only_glibc_for_granted(scratch: Path) -> None:
    """auditwheel leaves out libstdc++, GLib, zlib and X11, but ours are newer than a machine's."""
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
    for one in policies:
        one["lib_whitelist"] = [name for name in one["lib_whitelist"] if GLIBC.match(name)]
        one["blacklist"] = {}
        for versions in one["symbol_versions"].values():
            for library in set(versions) - {"GLIBC"}:
                del versions[library]
    policy._POLICY_JSON_MAP[Libc.GLIBC] = scratch / "policy.json"
    policy._POLICY_JSON_MAP[Libc.GLIBC].write_text(json.dumps(policies))


if __name__ == "__main__":
    prefix, dist = (Path(argument).absolute() for argument in sys.argv[1:])
    with TemporaryDirectory() as name:
        scratch = Path(name)
        lay_wheel(prefix, scratch / "root", scratch / "libraries")
        run("wheel", "pack", "--dest-dir", scratch, scratch / "root")
        take_only_glibc_for_granted(scratch)
        (wheel,) = scratch.glob("*.whl")
        # The libraries choose their vector instructions when they run.
        sys.argv[1:] = ["repair", "--disable-isa-ext-check", "--wheel-dir", str(dist), str(wheel)]
        sys.exit(auditwheel())
