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


def main(name, rounds, runs, *means):
    rounds, runs, means = int(rounds), int(runs), [float(mean) for mean in means]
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
    print(json.dumps({"speed": rounds * runs / seconds, "regret": regret / runs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
