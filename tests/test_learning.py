import copy

import pytest
import torch

from vision.learning import muon


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("shape", [(8, 24), (24, 8)])
def test_muon_carries_on_from_the_state_of_torchs_and_takes_the_same_step(monkeypatch, precision, shape):
    monkeypatch.setattr(muon, "fastest_float", lambda device_type: precision)
    torch.manual_seed(0)
    theirs = torch.randn(shape)
    reference = torch.optim.Muon([theirs], lr=0.1, weight_decay=0.05, adjust_lr_fn="match_rms_adamw")
    theirs.grad = torch.randn(shape)
    reference.step()
    ours, before = theirs.clone(), theirs.clone()
    optimiser = muon.Muon([ours], 0.05)
    optimiser.load_state_dict(copy.deepcopy(reference.state_dict()))  # as 0.1.0's checkpoints hold it
    ours.grad = theirs.grad = torch.randn(shape)
    reference.step()
    optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - before).norm()
    assert muon.orthogonalise(ours).dtype == precision
