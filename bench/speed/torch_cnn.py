"""The net and the training of facespan's `cnn` stage in PyTorch, with its advice for the CPU:
channels last, a fused optimiser, and bfloat16 where the processor has it."""

from typing import Any

import torch
from numpy.typing import NDArray
from timing import THREADS
from torch import nn
from torch.nn import functional

BATCH = 128
SHIFT = 0.08


def make_net() -> Any:
    layers: list[Any] = []
    depth = 1
    for block, channels in enumerate((32, 64, 128, 160)):
        if block > 0:
            layers.append(nn.MaxPool2d(2))
        for _ in range(2 if block > 0 else 1):
            convolution = nn.Conv2d(depth, channels, 3, padding=1, bias=False)
            layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
            depth = channels
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(depth, 7)]
    return nn.Sequential(*layers, *head).to(memory_format=torch.channels_last)


def standardized(images: Any) -> Any:
    spread, mean = torch.std_mean(images, (2, 3), keepdim=True)
    return ((images - mean) / (spread + 0.02)).to(memory_format=torch.channels_last)


def distorted(images: Any) -> Any:
    zoom, turn, right, down = SHIFT * (2 * torch.rand(4, len(images)) - 1)
    flip = torch.randint(2, (len(images),)) * 2 - 1
    cosine, sine = (1 + zoom) * torch.cos(2 * turn), (1 + zoom) * torch.sin(2 * turn)
    warps = torch.stack([cosine * flip, -sine, 2 * right, sine * flip, cosine, 2 * down], 1)
    grid = functional.affine_grid(warps.view(-1, 2, 3), images.shape, align_corners=False)
    return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)


def train(rows: NDArray[Any], labels: NDArray[Any]) -> Any:
    torch.set_num_threads(THREADS)
    torch.manual_seed(0)
    images, targets = torch.from_numpy(rows).view(-1, 1, 48, 48), torch.from_numpy(labels).long()
    net = make_net()
    batches = torch.randperm(len(images)).split(BATCH)
    optimizer = torch.optim.AdamW(net.parameters(), 0.004, weight_decay=0.1, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = 0.004 * min(done / 0.15, (1 - done) / 0.85)
        inputs = standardized(distorted(images[batch]))
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = functional.cross_entropy(net(inputs), targets[batch], label_smoothing=0.1)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return net.eval()


def accuracy(net: Any, rows: NDArray[Any], labels: NDArray[Any]) -> float:
    images = standardized(torch.from_numpy(rows).view(-1, 1, 48, 48))
    with torch.inference_mode():
        scores = torch.cat([net(part) + net(part.flip(3)) for part in images.split(BATCH)])
    return float((scores.argmax(1).numpy() == labels).mean())
