"""usage: draw_shards.py RANK FOLDER. One of two ranks, which gather their draws on loopback."""

import os
import sys
from pathlib import Path

import torch
from torch import distributed

from specgrad.torch import Beta, Dirichlet, Gamma


def draw(rank, ranks):
    """This rank's rows of each sample: from a seed, and from PyTorch's generator."""
    shapes = torch.logspace(-3, 3, 6 * 37).view(6, 37).chunk(ranks)[rank]
    offset = rank * shapes.numel()
    torch.manual_seed(7)
    return torch.stack(
        [
            distribution.rsample(seed=seed, offset=offset)
            for distribution in (Gamma(shapes, 0.3), Beta(shapes, 2.0), Dirichlet(shapes))
            for seed in (11, None)
        ]
    )


if __name__ == "__main__":
    rank, folder = int(sys.argv[1]), Path(sys.argv[2])
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    distributed.init_process_group("gloo", (folder / "store").as_uri(), rank=rank, world_size=2)
    shard = draw(rank, 2)
    shards = [torch.empty_like(shard) for _ in range(2)]
    distributed.all_gather(shards, shard)
    if rank == 0:
        torch.save(torch.cat(shards, 1), folder / "gathered")
    distributed.destroy_process_group()
