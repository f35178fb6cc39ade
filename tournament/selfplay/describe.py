"""List a driver's inputs and outputs, in the order that its network has them."""

from __future__ import annotations

from agents.driver.driver import DRIVERS
from agents.driver.features import INPUTS
from agents.driver.moves import MOVES
from agents.driver.policy import Policy
from data.support import commands


def main() -> None:
    parser = commands.parser("tournament.selfplay.describe", __doc__)
    parser.add_argument("driver", nargs="?", default="full", help=f"{', '.join(DRIVERS)}, a run or a policy file")
    name = parser.parse_args().driver
    driver = DRIVERS.get(name) or Policy(name).driver
    print(f"{'Inputs':10}{'Name':36}{'Scale':7}Meaning")
    for place, input_name in enumerate(driver.inputs):
        row = INPUTS[input_name]
        print(f"{f'{2 * place}, {2 * place + 1}':10}{input_name:36}{row.scale:<7g}{row.meaning}")
    print(f"\n{'Output':10}{'Name':36}Controls")
    for place, move in enumerate(driver.moves):
        print(f"{place:<10}{move:36}{MOVES[move]}")
    if driver.fires:
        print(f"{len(driver.moves):<10}{'fire':36}Fires if it is above 0")


if __name__ == "__main__":
    commands.run(main)
