"""The cards of minimax-Q, Nash-Q and CE-Q."""

from marl_core.learners.cards import Card, Line, Theory, Update, change
from marl_core.learners.cards.q_learning import q_update

JOINT_RULE = (
    r"Q_j(s, a) \leftarrow Q_j(s, a) + "
    r"\alpha\,[\,r_j + \gamma\, \mathrm{Val}_j(\Gamma_{s'}) - Q_j(s, a)\,]"
)


def stage_game_steps(solution: str, whose: str) -> tuple[str, ...]:
    return (
        rf"See the state $s$, and find {solution} of the stage game $\Gamma_s$.",
        r"With chance $\epsilon$ act at random; otherwise play its own part of that solution.",
        "See the joint action $a$, the rewards and $s'$.",
        f"Update $Q_j(s, a)$ for {whose}.",
    )


def _solved(update: Update) -> list[Line]:
    tables = len(update.before["values"])  # one for each player, or its own alone
    first = min(update.seat, tables - 1) * len(update.before["q"]) // tables
    solved = change(r"\pi", update, "policy") + r"\\" + change(r"\mathrm{Val}", update, "values")
    return [
        q_update(update, "Q(s, a)", first + update.joint),
        Line("Its solution of the stage game follows.", solved),
    ]


MINIMAX_Q = Card(
    rule=(
        JOINT_RULE,
        r"\mathrm{Val}_i(\Gamma_s) = \max_{\pi_i} \min_{a_{-i}} "
        r"\sum_{a_i} \pi_i(a_i)\, Q_i(s, a_i, a_{-i})",
    ),
    pseudocode=stage_game_steps("the minimax policy", "itself alone"),
    source="Littman (1994).",
    departures="It plays any game of two, for its own worst case. In a matrix game α is 1, "
    "since a joint action always pays the same.",
    theory=Theory("no", "yes", "yes"),
    worked=_solved,
)

NASH_Q = Card(
    rule=(JOINT_RULE, r"\mathrm{Val}_j(\Gamma_s) = \sum_a Q_j(s, a) \prod_k \pi_k(a_k)"),
    pseudocode=stage_game_steps("a Nash equilibrium", "every player $j$"),
    source="Hu and Wellman (2003).",
    departures="The rules for choosing among equilibria are ours. With three players it "
    "chooses among the pure ones, and seeks a mixed one if there are none or it is asked to.",
    theory=Theory("no", "in special cases", "yes", "Zero-sum games are one of those cases."),
    worked=_solved,
)

CORRELATED_Q = Card(
    rule=(JOINT_RULE, r"\mathrm{Val}_j(\Gamma_s) = \sum_a Q_j(s, a)\, \pi(a)"),
    pseudocode=stage_game_steps("a correlated equilibrium", "every player $j$"),
    source="Greenwald and Hall (2003).",
    departures="Each player solves for itself, and one random signal that all see picks the "
    "joint action. It follows its part whether or not the others do.",
    theory=Theory("no", "in special cases", "yes", "Zero-sum games are one of those cases."),
    worked=_solved,
)
