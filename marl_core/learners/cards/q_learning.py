"""Q-learning's card, and the worked line that all learners with Q-values share."""

from marl_core.learners.cards import Card, Line, Theory, Update, number, term

Q_RULE = (
    r"Q_i(s, a_i) \leftarrow Q_i(s, a_i) + "
    r"\alpha\,[\,r_i + \gamma \max_{a_i'} Q_i(s', a_i') - Q_i(s, a_i)\,]"
)


def q_update(update: Update, symbol: str, entry: int) -> Line:
    old, new = update.before["q"][entry], update.after["q"][entry]
    later = "0"
    if update.discount:
        next_value = (update.error + old - update.reward) / update.discount
        later = rf"{number(update.discount)} \cdot {term(round(next_value, 12))}"
    return Line(
        "The Q-value of what it just did moves towards the target.",
        rf"{symbol} &\leftarrow {symbol} + \alpha\,[\,r + \gamma V(s') - {symbol}\,] \\"
        rf"&= {number(old)} + {number(update.rates['alpha'])} \cdot "
        rf"[\,{number(update.reward)} + {later} - {term(old)}\,] = {number(new)}",
    )


def own_action_update(update: Update) -> list[Line]:
    return [q_update(update, "Q(s, a_i)", update.action)]


Q_LEARNING = Card(
    rule=(Q_RULE,),
    pseudocode=(
        "See the state $s$.",
        r"With chance $\epsilon$ act at random; otherwise take $\arg\max_{a_i} Q_i(s, a_i)$.",
        "See the reward $r_i$ and the next state $s'$.",
        "Update $Q_i(s, a_i)$.",
    ),
    source="Watkins (1989), used by each player as if it were alone.",
    departures="Actions whose values tie share the probability equally.",
    theory=Theory("yes", "no", "no"),
    worked=own_action_update,
)
