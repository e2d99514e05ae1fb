"""Times another bandit library through its own choose and update calls.

`engine_speed.py` runs this with the Python of an environment that holds the peers.
It prints one line of JSON.
"""

import contextlib
import io
import json
import random
import sys
import time


def river_player(policy, machines):
    arms = list(range(machines))
    return lambda: policy.pull(arms), policy.update


def ucb(machines, seed):
    from river import bandit

    return river_player(bandit.UCB(delta=1, seed=seed), machines)


def thompson(machines, seed):
    from river import bandit, proba

    return river_player(bandit.ThompsonSampling(reward_obj=proba.Beta(), seed=seed), machines)


def kl_ucb(machines, seed):
    # It prints advice on optional packages as it loads.
    with contextlib.redirect_stdout(io.StringIO()):
        from SMPyBandits.Policies import klUCB

    policy = klUCB(machines)
    policy.startGame()
    return policy.choice, policy.getReward


def linucb(rounds, runs, world):
    """`world` is JSON: the features and the means of each kind of visitor, all equally likely."""
    from river import bandit

    kinds = [(dict(enumerate(x)), means, max(means)) for x, means in json.loads(world)]
    arms, seconds, regret = list(range(len(kinds[0][1]))), 0.0, 0.0
    for seed in range(runs):
        policy, dice = bandit.LinUCBDisjoint(seed=seed), random.Random(seed)
        visitors = dice.choices(kinds, k=rounds)
        start = time.process_time()
        for context, means, best in visitors:
            machine = policy.pull(arms, context)
            policy.update(machine, context, int(dice.random() < means[machine]))
            regret += best - means[machine]
        seconds += time.process_time() - start
    return seconds, regret


def without_visitors(name, rounds, runs, means):
    seconds = regret = 0.0
    for seed in range(runs):
        choose, update = {"ucb": ucb, "thompson": thompson, "kl_ucb": kl_ucb}[name](
            len(means), seed
        )
        coin, best = random.Random(seed).random, max(means)
        start = time.process_time()
        for _ in range(rounds):
            machine = choose()
            update(machine, int(coin() < means[machine]))
            regret += best - means[machine]
        seconds += time.process_time() - start
    return seconds, regret


def main(name, rounds, runs, *world):
    rounds, runs = int(rounds), int(runs)
    if name == "linucb":
        seconds, regret = linucb(rounds, runs, *world)
    else:
        seconds, regret = without_visitors(name, rounds, runs, [float(mean) for mean in world])
    print(json.dumps({"speed": rounds * runs / seconds, "regret": regret / runs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
