"""Your features, network and moves as one module. The trainers save it as TorchScript, in network.pt."""

import torch
from torch import Tensor, nn

from .features import features, mirror_sign
from .moves import CONTROLS, MOVES
from .network import Network
from .state import State


class Policy(nn.Module):
    def __init__(self, example: State) -> None:
        super().__init__()
        self.network = Network(features(example).shape[-1], MOVES)
        self.moves = torch.tensor([[float(move.get(control, 0)) for control in CONTROLS] for move in MOVES])

    def observe(self, state: State) -> Tensor:
        return features(state)

    def controls(self, state: State, move: Tensor) -> Tensor:
        """From the number of each kart's move to its controls. In the mirror, left and right change places."""
        controls = self.moves[move]
        return torch.cat([controls[:, :1] * mirror_sign(state)[:, None], controls[:, 1:]], 1)

    def forward(self, state: State) -> Tensor:
        return self.controls(state, self.network(self.observe(state)).argmax(1))
