from .player import Team

__all__ = ["Team"]
