"""The cards of gradient ascent, IGA and WoLF-IGA."""

from marl_core.learners.cards import Card, Line, Theory, Update, change, number, vector

SEEING = "See the others' current policies, and work out the slope of its expected payoff $V$."


def _stepped(update: Update) -> list[Line]:
    words = "Against the others' policies, each of its actions has this expected payoff."
    stepped = rf"\eta = {number(update.rates['eta'])}, \quad " + change(r"\pi", update, "policy")
    return [
        Line(words, f"EV = {vector(update.after['ev'])}"),
        Line("The policy steps up that slope. What was really played does not matter.", stepped),
    ]


def _judged(update: Update) -> list[Line]:
    values, stepped = _stepped(update)
    now, safe = (update.before[name] @ update.after["ev"] for name in ("policy", "equilibrium"))
    words, sign, pace = ("Winning", ">", "min") if update.winning else ("Losing", r"\le", "max")
    judged = Line(
        f"**{words}:** it compares its policy with its equilibrium strategy.",
        rf"V(x, y) = {number(now)} {sign} V(x^e, y) = {number(safe)} \quad\Rightarrow\quad "
        rf"\ell_{{\{pace}}} = {number(update.rates[f'l_{pace}'])}",
    )
    return [values, judged, stepped]


GRADIENT_ASCENT = Card(
    rule=(r"x \leftarrow x + \eta\, \frac{\partial V(x, y)}{\partial x}",),
    pseudocode=(SEEING, r"Step $\eta$ up the slope, and go back to the nearest valid policy."),
    source="Singh, Kearns and Mansour (2000).",
    departures="With more than two actions, it projects the step onto the simplex.",
    theory=Theory("yes", "no", "yes"),
    worked=_stepped,
)

IGA = Card(
    rule=(r"\frac{dx}{dt} = \frac{\partial V(x, y)}{\partial x} = u\,y + r_{12} - r_{22}",),
    pseudocode=(SEEING, r"Follow the slope for a time $\eta$, staying between 0 and 1."),
    source=GRADIENT_ASCENT.source,
    departures="A computer cannot take infinitely small steps: a second-order integrator "
    "(Adams-Bashforth) follows the path, so that orbits stay closed.",
    theory=Theory("yes", "mean payoffs only", "yes"),
    worked=_stepped,
)

WOLF_IGA = Card(
    rule=(
        r"\frac{dx}{dt} = \ell\, \frac{\partial V(x, y)}{\partial x}",
        r"\ell = \ell_{\min} \text{ if } V(x, y) > V(x^e, y), \text{ else } \ell_{\max}",
    ),
    pseudocode=(
        SEEING,
        "It is winning if its policy earns more than its equilibrium strategy $x^e$ would.",
        r"Follow the slope at the pace $\ell_{\min}$ if winning, else $\ell_{\max}$.",
    ),
    source="Bowling and Veloso (2002).",
    departures="It is integrated as IGA is. Of several equilibria it judges by the most mixed.",
    theory=Theory("yes", "yes", "yes"),
    worked=_judged,
)
