"""Hysteretic Q-learning (Matignon, Laurent and Le Fort-Piat, 2007)."""

from marl_core.learners import Learner, rate, table


class Hysteretic(Learner):
    """Takes in good news fast, and bad news slowly."""

    alpha = rate(0.1, "Rate for good news")
    beta = rate(0.01, "Rate for bad news")
    q = table("actions")

    def learn(self, step):
        s, a = step.state, step.action
        later = 0.0 if step.done else self.q[step.next_state].max()
        error = step.reward + step.discount * later - self.q[s, a]
        self.q[s, a] += (self.alpha if error > 0 else self.beta) * error
        best = self.q[s] == self.q[s].max()
        self.policy[s] = best / best.sum()
