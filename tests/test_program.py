"""What all the commands have in common: help, completion, and the layers that the build checks."""

import re
import subprocess
from pathlib import Path

import pytest
from manual import ROOT
from videos import TOOLS

CHECK_LAYERS = ROOT / "cmake/check_layers.cmake"


def test_every_help_has_an_example_and_the_shared_options(facespan):
    waiting, seen = [[]], []
    while waiting:
        command = waiting.pop()
        text = facespan(*command, "--help").stdout
        listed = text.partition("SUBCOMMANDS:")[2].partition("Example:")[0]
        waiting += [[*command, name] for name in re.findall(r"^  (\w+)", listed, re.MULTILINE)]
        seen.append(command)
        assert " ".join(["facespan", *command]) in text.partition("Example:")[2]
        assert not command or all(
            name in text for name in ("--json", "--quiet", "--threads", "--seed")
        )
    assert ["people", "merge"] in seen


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ide", ["identify"]),
        ("people re", ["rename"]),
        ("people merge --g", ["--gallery"]),
        ("identify party.jpg --top 2 --ann", ["--annotate"]),
        ("--ver", ["--version"]),
        ("identify pe", []),  # Which leaves it to the names of files.
    ],
)
def test_bash_completes_commands_and_options(facespan, typed, offered):
    script = f"""{facespan("completion", "bash").stdout}
        COMP_WORDS=(facespan {typed}); COMP_CWORD={len(typed.split())}
        _facespan; echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered


def test_an_unknown_shell_is_refused(facespan):
    assert "bash, zsh and fish" in facespan.error("completion", "csh")


@pytest.mark.parametrize(
    ("header", "allowed"),
    [("facespan/core/files.h", True), ("facespan/cli/parser.h", False), ("../cli/parser.h", False)],
)
def test_the_build_refuses_a_header_from_a_later_module(tmp_path, header, allowed):
    (tmp_path / "pca.cc").write_text(f'#include <vector>\n#include "{header}"\n')
    command = [TOOLS / "cmake", f"-DFOLDER={tmp_path}", "-DALLOWED=core,learn", "-P", CHECK_LAYERS]
    assert (subprocess.run(command, capture_output=True, check=False).returncode == 0) == allowed


def test_libraries_are_loaded_by_the_commands_that_use_them(with_networks, demo_faces):
    def loaded(*arguments):
        messages = with_networks.start(*arguments, LD_DEBUG="files").communicate()[1]
        names = ("avcodec", "onnxruntime", "protobuf", "dnnl", "matio", "opencv_dnn", "poppler")
        return {name for name in names if f"file=lib{name}." in messages}

    with_networks("detect", demo_faces / "s1/1.pgm")  # The first run compares the engines.
    assert loaded("--version") == set()
    assert loaded("detect", demo_faces / "s1/1.pgm") == set()
    assert loaded("detect", Path(__file__).parent / "fixtures/b-frames/h264.mp4") == {"avcodec"}
