"""Your network. Change anything, as long as `forward` takes and returns the same."""

import torch
from torch import Tensor, nn

WIDTH = 192


class Network(nn.Module):
    def __init__(self, features: int, moves: list[dict[str, float]]) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(features, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
        )
        for layer in self.hidden:
            if isinstance(layer, nn.Linear):
                nn.init.orthogonal_(layer.weight)  # torch's own start is so small that it learns slowly
        self.scores = nn.Linear(WIDTH, len(moves))
        # Untrained, it should mostly drive. A kart that often brakes or calls a rescue never finds out about the puck.
        self.scores.bias.data = torch.tensor(
            [move.get("acceleration", 0) - 3.0 * move.get("rescue", 0) for move in moves]
        )

    def forward(self, features: Tensor) -> Tensor:
        """From (N, features) to a score for each move, (N, moves). A kart makes the move with the highest."""
        return self.scores(self.hidden(features))
