"""Trains the net that finds balls and rims, on rendered scenes. See models/NOTICE.md.

python tools/court_net/train.py FOLDER_OF_PORTRAITS FOLDER_OF_BACKDROPS court.onnx
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import render
import torch
from torch import Tensor, nn
from torch.nn import functional

SCENES = 40_000
STEPS = 20_000
BATCH = 32
CROP = 128
STRIDE = 8
EMPTY_WEIGHT = 2.5  # A real frame has far more around its one ball than a crop has.


def layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CourtNet(nn.Module):  # type: ignore[misc]
    """As CenterNet (Zhou and others, 2019). For each cell of 8 x 8 pixels, for the ball and then
    the rim: the logit that its centre is there, where in the cell, and its radius as a log."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            layer(6, 16, 2), layer(16, 32, 2), layer(32, 48, 2), layer(48, 48)
        )
        self.middle = nn.Sequential(layer(48, 64, 2), layer(64, 64))
        self.coarse = nn.Sequential(layer(64, 64, 2), layer(64, 64))
        self.merged = layer(64, 48)
        self.head = nn.Sequential(layer(48, 48), nn.Conv2d(48, 8, 1))
        self.head[1].bias.data = torch.tensor([-4.0, 0, 0, 0, -4, 0, 0, 1])

    def forward(self, planes: Tensor) -> Tensor:
        fine = self.fine(planes)
        middle = self.middle(fine)
        middle = self.merged(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        return self.head(fine + functional.interpolate(middle, scale_factor=2))


class Stacked(nn.Module):  # type: ignore[misc]
    """facespan gives a net one RGB picture, so the changes come as a second under the frame."""

    def __init__(self, net: CourtNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, picture: Tensor) -> Tensor:
        return self.net(picture.reshape(1, 6, -1, picture.shape[3]))


def batch_of(scenes: list[render.Scene]) -> tuple[Tensor, Tensor]:
    """Crops, and for each cell and kind: how near a centre is, the offset to it, and the radius."""
    cells = CROP // STRIDE
    rows, columns = np.mgrid[:cells, :cells]
    targets = np.zeros((len(scenes), 2, 4, cells, cells), np.float32)
    crops = []
    for scene, target in zip(scenes, targets, strict=True):
        left, top = np.random.randint(0, render.SIDE - CROP + 1, 2)
        crop = scene.planes[top : top + CROP, left : left + CROP]
        is_mirrored = render.happens(0.5)
        crops.append(cv2.flip(crop, 1) if is_mirrored else crop)
        for kind, things in zip(target, (scene.balls, scene.rims), strict=True):
            for x, y, radius in things:
                across = (CROP - (x - left + 0.5) if is_mirrored else x - left + 0.5) / STRIDE
                dx, dy = across - columns - 0.5, (y - top + 0.5) / STRIDE - rows - 0.5
                near = 0.99 * np.exp(-(dx**2 + dy**2) / (2 * max(0.75, 0.3 * radius / STRIDE) ** 2))
                near[(np.abs(dx) <= 0.5) & (np.abs(dy) <= 0.5)] = 1
                size = np.full_like(dx, np.log(radius / STRIDE))
                kind[:] = np.where(near > kind[0], [near, dx, dy, size], kind)
    planes = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2).bfloat16()
    # Another exposure and white balance each time, so that no scene is learnt by heart.
    gains = torch.randn(len(scenes), 1, 1, 1) * 0.15 + torch.randn(len(scenes), 6, 1, 1) * 0.05
    return planes.mul_((gains.exp() / 64).bfloat16()).sub_(1.5), torch.from_numpy(targets)


def loss_of(outputs: Tensor, targets: Tensor) -> Tensor:
    """The focal loss of the centres, and the absolute error of places and sizes around them."""
    outputs = outputs.float().reshape(targets.shape)
    logits, near = outputs[:, :, 0], targets[:, :, 0]
    sure = logits.sigmoid()
    focal = torch.where(
        near == 1,
        (1 - sure) ** 2 * functional.softplus(-logits),
        EMPTY_WEIGHT * (1 - near) ** 4 * sure**2 * functional.softplus(logits),
    )
    errors = (outputs[:, :, 1:] - targets[:, :, 1:]).abs() * torch.tensor([1, 1, 2]).view(3, 1, 1)
    return (focal.sum() + 0.4 * (errors.sum(2) * near * (near > 0.4)).sum()) / len(targets)


def backdrops_in(path: Path) -> list[list[render.Picture]]:
    """A photo, or three frames in a row from many places of a video. It must show no ball."""
    video = cv2.VideoCapture(str(path))
    frames = []
    while (frame := video.read()[1]) is not None:
        scale = min(render.BACKDROP_SIDE / max(frame.shape), 1)
        frames.append(cv2.resize(frame[..., ::-1], None, None, scale, scale, cv2.INTER_AREA))
    return [frames[i : i + 5 : 2] for i in range(len(frames) - 4)] or [frames]


def rendered(portraits: Path, backdrops: Path, count: int) -> list[render.Scene]:
    faces = [cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for path in sorted(portraits.iterdir())]
    drawn = [[render.backdrop(faces)] for _ in range(count // 30)]
    real = [backdrops_in(path) for path in sorted(backdrops.iterdir())]
    real += 2 * [source for source in real if len(source) > 1]  # Only the videos have people.
    sources = [drawn] * len(real) + real + [[[face] for face in faces]] * 3
    return [render.scene(sources, faces) for _ in range(count)]


def train(net: CourtNet, scenes: list[render.Scene], steps: int) -> None:
    net.train().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, steps, pct_start=0.08)
    recent = 0.0
    for step in range(1, steps + 1):
        planes, targets = batch_of(render.chance.sample(scenes, BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = net(planes)
        loss = loss_of(outputs, targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        recent += loss.item()
        if step % 250 == 0:
            print(f"step {step} of {steps}: loss {recent / 250:.3f}", flush=True)
            recent = 0


def export(net: CourtNet, path: Path) -> None:
    torch.onnx.export(
        Stacked(net).eval(),
        (torch.zeros(1, 3, 128, 64),),
        path,
        input_names=["picture"],
        output_names=["cells"],
        dynamic_axes={"picture": {2: "height", 3: "width"}, "cells": {2: "rows", 3: "columns"}},
        dynamo=False,
    )


def main(portraits: Path, backdrops: Path, path: Path) -> None:
    np.random.seed(0)
    torch.manual_seed(0)
    net = CourtNet()
    train(net, rendered(portraits, backdrops, SCENES), STEPS)
    export(net, path)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
