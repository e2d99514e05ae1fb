"""Small worlds with visitors."""

from bandit_engine import VisitorKind, VisitorMachines


def two_kinds(batch=1):
    """Six visitors in ten do best at the first machine, and the others at the second."""
    kinds = [VisitorKind("Early", 0.6, [0.8, 0.3]), VisitorKind("Late", 0.4, [0.2, 0.7])]
    return VisitorMachines(kinds, batch=batch)


def with_features(rows, payout="bernoulli", batch=1):
    """Equally likely kinds with these features, at three machines."""
    means = [0.8, 0.3, 0.5], [0.2, 0.7, 0.5], [0.4, 0.4, 0.6]
    kinds = [VisitorKind("", 1, means[n % 3], row) for n, row in enumerate(rows)]
    return VisitorMachines(kinds, payout, batch=batch)
