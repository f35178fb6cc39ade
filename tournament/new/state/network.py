"""Your network. Change anything, as long as `forward` takes and returns the same."""

from torch import Tensor, nn

WIDTH = 192


class Network(nn.Module):
    def __init__(self, features: int, moves: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(features, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
        )
        self.scores = nn.Linear(WIDTH, moves)

    def forward(self, features: Tensor) -> Tensor:
        """From (N, features) to a score for each move, (N, moves). A kart makes the move with the highest."""
        return self.scores(self.hidden(features))
