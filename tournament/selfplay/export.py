"""Turn a trained driver into one TorchScript network, as the course wants. Play it as `state_agent:FILE.pt`."""

from __future__ import annotations

from pathlib import Path

from agents.driver.policy import KIND, Policy
from data.storage.outputs import check_outputs
from data.storage.weights import weights_file
from data.support import commands


def main() -> None:
    parser = commands.parser("tournament.selfplay.export", __doc__)
    parser.add_argument(
        "policy", type=Path, metavar="RUN", help="a folder from `tournament.selfplay`, or a policy file"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.pt", help="the network")
    options = parser.parse_args()
    if options.output.suffix != ".pt":
        parser.error("the network's name must end in .pt")
    check_outputs([options.output], [weights_file(options.policy, KIND)])
    policy = Policy(options.policy)
    from agents.driver.export import export_network  # after parsing, so that --help does not load torch

    export_network(policy, options.output)
    print(f"Wrote {options.output}. Play it with: python -m tournament.runner state_agent:{options.output} AI")
    if not policy.driver.fires:
        print("It is a basic driver, and the network has no rules, so it will never fire or call a rescue.")


if __name__ == "__main__":
    commands.run(main)
