"""What the soccer and grid views say, against checks that share none of their arithmetic."""

import re
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import linprog

from marl_core import Experiment, Refusal, Simulation, games, learners, solvers
from marl_core.engine import training
from marl_core.games.transitions import transitions
from marl_core.studies.runner import as_table
from marl_exhibits import load, presets
from marl_exhibits.kinds import (
    Challenger,
    FirstMoves,
    LearningCurves,
    Positions,
    Training,
    TrainingSweep,
)
from marl_exhibits.kinds.training import sentence_for
from marl_exhibits.result import computed
from marl_exhibits.scenes import episodes
from marl_exhibits.tasks import Results
from marl_exhibits.text.episodes import episode_words, record_words, sampling_note

SOCCER = games.soccer()


def numbers(words):
    return [float(number.replace("−", "-")) for number in re.findall(r"−?\d+(?:\.\d+)?", words)]


def minimax_value(payoffs):
    below = np.hstack([-payoffs.T, np.ones((5, 1))])
    bounds = [(0, 1)] * 5 + [(None, None)]
    return -linprog([0] * 5 + [-1], below, np.zeros(5), [[1] * 5 + [0]], [1], bounds).fun


def test_the_sentence_of_every_position_for_both_players():
    perfect = Positions(experiment=Experiment(SOCCER, [learners.Perfect()] * 2, 1))
    results, table = computed(perfect.work()), transitions(SOCCER)
    values, names = solvers.solve_zero_sum(SOCCER).values, SOCCER.action_names[0]
    later = SOCCER.discount * ~table.done * values[table.next_states]
    stage_games = (table.rewards[0] + later).mean(axis=2).reshape(-1, 5, 5)
    without_saddle = 0
    for state, stage_game in enumerate(stage_games):
        value = minimax_value(stage_game)
        assert value == pytest.approx(values[state], abs=1e-6)
        has_saddle = stage_game.max(axis=0).min() - stage_game.min(axis=1).max() < 1e-6
        without_saddle += not has_saddle
        for seat, (matrix, worth) in enumerate([(stage_game, value), (-stage_game.T, -value)]):
            words = perfect.but(state=state, piece=seat).display(results).sentence
            floors = matrix.min(axis=1)
            assert numbers(words)[-1] == pytest.approx(worth, abs=6e-5)
            assert ("no random choice is needed" in words) == has_saddle
            if floors.max() > worth - 1e-6:
                safe = [names[move] for move in np.flatnonzero(floors > worth - 1e-6)]
                assert f": {' or '.join(safe)} alone guarantees" in words
                continue
            assert words.startswith("Here one must choose at random")
            assert numbers(words)[0] == pytest.approx(floors.max(), abs=6e-5)
            assert numbers(words)[0] < numbers(words)[-1]
            mix = dict(re.findall(r"(\w+) (\d+)%", words))
            chances = np.array([float(mix.get(name, 0)) / 100 for name in names])
            assert (chances @ matrix).min() > worth - 0.01
    assert without_saddle == 56


@pytest.mark.parametrize("seat", [0, 1])
def test_the_record_in_100_games_is_what_playing_them_gives(seat):
    shown = Training(experiment=presets.soccer())
    results = computed(shown.work())
    policy = shown.checkpoints(results)[-1].tables[seat]["policy"].astype(float)
    reply = solvers.exact_best_response(SOCCER, policy, seat).policy
    pair = [reply, policy] if seat else [policy, reply]
    steps = training.episodes_of(training.frozen(SOCCER, pair), 100_000).steps
    count, rewards = (steps["finished"] + steps["cut_short"]).sum(), steps["rewards"][:, seat]
    words = shown.display(results).sentence
    said = re.search(rf"{'AB'[seat]} wins (\d+) and loses (\d+)", words).groups()
    played = [100 * (rewards == reward).sum() / count for reward in (1, -1)]
    assert list(map(float, said)) == pytest.approx(played, abs=1.7)
    assert "A's wins fall at step 750,000" in words


def test_one_badly_learned_position_can_take_away_nearly_all_wins():
    """Each slump of minimax-Q's after a good spell, with a position put right at a time."""
    exact = solvers.solve_zero_sum(SOCCER).policies[0]

    def against_the_worst(policy):
        pair = [policy, solvers.exact_best_response(SOCCER, policy).policy]
        return pair, solvers.exact_match(SOCCER, pair).won

    restored = []
    for seed in range(8):
        simulation, best = Simulation(presets.soccer().but(seed=seed), samples=1), 0
        simulation.advance(200_000)
        while not simulation.finished:
            simulation.advance(50_000)
            policy = simulation.policies()[0].copy()
            pair, won = against_the_worst(policy)
            if best > 30 and won < 5:
                states = training.episodes_of(training.frozen(SOCCER, pair), 2000).steps["state"]
                mended = [
                    np.where(np.arange(760)[:, None] == state, exact, policy)
                    for state, _ in Counter(states.tolist()).most_common(10)
                ]
                restored.append(any(against_the_worst(piece)[1] > 25 for piece in mended))
                break
            best = max(best, won)
    assert len(restored) >= 3
    assert np.mean(restored) > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_the_challengers_match_shows_its_lesson(seed):
    shown = Challenger(experiment=presets.soccer().but(seed=seed)).run()
    scores = {}
    for side in shown.display.scene["layout"]["row"]:
        pitch, tally = side["column"]
        scores[pitch["title"]] = goals = [line["y"][-1] for line in tally["lines"]]
        assert numbers(tally["title"]) == goals
        assert numbers(pitch["captions"][-1])[:2] == [line["y"][-2] for line in tally["lines"]]
    scored, conceded = scores["A: Minimax-Q · B: best response"]
    assert scored > conceded / 2
    scored, conceded = scores["A: Q-learning · B: best response"]
    assert scored == 0 < conceded - 5
    assert "Q-learning never scores: it wins 0.0%" in shown.sentence


def test_the_challenger_meets_the_chosen_learners():
    chosen = Experiment(SOCCER, [learners.WoLFPHC(), learners.Perfect()], 1000)
    table = Challenger(experiment=chosen).run().table
    assert list(table["learner"]) == [learner.title for learner in chosen.learners]
    assert table["won"][0] < 10
    assert table["won"][1] == pytest.approx(50, abs=0.01)


def test_time_runs_out_at_the_games_own_limit():
    game = games.gridworld()
    south = learners.Fixed(policy=(0, 1, 0, 0))
    shown = Training(experiment=Experiment(game, [south, south], 100)).run()
    captions = shown.display.scene["layout"]["row"][0]["captions"]
    assert {numbers(caption)[1] for caption in captions if "out of time" in caption} == {50}
    assert "100% run out of time, at 50 steps" in shown.sentence
    assert "after 50 steps" in game.common_rules[0]


@pytest.mark.parametrize("discount", [0, 0.2, 0.9, 0.99])
@pytest.mark.parametrize("learner", [learners.Perfect(), learners.QLearning()])
def test_all_charts_of_soccer_are_against_the_same_opponent(discount, learner):
    """A game pays +1, 0 or −1, so a value is the share of wins less the share of losses."""
    shown = Training(experiment=Experiment(games.soccer(discount), [learner] * 2, 2)).run()
    values, *records = shown.display.scene["layout"]["row"][1]["column"]
    for value, record in zip(values["lines"], records, strict=True):
        wins, losses = (line["y"] for line in record["lines"])
        assert value["y"] == pytest.approx((wins - losses) / 100, abs=1e-6)
    [level] = values["levels"]
    assert level["label"] == "perfect play" + ("" if discount == 0.9 else " at discount 0.9")


@pytest.mark.parametrize("size", [5, 6, 7])  # only the first time limit divides a test's length
def test_episodes_that_all_run_out_of_time_are_given_no_length(size):
    stuck = learners.Fixed(policy=(1, 0, 0, 0, 0))
    experiment = Experiment(games.foraging(size), [stuck, stuck], 1)
    shown = Training(experiment=experiment).run()
    assert f"no episode finishes: 100% run out of time, at {10 * size} steps" in shown.sentence
    assert set(shown.table["episode_length"]) == {10 * size}
    curves = LearningCurves(experiment=experiment, compare=[stuck]).run().sentence
    assert "finishes no episode." in curves and "takes" not in curves + shown.sentence


def test_episodes_that_run_out_of_time_are_named_wherever_they_are_in_a_mean():
    experiment = Experiment(games.multi_pacman(4), [learners.QLearning()] * 2, 1)
    shown = Training(experiment=experiment).run()
    steps = training.episodes_of(Simulation(experiment), training.SCORED_STEPS).steps
    share = 100 * steps["cut_short"].sum() / (steps["cut_short"] + steps["finished"]).sum()
    said = re.search(r"\((\d+)% run out of time, and count as 40 steps\)", shown.sentence)
    assert float(said[1]) == pytest.approx(share, abs=2)
    assert "counts as 40 steps" in LearningCurves(experiment=experiment).run().sentence
    sweep = TrainingSweep(experiment=experiment, across="game.discount", across_range=(0.5, 0.5))
    assert "run out of time" in sweep.run().sentence


def test_a_few_finished_episodes_do_not_make_the_time_limit_a_length():
    scores = {"episode_length": 100, "out_of_time": 99.5}
    said = episode_words(games.foraging(10), scores)
    assert said == "most episodes do not finish: 99.5% run out of time, at 100 steps"


@pytest.mark.parametrize(("least", "is_lucky"), [(4.78, True), (4.9, False)])
def test_a_curve_under_the_shortest_average_is_explained(least, is_lucky):
    assert ("lucky" in sampling_note(games.multi_pacman(10), [30, least, 5])) == is_lucky


@pytest.mark.parametrize(
    ("won", "opening"),
    [
        (0, "loses more"),
        (44, "loses more"),
        (48, "wins about"),
        (56, "wins more"),
        (np.nan, "draws"),
    ],
)
def test_a_record_is_put_in_words(won, opening):
    assert record_words(won).startswith(opening)


@pytest.mark.parametrize(
    ("length", "out_of_time", "opening"),
    [
        (5, 0, "The players finish about as fast"),
        (8, 0, "The players finish, but they could be faster"),
        (90, 80, "After 1,000 steps, most episodes do not finish"),
    ],
)
def test_a_team_is_first_compared_with_the_shortest_average(length, out_of_time, opening):
    scores = {"episode_length": length, "out_of_time": out_of_time, "reward1": 1, "reward2": 1}
    assert sentence_for(games.multi_pacman(10), 1000, scores).startswith(opening)  # 4.81 at best


def test_a_third_robot_is_counted():
    still, north = (learners.Fixed(policy=np.eye(5)[move].tolist()) for move in (4, 0))
    game = games.foraging(size=4, robots=(1, 1, 1), items=(3,))
    shown = Training(experiment=Experiment(game, [still, still, north], 100)).run()
    assert "Robot 1 gets 0, Robot 2 gets 0 and Robot 3 gets −" in shown.sentence
    assert numbers(shown.sentence)[-1] == pytest.approx(shown.table["reward3"].iloc[-1], abs=0.01)
    rewards = shown.display.scene["layout"]["row"][1]["column"][1]
    assert [line["label"] for line in rewards["lines"]] == list(game.player_names)
    assert episodes.line_up(shown.exhibit.experiment).count("Robot") == 3


def test_rules_follow_a_games_parameters():
    game = games.foraging(size=6, robots=(1, 2, 3), items=(4, 5), discount=0.7)
    assert numbers(game.rules_in_words[0]) == [1, 2, 3, 4, 5, 6, 6]
    assert numbers(" ".join(game.common_rules)) == [60, 0.7]
    assert "7 × 7" in games.multi_pacman(7).rules_in_words[0]
    assert ["barrier" in " ".join(games.gridworld(n).rules_in_words) for n in (1, 2)] == [0, 1]


def stopped(exhibit, parts):
    """Its display when only these parts of its study have finished."""
    *before, [task] = exhibit.work()
    study, results = task.make(*task.arguments), Results(computed(before))
    table = study.run()
    runs = [rows for _, rows in table.groupby(["seed", "learner"], sort=False)]
    results[task] = [as_table(runs[part].to_dict("records")) for part in parts]
    return exhibit.display(results), [runs[part] for part in parts]


def test_stopped_curves_describe_the_finished_runs():
    curves = LearningCurves(
        experiment=presets.gridworld().but(steps=300), compare=["q_learning", "jal"]
    )
    shown, runs = stopped(curves, [1, 3])
    median = np.median([run["episode_length"].iloc[-1] for run in runs])
    assert f"At the end, JAL takes {median:.2f} steps per episode (2 of 3 seeds)" in shown.sentence
    assert "No run of Q-learning has finished" in shown.sentence
    whole = stopped(curves, range(6))[0]
    assert "medians of 3 seeds" in whole.sentence
    lines = [result.scene["layout"]["row"][0]["lines"] for result in (shown, whole)]
    assert lines[0][-1]["color"] == lines[1][-1]["color"]


def test_curves_first_say_who_finishes_soonest():
    stuck = learners.Fixed(policy=(0, 1, 0, 0))
    curves = LearningCurves(experiment=presets.gridworld(), compare=[stuck, learners.JAL()])
    assert curves.run().sentence.startswith("JAL does best. At the end, ")


def test_stopped_first_moves_count_the_finished_seeds():
    shown, runs = stopped(FirstMoves(experiment=presets.gridworld()), range(4))
    assert "the 4 finished of 10 seeds" in shown.sentence
    for opening, count in Counter(run["opening"].iloc[-1] for run in runs).items():
        assert f"{opening} ({count})" in shown.sentence


@pytest.mark.parametrize("make", [games.multi_pacman, games.foraging])
@pytest.mark.parametrize("size", [8, 9, 10])
def test_following_the_advice_of_refused_curves_helps(make, size):
    experiment = presets.gridworld(make(size))
    try:
        LearningCurves(experiment=experiment).work()
    except Refusal as refusal:
        experiment = presets.gridworld(make(int(re.search(r"grid of (\d+) x", str(refusal))[1])))
    assert LearningCurves(experiment=experiment).work()
    with pytest.raises(Refusal, match="Lower the Steps"):
        LearningCurves(experiment=experiment.but(steps=60_000_001)).work()


def test_a_refusal_names_its_field():
    with pytest.raises(Refusal, match=r"^experiment must have a game"):
        Training(experiment=3)
    with pytest.raises(Refusal, match=r"^compare: "):
        LearningCurves(experiment=presets.gridworld(), compare=["nobody"])


def test_a_position_says_when_its_checkpoint_is_not_reached():
    exhibit = load("/soccer?view=positions&steps=20000")
    [[task]] = exhibit.work()
    checkpoints = computed(exhibit.work())[task]
    assert "not reached" not in exhibit.display(Results({task: checkpoints})).sentence
    sentence = exhibit.display(Results({task: checkpoints[:-1]})).sentence
    assert f"not reached step 20,000, so this shows step {checkpoints[-2].step:,}." in sentence


def test_a_rare_win_is_not_rounded_to_none_beside_its_percentage():
    words = load("/soccer?steps=1000&checkpoint=0").run().sentence
    assert re.search(r"A wins under 1 and loses \d+ \(1% of those decided\)", words)
