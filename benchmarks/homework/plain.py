"""Homework on the rules that see no visitors."""

_UCB_LISTS = """
class UCB1:
    def __init__(self, n_arms):
        self.counts = [0] * n_arms
        self.values = [0.0] * n_arms

    def select_arm(self):
        n_arms = len(self.counts)
        for arm in range(n_arms):
            if self.counts[arm] == 0:
                return arm
        t = sum(self.counts)
        bounds = [0.0] * n_arms
        for arm in range(n_arms):
            n = self.counts[arm]
            bounds[arm] = self.values[arm] + math.sqrt(2 * math.log(t) / n)
        return bounds.index(max(bounds))

    def update(self, arm, reward):
        self.counts[arm] += 1
        n = self.counts[arm]
        self.values[arm] += (reward - self.values[arm]) / n
"""
_UCB_ARRAYS = """
class Agent:
    def __init__(self, k):
        self.N, self.S, self.t = np.zeros(k), np.zeros(k), 0

    def select_arm(self):
        self.t += 1
        if (self.N == 0).any():
            return int(np.random.choice(np.flatnonzero(self.N == 0)))
        index = self.S / self.N + np.sqrt(2 * np.log(self.t) / self.N)
        return int(np.random.choice(np.flatnonzero(index == index.max())))

    def update(self, arm, reward):
        self.N[arm] += 1
        self.S[arm] += reward
"""
_UCB_KEY = """
class Optimist:
    def __init__(self, n_arms):
        self.paid = {arm: [] for arm in range(n_arms)}

    def bound(self, arm):
        paid, t = self.paid[arm], 1 + sum(map(len, self.paid.values()))
        if not paid:
            return float("inf")
        return sum(paid) / len(paid) + (2 * math.log(t) / len(paid)) ** 0.5

    def select_arm(self):
        return max(reversed(self.paid), key=self.bound)

    def update(self, arm, reward):
        self.paid[arm].append(reward)
"""
_KL = """
def kl(p, q):
    p, q = min(max(p, 1e-12), 1 - 1e-12), min(max(q, 1e-12), 1 - 1e-12)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))

class KLUCB:
    def __init__(self, n_arms):
        self.n, self.s, self.t = [0] * n_arms, [0] * n_arms, 1

    def bound(self, arm):
        n = self.n[arm]
        p = self.s[arm] / n
        low, high = p, 1.0
        for _ in range(25):
            q = (low + high) / 2
            if n * kl(p, q) <= math.log(self.t):
                low = q
            else:
                high = q
        return low

    def select_arm(self):
        if 0 in self.n:
            return self.n.index(0)
        return int(np.argmax([self.bound(arm) for arm in range(len(self.n))]))

    def update(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.s[arm] += reward
"""
_THOMPSON_LISTS = """
class Thompson:
    def __init__(self, n_arms):
        self.wins, self.losses = [0] * n_arms, [0] * n_arms

    def select_arm(self):
        draws = [random.betavariate(1 + w, 1 + x) for w, x in zip(self.wins, self.losses)]
        return draws.index(max(draws))

    def update(self, arm, reward):
        self.wins[arm] += reward
        self.losses[arm] += 1 - reward
"""
_THOMPSON_ARRAYS = """
class TS:
    def __init__(self, k):
        self.a, self.b, self.rng = np.ones(k), np.ones(k), np.random.default_rng(42)

    def select_arm(self):
        return int(np.argmax(self.rng.beta(self.a, self.b)))

    def update(self, arm, reward):
        if reward == 1:
            self.a[arm] += 1
        else:
            self.b[arm] += 1
"""
_EPSILON = """
class EpsilonGreedy:
    def __init__(self, n_arms, epsilon=0.1):
        self.k, self.epsilon = n_arms, epsilon
        self.n, self.q = [0] * n_arms, [0.0] * n_arms

    def select_arm(self):
        if random.random() < self.epsilon:
            return random.randrange(self.k)
        return self.q.index(max(self.q))

    def update(self, arm, reward):
        self.n[arm] += 1
        self.q[arm] += (reward - self.q[arm]) / self.n[arm]
"""
_COMMIT = """
class ETC:
    def __init__(self, n_arms, m=10):
        self.k, self.m, self.t, self.best = n_arms, m, 0, None
        self.n, self.s = [0] * n_arms, [0] * n_arms

    def select_arm(self):
        if self.t < self.m * self.k:
            return self.t % self.k
        if self.best is None:
            self.best = int(np.argmax([s / max(n, 1) for s, n in zip(self.s, self.n)]))
        return self.best

    def update(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.s[arm] += reward
"""
_SELECT = "    def select_arm(self):\n"
_UPDATE = "    def update(self, arm, reward):\n"
_NO_UPDATE = _UPDATE, f"{_UPDATE}        return\n"
_STEP = "(reward - self.q[arm]) / self.n[arm]"
_EPSILON_FIRST_PULLS = _SELECT, f"{_SELECT}        if 0 in self.n: return self.n.index(0)\n"
_WEIGHTS = (
    "if random.random() < self.epsilon",
    "if False",
    "self.q.index(max(self.q))",
    "random.choices(range(self.k), [math.exp(q / 0.1) for q in self.q])[0]",
)
_ANY_BEST = (
    "self.q.index(max(self.q))",
    "random.choice([a for a in range(self.k) if self.q[a] == max(self.q)])",
)

EDITS: list[tuple[str, str, list[tuple]]] = [
    ("ucb1", _UCB_LISTS, [
        ("t − 1", None),
        ("t", None, "sum(self.counts)", "sum(self.counts) + 1"),
        ("1.414", None, "math.sqrt(2 * math", "1.414 * math.sqrt(math"),
        ("a small number added", None, "(t) / n", "(t) / (n + 1e-5)"),
        ("no root", "No square root", "math.sqrt", ""),
        ("log10", "log₁₀", "math.log", "math.log10"),
        ("log2", "log₂", "math.log", "math.log2"),
        ("no 2", "Another constant", "2 * math", "math"),
        ("2 outside", "Another constant: its bonus is 2 √", "math.sqrt(2 * ", "2 * math.sqrt("),
        ("1.5", "α = 3", "2 * math", "1.5 * math"),
        ("2.2", "Another constant", "2 * math", "2.2 * math"),
        ("// in the update", "Integer division", "]) / n", "]) // n"),
        ("whole array", "Integer division", "values = [0.0] * n_arms",
         "values = np.zeros(n_arms, int)"),
        ("// in the bonus", "Integer division", "(t) / n", "(t) // n"),
        ("no update", "No update", *_NO_UPDATE),
        ("no average", "No update", "self.values[arm] +=", "value ="),
        ("t + 1", "Off by one", "sum(self.counts)", "sum(self.counts) + 2"),
        ("n + 1", "Off by one", "(t) / n", "(t) / (n + 1)"),
        ("counts from 1", "Off by one", "[0] * n_arms", "[1] * n_arms"),
        ("step n + 1", "Off by one", "]) / n", "]) / (n + 1)"),
        ("no last arm", "Off by one", "len(self.counts)", "max(1, len(self.counts) - 1)"),
        ("own pulls", "own pulls", "log(t)", "log(n)"),
        ("subtracted", "subtracted", "] + math", "] - math"),
        ("lowest", "lowest", "max(bounds)", "min(bounds)"),
        ("last payout", "last payout", "+= (reward - self.values[arm]) / n", "= reward"),
        ("totals", "total payout", "+= (reward - self.values[arm]) / n", "+= reward"),
        ("root too short", "leaves out the pulls", "(t) / n)", "(t)) / n"),
        ("no log", "No logarithm", "math.log(t)", "t"),
        ("two slips", "No square root", "math.sqrt", "", "math.log", "math.log10"),
        ("three slips", "Integer division", "math.sqrt", "", "math.log", "math.log10", "]) / n",
         "]) // n"),
        ("cut at 1", "", "max(bounds)", "max(bounds)", "        return bounds",
         "        bounds = [min(b, 1) for b in bounds]\n        return bounds"),
        ("late", "", "log(t)", "log(min(t, 500))"),
        ("explores too", "", "        t = sum",
         "        if random.random() < 0.01: return 0\n        t = sum"),
    ]),
    ("ucb1", _UCB_ARRAYS, [
        ("lots", None),
        ("single precision", None, "np.zeros(k), np.zeros(k)",
         "np.zeros(k, 'f'), np.zeros(k, 'f')"),
        ("no root", "No square root", "np.sqrt", ""),
        ("log10", "log₁₀", "np.log", "np.log10"),
        ("t + 1", "Off by one", "log(self.t)", "log(self.t + 1)"),
        ("//", "Integer division", "self.S / self.N", "self.S // self.N"),
        ("no update", "No update", *_NO_UPDATE),
        ("stale bounds", "just pulled", "log(self.t)", "log(self.last)", "np.zeros(k), 0",
         "np.zeros(k), 0; self.last = np.ones(k)",
         _UPDATE, f"{_UPDATE}        self.last[arm] = self.t\n"),
        ("t stands still", "no effect", "self.t += 1", "self.t = 1"),
        ("= for +=", "+=", "self.S[arm] +=", "self.S[arm] ="),
        ("bytes overflow", "", "np.zeros(k), np.zeros(k)", "np.zeros(k, 'uint8'), np.zeros(k)"),
    ]),
    ("ucb1", _UCB_KEY, [
        ("last first", None),
        ("power 2", "", "** 0.5", "** 2"),
        ("** 1/2", "No square root", "** 0.5", "** 1 / 2"),
        ("untried is 0", "untried", 'float("inf")', "0"),
        ("untried is 1", "untried", 'float("inf")', "1"),
    ]),
    ("ucb:alpha=2", _UCB_KEY, [
        ("α = 2", None, "2 * math", "math"),
        ("UCB1", "UCB1"),
    ]),
    ("ucb1", _THOMPSON_LISTS, [("Thompson", "Thompson")]),
    ("ucb1", _EPSILON, [("ε-greedy", "ε-greedy")]),
    ("kl_ucb", _UCB_LISTS, [("UCB1", "UCB1")]),
    ("kl_ucb", _KL, [
        ("t", None),
        ("t − 1", None, "n_arms, 1", "n_arms, 0"),
        ("10 halvings", None, "range(25)", "range(10)"),
        ("7 halvings", None, "range(25)", "range(7)"),
        ("3 halvings", "finer", "range(25)", "range(3)"),
        ("t + 1", "Off by one", "n_arms, 1", "n_arms, 2"),
        ("log10", "log₁₀", "math.log(self.t)", "math.log10(self.t)"),
        ("2 ln t", "2 ln t", "<= math", "<= 2 * math"),
        ("no pulls", "left out", "n * kl", "kl"),
        ("n + 1", "Off by one", "n * kl", "(n + 1) * kl"),
        ("//", "Integer division", "] / n", "] // n"),
        ("swapped", "", "n * kl(p, q)", "n * kl(q, p)"),
        ("no update", "No update", *_NO_UPDATE),
    ]),
    ("thompson", _THOMPSON_LISTS, [
        ("lists", None),
        ("first pulls",
         None, _SELECT, f"{_SELECT}        for a, w in enumerate(self.wins):\n"
         "            if w + self.losses[a] == 0: return a\n"),
        ("pulls as losses", "Pulls as losses", "+= 1 - reward", "+= 1"),
        ("pulls as wins", "Pulls as wins", "+= reward", "+= 1"),
        ("swapped", "swapped", "1 + w, 1 + x", "1 + x, 1 + w"),
        ("lowest", "lowest", "max(draws)", "min(draws)"),
        ("no update", "No update", *_NO_UPDATE),
        ("no losses", "after a loss", "+= 1 - reward", "+= 0"),
        ("1 twice", "Beta(2, 2)", "[0] * n_arms", "[1] * n_arms"),
        ("Jeffreys", "Beta(0.5, 0.5)", "1 + w, 1 + x", "0.5 + w, 0.5 + x"),
        ("a loss too many", "Beta(1, 2)", "1 + x", "2 + x"),
        ("means", "No draw", "random.betavariate(1 + w, 1 + x)", "(1 + w) / (2 + w + x)"),
        ("at least 1", "Off by one", "1 + w, 1 + x", "max(1, w), max(1, x)"),
        ("wrong arm", "", "losses[arm]", "losses[arm - 1]"),
        ("normal", "", "random.betavariate(1 + w, 1 + x)",
         "random.gauss(w / (w + x + 1), (w + x + 1) ** -0.5)"),
        ("two draws", "", "random.betavariate(1 + w, 1 + x)",
         "random.betavariate(1 + w, 1 + x) + random.betavariate(1 + w, 1 + x)"),
        ("rounded", "", "[random.betavariate(1 + w, 1 + x)",
         "[round(random.betavariate(1 + w, 1 + x), 1)"),
        ("explores too", "",
         _SELECT, f"{_SELECT}        if random.random() < 0.03:\n"
         "            return random.randrange(len(self.wins))\n"),
    ]),
    ("thompson", _THOMPSON_ARRAYS, [
        ("arrays", None),
        ("gammas", None, "self.rng.beta(self.a, self.b)",
         "self.rng.gamma(self.a) / self.rng.gamma(self.b)"),
        ("pulls as losses", "Pulls as losses", "        else:\n    ", ""),
        ("all lose", "", "self.b[arm]", "self.b"),
        ("twice", "twice", "+= 1", "+= 2"),
        ("same dice each round", "", "self.rng.beta", "np.random.default_rng(0).beta"),
    ]),
    ("thompson:a=0.5,b=0.5", _THOMPSON_LISTS, [
        ("Jeffreys", None, "1 + w, 1 + x", "0.5 + w, 0.5 + x"),
        ("uniform", "Beta(1, 1)"),
    ]),
    ("epsilon_greedy", _EPSILON, [
        ("from 0", None),
        ("from 1", None, "[0.0]", "[1.0]"),
        ("from 5", None, "[0.0]", "[5.0]"),
        ("from −∞", None, "[0.0]", "[-1e9]", "+= (reward", "= (self.n[arm] > 1) * self.q[arm]\n"
         "        self.q[arm] += (reward"),
        ("any best", None, *_ANY_BEST),
        ("first pulls", None, *_EPSILON_FIRST_PULLS),
        ("first pulls, any best", None, *_EPSILON_FIRST_PULLS, *_ANY_BEST),
        ("NumPy", None, "random.random() <", "np.random.rand() <=", "random.randrange",
         "np.random.randint"),
        ("0.2", "about 0.2", "=0.1", "=0.2"),
        ("0.15", "Another constant", "=0.1", "=0.15"),
        ("0.05", "Another constant", "=0.1", "=0.05"),
        ("0.01", "Another constant", "=0.1", "=0.01"),
        ("never", "never explores", "=0.1", "=0", *_EPSILON_FIRST_PULLS),
        ("wrong way", "wrong way", "<", ">"),
        ("no last arm", "Off by one", "random.randrange(self.k)", "np.random.randint(self.k - 1)"),
        ("no last arm, first pulls", "Off by one", "randrange(self.k)", "randrange(self.k - 1)",
         *_EPSILON_FIRST_PULLS),
        ("others only", "never picks the best", "random.randrange(self.k)",
         "random.choice([a for a in range(self.k) if a != self.q.index(max(self.q))])"),
        ("//", "Integer division", ") / self", ") // self"),
        ("totals", "total payout", _STEP, "reward"),
        ("last payout", "last payout", f"+= {_STEP}", "= reward"),
        ("n + 1", "Off by one", "/ self.n[arm]", "/ (self.n[arm] + 1)"),
        ("constant step", "constant step", "/ self.n[arm]", "* 0.1"),
        ("no update", "No update", *_NO_UPDATE),
        ("every tenth", "", "random.random() < self.epsilon", "sum(self.n) % 10 == 9"),
        ("shrinking", "1 / t", "< self.epsilon", "< 1 / (1 + sum(self.n))"),
        ("slowly shrinking", "shrinks", "< self.epsilon", "< self.epsilon * 0.999 ** sum(self.n)"),
        ("normal for uniform", "normal draw", "random.random()", "np.random.randn()"),
    ]),
    ("epsilon_greedy:epsilon=0.3", _EPSILON, [("0.3", None, "=0.1", "=0.3"), ("0.1", "about 0.1")]),
    ("explore_then_commit", _COMMIT, [
        ("in turn", None),
        ("in blocks", None, "self.t % self.k", "self.t // self.m"),
        ("totals", None, "s / max(n, 1)", "s"),
        ("never commits", "never commits", "self.best is None", "True"),
        ("<=", "Off by one", "self.t <", "self.t <="),
        ("from 1", "Off by one", "m, 0, None", "m, 1, None"),
        ("0 is false", "is None", "self.best is None", "not self.best"),
        ("by lot", "at random", "self.t % self.k", "random.randrange(self.k)"),
        ("m in all", "in all", "self.m * self.k", "self.m"),
        ("m = 9", "Off by one", "m=10", "m=9"),
        ("m = 5", "5 times", "m=10", "m=5"),
        ("lowest", "lowest", "argmax", "argmin"),
        ("//", "Integer division", "s / max", "s // max"),
        ("no update", "No update", "+= reward", "+= 0"),
    ]),
    ("explore_then_commit:m=50", _COMMIT, [("50", None, "m=10", "m=50"), ("10", "10 times")]),
    ("ucb_tuned", _UCB_LISTS, [
        ("tuned", None, "2 * math.log(t) / n)", "math.log(t) / n * min(0.25, self.values[arm]"
         " * (1 - self.values[arm]) + math.sqrt(2 * math.log(t) / n)))"),
        ("UCB1", "UCB1"),
    ]),
    ("moss", _UCB_LISTS, [
        ("MOSS", None, "self, n_arms):", "self, n_arms, horizon):\n        self.T = horizon",
         "2 * math.log(t)", "max(0, math.log(self.T / n_arms / n))"),
        ("UCB1", "UCB1"),
    ]),
    ("bayes_ucb", _THOMPSON_ARRAYS, [
        ("quantiles", None, "class", "from scipy.special import betaincinv\nclass",
         "self.rng.beta(self.a, self.b)",
         "betaincinv(self.a, self.b, 1 - 1 / (1 + (self.a + self.b - 2).sum()))"),
        ("Thompson", "Thompson"),
    ]),
    ("softmax", _EPSILON, [
        ("from 0", None, *_WEIGHTS),
        ("first pulls", None, *_WEIGHTS, *_EPSILON_FIRST_PULLS),
        ("0.12", "", *_WEIGHTS, "q / 0.1", "q / 0.12"),
    ]),
    ("greedy", _EPSILON, [
        ("greedy", None, "=0.1", "=0", *_EPSILON_FIRST_PULLS),
        ("ε", "ε-greedy"),
    ]),
]  # fmt: skip
