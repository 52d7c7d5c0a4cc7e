"""The cards of JAL, CJAL and fictitious play."""

from marl_core.learners.cards import Card, Line, Theory, Update, change
from marl_core.learners.cards.q_learning import q_update

EV_RULE = (
    r"Q_i(s, a) \leftarrow Q_i(s, a) + "
    r"\alpha\,[\,r_i + \gamma \max_{a_i'} EV(s', a_i') - Q_i(s, a)\,]"
)
MODELLING = (
    r"See the state $s$. With chance $\epsilon$ act at random; otherwise take "
    r"$\arg\max_{a_i} EV(s, a_i)$.",
    "See the joint action $a$, the reward $r_i$ and $s'$.",
    r"Count the others' actions in the model $\hat\pi$.",
    "Update $Q_i(s, a)$.",
)


def _jal(update: Update) -> list[Line]:
    return [
        Line("It counts what the other just did.", change(r"\hat\pi", update, "model")),
        q_update(update, "Q(s, a)", update.joint),
        Line("It best-responds to its model.", change(r"\pi", update, "policy")),
    ]


def _cjal(update: Update) -> list[Line]:
    words = "It counts what the others did beside this action, which changes the action's value."
    return [q_update(update, "Q(s, a)", update.joint), Line(words, change("EV", update, "ev"))]


def _fictitious_play(update: Update) -> list[Line]:
    return [
        Line("Each action's average takes in this round.", change("EV", update, "ev")),
        Line("It plays the best of them.", change(r"\pi", update, "policy")),
    ]


JAL = Card(
    rule=(
        r"EV(s, a_i) = \sum_{a_{-i}} Q_i(s, a_i, a_{-i}) \prod_{j \ne i} \hat\pi_j(s, a_j)",
        EV_RULE,
    ),
    pseudocode=MODELLING,
    source="Claus and Boutilier (1998); JAL-OM in the lecture.",
    departures="Forgetting is our addition. By default only games with episodes have a little.",
    theory=Theory("yes", "no", "no"),
    worked=_jal,
)

CJAL = Card(
    rule=(
        r"EV(s, a_i) = \sum_{a_{-i}} Q_i(s, a_i, a_{-i})\, \hat\pi(a_{-i} \mid s, a_i)",
        EV_RULE,
    ),
    pseudocode=("For the first $N$ steps keep to the start policy, and count.", *MODELLING),
    source="Banerjee and Sen (2007).",
    departures="The warm-up of 400 steps is our choice. In a matrix game it does not "
    "explore after that, unless you set ε.",
    theory=Theory("yes", "no", "no"),
    worked=_cjal,
)

FICTITIOUS_PLAY = Card(
    rule=(r"EV(a_i) = \frac1t \sum_{\tau \le t} u_i(a_i, a_{-i}^\tau)",),
    pseudocode=(
        r"Take $\arg\max_{a_i} EV(a_i)$, and see the others' actions.",
        "Add what each action would have paid against them to its average $EV$.",
    ),
    source="Brown (1951).",
    departures="With three players it responds to the others' joint frequencies.",
    theory=Theory("yes", "frequencies only", "no"),
    worked=_fictitious_play,
)
