"""What the solvers say about a matrix game, in words."""

import streamlit as st

from marl_core import outcomes, solvers
from marl_core.games import MatrixGame, joint_action_names
from marl_core.step import Floats
from marl_ui.palette import in_player_color
from marl_ui.text import listed, plain, rounded

MOST_LISTED = 12


def _mix(chances: Floats, names: tuple[str, ...] | list[str]) -> str:
    used = [
        (chance, plain(name)) for chance, name in zip(chances, names, strict=True) if chance > 1e-6
    ]
    return (
        used[0][1]
        if len(used) == 1
        else " + ".join(f"{chance:.3g} {name}" for chance, name in used)
    )


def _paid(game: MatrixGame, payoffs: Floats) -> str:
    return ", ".join(
        rounded(own, game.reward_spread(seat) / 10) for seat, own in enumerate(payoffs)
    )


def _equilibria(game: MatrixGame) -> list[str]:
    found, names = outcomes.equilibria(game), game.action_names
    if game.players == 2:
        sets = solvers.equilibrium_sets(found)
    else:
        sets = [tuple(own[None] for own in profile) for profile in found]  # type: ignore[misc]
    lines = []
    for corners in sets[:MOST_LISTED]:
        parts = []
        for seat, own in enumerate(corners):
            mixes = [_mix(one, names[seat]) for one in own[:8]]
            words = (
                mixes[0] if len(own) == 1 else "any mix of " + listed(f"({one})" for one in mixes)
            )
            parts.append(in_player_color(seat, words))
        single = all(len(own) == 1 for own in corners)
        paid = f" pays {_paid(game, solvers.expected_payoffs(game, [own[0] for own in corners]))}"
        lines.append(" / ".join(parts) + paid * single)
    return lines + [f"and {len(sets) - MOST_LISTED} more"] * (len(sets) > MOST_LISTED)


def describe(game: MatrixGame) -> None:
    st.markdown("**Nash equilibria**\n" + "".join(f"\n- {line}" for line in _equilibria(game)))
    if not solvers.lists_all_equilibria(game):
        st.caption(
            "With three players every pure equilibrium is listed, but mixed ones may be missing."
        )
    joint = solvers.correlated_equilibrium(game).ravel()
    advice = _mix(joint, [f"({name})" for name in joint_action_names(game)])
    paid = _paid(game, game.payoffs.reshape(game.players, -1) @ joint)
    st.markdown(f"**The best correlated equilibrium** pays {paid}: {advice}.")
    beaten = [
        f"{listed(plain(game.action_names[seat][action]) for action in own)} for Player {seat + 1}"
        for seat, own in enumerate(solvers.dominated_actions(game))
        if own
    ]
    st.markdown(f"**Strictly dominated:** {'; '.join(beaten) or 'no action'}.")
