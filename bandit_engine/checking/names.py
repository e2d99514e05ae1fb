"""Which rule a student's policy is named after. No verdict rests on it."""

import re

from bandit_engine.policies.own import OwnPolicy

# What students call each rule, without spaces or marks. The first that fits counts.
_NAMES = {
    "linucb": "lin(ear)?ucb",
    "kl_ucb": "klucb",
    "bayes_ucb": "bayes(ian)?ucb",
    "ucb_tuned": "tuned",
    "ucb": "ucb|upperconf",
    "thompson": "thomp?son|^ts",
    "epsilon_greedy": "epsilon|^eps|e(ps)?greedy|ε",
    "explore_then_commit": "commit|explorefirst|^etc",
    "softmax": "softmax|boltzmann",
    "moss": "moss",
    "greedy": "greedy",
}


def rule_named_by(policy: OwnPolicy) -> str | None:
    """The name of the built-in policy that its class, or else its file, is called after."""
    names = [policy.class_name]
    if len(policy.classes) < 2:  # A file of several policies is often named after just one.
        names += *policy.classes, policy.file_name.rpartition("/")[2]
    return next(filter(None, map(rule_called, names)), None)


def rule_called(name: str) -> str | None:
    plain = re.sub(r"[\W_]", "", name.lower())
    return next((key for key, pattern in _NAMES.items() if re.search(pattern, plain)), None)
