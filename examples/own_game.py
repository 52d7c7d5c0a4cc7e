"""A game of your own. To have it in the menus: marl-lab --load examples/own_game.py"""

import numpy as np

from marl_core import games, learners, simulate, solvers

DEUCE, SERVER_AHEAD, RECEIVER_AHEAD, OVER = range(4)

# The server's chance to win a point, by where it aims (row) and what the receiver expects.
point = np.array([[0.4, 0.8], [0.7, 0.5]])

transitions = np.zeros((4, 2, 2, 4))  # [state, server's action, receiver's action, next state]
for state, after_win, after_loss in [
    (DEUCE, SERVER_AHEAD, RECEIVER_AHEAD),
    (SERVER_AHEAD, OVER, DEUCE),
    (RECEIVER_AHEAD, DEUCE, OVER),
]:
    transitions[state, :, :, after_win] = point
    transitions[state, :, :, after_loss] = 1 - point

# The game pays 1 to its winner and -1 to its loser, so a step pays this much on average.
to_server = np.zeros((4, 2, 2))
to_server[SERVER_AHEAD] = point
to_server[RECEIVER_AHEAD] = -(1 - point)

tennis = games.StochasticGame(
    [to_server, -to_server],
    transitions,
    discount=0.95,
    name="Tennis from deuce",
    actions=[["Wide", "Middle"], ["Wide", "Middle"]],
    states=["Deuce", "Ad in", "Ad out", "Over"],
    ends=["Over"],
)

if __name__ == "__main__":
    learned = simulate(tennis, [learners.WoLFPHC()] * 2).final_policy(0)
    print("Deuce is worth", solvers.solve_zero_sum(tennis).values[DEUCE].round(3))
    print("The learned serve is sure of", round(solvers.worst_case_value(tennis, learned), 3))
