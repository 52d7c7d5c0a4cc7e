"""A learner of your own.

marl-lab check FILE     tests it, and says how it does
marl-lab --load FILE    puts it in the app, which takes up every edit that you save
"""

import numpy as np

from marl_core.learners import Learner, rate, table


class CLASS(Learner):
    """Q-learning that moves its policy a little towards the best action."""

    # Each setting gets a slider. There are also number, count, switch and choice.
    alpha = rate(0.1, "Learning rate")
    delta = rate(0.001, "Policy step")

    # Each table has a row for every state, and is drawn under Insides.
    q = table("actions")

    # To see more than your own reward, import Need and declare it:
    # needs = [Need.ACTIONS]

    def learn(self, step):
        """Called after every step. Plain NumPy is compiled; anything else runs, but slowly."""
        s, a = step.state, step.action
        later = 0.0 if step.done else self.q[step.next_state].max()
        error = step.reward + step.discount * later - self.q[s, a]
        self.q[s, a] += self.alpha * error

        # Actions are drawn from self.policy, so each of its rows must sum to 1.
        greedy = np.zeros(step.action_count)
        greedy[self.q[s].argmax()] = 1.0
        self.policy[s] += self.delta * (greedy - self.policy[s])
