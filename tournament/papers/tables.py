"""The tables that are settled by matches."""

from __future__ import annotations

from tournament.engine.game import kart_names
from tournament.papers.lab import Lab, Row, record

_METHODS = ("pointer_agent", "heatmap_agent", "straight_agent", "paper_agent", "our_agent")
_SELFPLAY = {
    "Default": (),
    "No adaptive difficulty": ("--difficulty", 1),
    "Result-driven swapper": ("--swapper", "result"),
    "No swapper": ("--swapper", "none"),
    "No reward decay": ("--reward_decay", 0),
    "Absolute observations": ("--observation", "absolute"),
    "Really poor observations": ("--observation", "poor"),
}


def karts(lab: Lab) -> list[Row]:
    teams = {kart: f"paper_agent_true:{kart}" for kart in kart_names(None)}
    standings = lab.play("AI", list(teams.values()), lab.size.kart_games)
    ranked = sorted(teams, key=lambda kart: standings[teams[kart]]["losses"] - standings[teams[kart]]["wins"])
    return [{"Chaser": kart, **record(standings[teams[kart]])} for kart in ranked]


def l2(lab: Lab) -> list[Row]:
    size, rows = lab.size, []
    frames = lab.collect(("zamboni", "spotter_trainer"), size.l2_frames, size.graphics, "frames")
    for penalty in ("1e-3", "1e-4", "1e-5", "1e-6"):
        flags = ("--preset", "paper", "--l2", penalty, "--epochs", size.l2_epochs)
        model = lab.run("vision.train", frames, *flags, output=penalty)
        report = lab.evaluate(frames, model)
        figures = {"ROC-AUC": report["roc_auc"], "PR-AUC": report["pr_auc"], "Error (px)": report["mae_px"]}
        standings = lab.play("paper_agent", ["AI"], size.l2_games, "--model", model)
        cells = {name: "" if value is None else f"{value:.3g}" for name, value in figures.items()}
        rows.append({"L2": penalty, **cells, **record(standings["paper_agent"])})
    return rows


def methods(lab: Lab) -> list[Row]:
    rows = []
    for opponent, teams in (("AI", _METHODS), ("straight_agent", _METHODS[:2])):
        standings = lab.play(opponent, teams, lab.size.method_games)
        rows += [{"Team": team, "Against": opponent, **record(standings[team])} for team in teams]
    return rows


def selfplay(lab: Lab) -> list[Row]:
    size, rows = lab.size, []
    # The difficulty rises once a round, so a shorter run needs larger steps to reach full pace.
    budget = ("--samples", size.selfplay_samples, "--epsilon", min(1, 0.2 / size.selfplay_samples))
    for number, (name, flags) in enumerate(_SELFPLAY.items()):
        teams = [
            f"state_agent:{lab.run('tournament.selfplay', *budget, *flags, '--seed', seed, output=f'{number}-{seed}')}"
            for seed in range(size.selfplay_seeds)
        ]
        standings = lab.play("AI", teams, size.selfplay_games)
        by_seed = ", ".join(f"{standings[team]['scored']['value']:.2f}" for team in teams)
        rows.append({"Setting": name, **record(standings["AI"], reverse=True), "Goals, by seed": by_seed})
    return rows
