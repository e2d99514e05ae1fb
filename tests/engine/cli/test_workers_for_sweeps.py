from bandit_engine.cli.main import default_workers
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.sweeps import Axis, Sweep
from bandit_engine.world.machines import Machines


def test_a_sweep_to_a_long_horizon_starts_workers(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    sweep = Sweep([Axis("rounds", [100, 100_000])])
    assert default_workers(Experiment(Machines([0, 1]), ["ucb"], 100, 10_000, sweep=sweep)) == 8
