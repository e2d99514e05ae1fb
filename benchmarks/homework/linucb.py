"""Homework on LinUCB."""

_FLAT = """
class LinUCB:
    def __init__(self, n_arms, d, alpha=1.0):
        self.alpha = alpha
        self.A = [np.eye(d) for _ in range(n_arms)]
        self.b = [np.zeros(d) for _ in range(n_arms)]

    def select_arm(self, x):
        p = []
        for A, b in zip(self.A, self.b):
            A_inv = np.linalg.inv(A)
            theta = A_inv @ b
            p.append(theta @ x + self.alpha * np.sqrt(x @ A_inv @ x))
        return int(np.argmax(p))

    def update(self, arm, x, reward):
        self.A[arm] += np.outer(x, x)
        self.b[arm] += reward * x
"""
_COLUMNS = """
class Agent:
    def __init__(self, n_features, k, alpha, lambda_):
        self.k, self.alpha = k, alpha
        self.A = {a: lambda_ * np.identity(n_features) for a in range(k)}
        self.b = {a: np.zeros((n_features, 1)) for a in range(k)}

    def choose(self, context):
        best, top = None, -math.inf
        for a in range(self.k):
            theta = np.linalg.solve(self.A[a], self.b[a])
            spread = context.T @ np.linalg.solve(self.A[a], context)
            value = (theta.T @ context).item() + self.alpha * spread.item() ** 0.5
            if value >= top:
                best, top = a, value
        return best

    def update(self, x, a, r):
        self.A[a] = self.A[a] + x @ x.T
        self.b[a] = self.b[a] + r * x
"""
_STACKED = """
class Fast:
    def __init__(self, K, context_dim, alpha=1, ridge=1):
        self.alpha = alpha
        self.V = np.stack([np.eye(context_dim) / ridge] * K)
        self.b, self.theta = np.zeros((K, context_dim)), np.zeros((K, context_dim))

    def act(self, t, features):
        self.x = features
        ucb = self.theta @ features + self.alpha * np.sqrt(self.V @ features @ features)
        return np.random.choice(np.flatnonzero(ucb == ucb.max()))

    def learn(self, action, reward):
        u = self.V[action] @ self.x
        self.V[action] -= np.outer(u, u) / (1 + self.x @ u)
        self.b[action] += reward * self.x
        self.theta[action] = self.V[action] @ self.b[action]
"""
_ARM_CLASS = """
class Arm:
    def __init__(self, dim, alpha):
        self.alpha, self.A, self.b = alpha, np.eye(dim), np.zeros((dim, 1))
        self.inverse = np.linalg.inv(self.A)

    def predict(self, x):
        x = x.reshape(-1, 1)
        return (self.inverse @ self.b).T @ x + self.alpha * np.sqrt(x.T @ self.inverse @ x)

    def update(self, x, reward):
        x = x.reshape(-1, 1)
        self.A += x @ x.T
        self.inverse = np.linalg.inv(self.A)
        self.b += reward * x

class Disjoint:
    def __init__(self, num_actions, dim, alpha=1.0):
        self.arms = [Arm(dim, alpha) for _ in range(num_actions)]

    def choose_action(self, context):
        return np.argmax([arm.predict(context) for arm in self.arms])

    def observe(self, action, reward, context):
        self.arms[action].update(context, reward)
"""
_NAMED = """
class Doser:
    def __init__(self, n_arms, features, alpha=1.0):
        self.features, self.alpha = features, alpha
        self.A = [np.eye(len(features)) for _ in range(n_arms)]
        self.b = [np.zeros(len(features)) for _ in range(n_arms)]

    def vector(self, x):
        return np.array([x[name] for name in self.features])

    def choose(self, x):
        v = self.vector(x)
        def bound(a):
            inverse = np.linalg.inv(self.A[a])
            return v.dot(inverse.dot(self.b[a])) + self.alpha * math.sqrt(v.dot(inverse).dot(v))
        return max(range(len(self.A)), key=bound)

    def update(self, x, a, r):
        v = self.vector(x)
        self.A[a] += np.outer(v, v)
        self.b[a] += r * v
"""
_FOR_EACH_ARM = """
class News:
    def __init__(self, narms, ndims, alpha):
        self.narms, self.ndims, self.alpha = narms, ndims, alpha
        self.A, self.b = np.array([np.eye(ndims)] * narms), np.zeros((narms, ndims))

    def play(self, tround, contexts):
        bounds = np.zeros(self.narms)
        for arm in range(self.narms):
            x, inverse = contexts[arm], np.linalg.inv(self.A[arm])
            bounds[arm] = x @ inverse @ self.b[arm] + self.alpha * np.sqrt(x @ inverse @ x)
        return bounds.argmax()

    def update(self, arm, reward, contexts):
        x = contexts[arm]
        self.A[arm] += np.outer(x, x)
        self.b[arm] += reward * x
"""
_ONE_MODEL = """
class Ellipsoid:
    def __init__(self, d, alpha=1.0, lam=1.0):
        self.V, self.b, self.alpha = lam * np.eye(d), np.zeros(d), alpha

    def select(self, arm_features):
        inverse = np.linalg.inv(self.V)
        widths = np.sqrt(((arm_features @ inverse) * arm_features).sum(axis=1))
        return int(np.argmax(arm_features @ inverse @ self.b + self.alpha * widths))

    def update(self, x, reward):
        self.V += np.outer(x, x)
        self.b += reward * x
"""
_OUTER, _ADD_B = "        self.A[arm] += np.outer(x, x)\n", "        self.b[arm] += reward * x\n"
_ONE_A = "[np.eye(d) for _ in range(n_arms)]", "[np.eye(d)] * n_arms"
_ONE_B = "[np.zeros(d) for _ in range(n_arms)]", "[np.zeros(d)] * n_arms"
_FIRST_PULLS = (
    *("self.alpha = alpha", "self.alpha, self.new = alpha, list(range(n_arms))"),
    *("        p = []", "        if self.new: return self.new.pop()\n        p = []"),
)
_HALF = "alpha=1.0", "alpha=0.5"
_THETA = "        self.theta[action] = self.V[action] @ self.b[action]\n"
_INVERT = "        self.A += x @ x.T\n        self.inverse = np.linalg.inv(self.A)\n"
_SLICE = "contexts[arm * self.ndims : (arm + 1) * self.ndims]"

EDITS: list[tuple[str, str, list[tuple]]] = [
    ("linucb", _FLAT, [
        ("flat", None),
        ("first pulls", None, *_FIRST_PULLS),
        ("single precision", None, "np.eye(d)", "np.eye(d, dtype='f')", "zeros(d)",
         "zeros(d, 'f')", "        p = []", "        p, x = [], x.astype('f')"),
        ("pseudo-inverse", None, "linalg.inv", "linalg.pinv"),
        ("b only on wins", None, "self.b[arm] += reward * x", "if reward: self.b[arm] += x"),
        ("spoils x", None, "self.b[arm] += reward * x", "x *= reward; self.b[arm] += x"),
        ("one A to begin with", None, *_ONE_A, "A[arm] +=", "A[arm] = self.A[arm] +"),
        ("no root", "No square root", "np.sqrt", ""),
        ("no root, first pulls", "No square root", "np.sqrt", "", *_FIRST_PULLS),
        ("no inverse", "never inverts", "np.linalg.inv(A)", "A"),
        ("A in the bonus", "A⁻¹ in the bonus", "x @ A_inv", "x @ A"),
        ("A in θ", "A⁻¹ in θ", "A_inv @ b", "A @ b"),
        ("inner product", "inner product", "np.outer(x, x)", "x @ x.T"),
        ("x * x", "A * in place", "np.outer(x, x)", "x * x.T"),
        ("* in the bonus", "in place of @", "x @ A_inv @ x", "abs((x * A_inv * x).sum())"),
        ("one A", "share one A,", *_ONE_A),
        ("one b", "share one b,", *_ONE_B),
        ("one A and b", "one A and one b", *_ONE_A, *_ONE_B),
        ("all updated", "loops over", _OUTER + _ADD_B,
         f"        for arm in range(len(self.A)):\n    {_OUTER}    {_ADD_B}"),
        ("no reward", "reward is left out", "reward * x", "x"),
        ("no x", "x is left out", "reward * x", "reward"),
        ("A on wins", "only after a win", _OUTER, f"        if not reward: return\n{_OUTER}"),
        ("no update", "No update", _OUTER, f"        return\n{_OUTER}"),
        ("no b", "stays at 0", "self.b[arm] +=", "b = self.b[arm] +"),
        ("= for +=", "only the last pull", "self.b[arm] +=", "self.b[arm] ="),
        ("whole b", "array of integers", "zeros(d)", "zeros(d, int)", "self.b[arm] +=",
         "self.b[arm][:] = self.b[arm] +"),
        ("1 / A", "cell by cell", "np.linalg.inv(A)", "A ** -1"),
        ("ridge 0.1", "about 0.1 × I", "np.eye(d)", "0.1 * np.eye(d)"),
        ("ridge 2", "about 2 × I", "np.eye(d)", "2 * np.eye(d)"),
        ("α = 0.5", "about 0.5", *_HALF),
        ("α = 1.1", "about 1.1", "alpha=1.0", "alpha=1.1"),
        ("subtracted", "subtracted", "x + self", "x - self"),
        ("greedy", "greedily", " + self.alpha * np.sqrt(x @ A_inv @ x)", ""),
        ("lowest", "lowest", "argmax", "argmin"),
        ("two slips", "No square root", "np.sqrt", "", "reward * x", "x"),
        ("cut at 1", "", "np.argmax(p)", "np.argmax(np.minimum(p, 1))"),
        ("forgets", "", "self.b[arm] +=", "self.b[arm] = 0.99 * self.b[arm] +"),
        ("always the first", "machine 1 in every", "int(np.argmax(p))", "0 * len(x)",
         "p.append(theta @ x + self.alpha * np.sqrt(x @ A_inv @ x))", "pass"),
    ]),
    ("linucb:alpha=0.5", _FLAT, [
        ("half", None, *_HALF),
        ("α under the root", "under the root", *_HALF, "self.alpha * np.sqrt(",
         "np.sqrt(self.alpha * "),
        ("α squared", "squared", *_HALF, "self.alpha *", "self.alpha ** 2 *"),
        ("α unused", "Is α used", *_HALF, "self.alpha * ", ""),
    ]),
    ("linucb:alpha=2,ridge=0.5", _COLUMNS, [
        ("columns", None),
        ("no root", "No square root", " ** 0.5", ""),
        ("inner product", "inner product", "x @ x.T", "x.T @ x"),
        ("x * x", "A * in place", "x @ x.T", "x * x", "spread.item() ** 0.5",
         "np.sqrt(spread.item())", "None, -math.inf", "0, -math.inf"),
        ("no ridge", "Another ridge", "lambda_ * ", ""),
        ("A in the bonus", "A⁻¹ in the bonus", "np.linalg.solve(self.A[a], context)",
         "self.A[a] @ context"),
        ("α under the root", "under the root", "self.alpha * spread.item()",
         "(self.alpha * spread.item())"),
    ]),
    ("linucb", _STACKED, [
        ("Sherman–Morrison", None),
        ("Sherman–Morrison, single", None, "] * K)", "] * K).astype('f')"),
        ("θ never", "stays at 0", _THETA, ""),
        ("θ first", "θ: it is one pull behind", _THETA, "", "        u =", f"{_THETA}        u ="),
        ("θ before b", "b from before", _THETA, "", "        self.b[action] +=",
         f"{_THETA}        self.b[action] +="),
        ("no update, any tie", "No update", "        u =", "        return\n        u ="),
        ("2 for 1", "", "(1 + self.x", "(2 + self.x"),
    ]),
    ("linucb:ridge=4", _STACKED, [
        ("ridge 4", None, "ridge=1", "ridge=4"),
        ("ridge upside down", "I / ridge", "ridge=1", "ridge=4", "/ ridge", "* ridge"),
    ]),
    ("linucb", _ARM_CLASS, [
        ("a class for an arm", None),
        ("one Arm", "one A and one b", "[Arm(dim, alpha) for _ in range(num_actions)]",
         "[Arm(dim, alpha)] * num_actions"),
        ("inverted once", "stays as it began", _INVERT, "        self.A += x @ x.T\n"),
        ("inverted first", "inverse: it is one pull behind", _INVERT,
         "".join(reversed(_INVERT.splitlines(keepends=True)))),
    ]),
    ("linucb", _NAMED, [
        ("named features", None),
        ("named, no root", "No square root", "math.sqrt", ""),
        ("named, np.dot", "inner product", "np.outer", "np.dot"),
    ]),
    ("linucb", _FOR_EACH_ARM, [
        ("a row for each arm", None),
        ("rows, then one", None, "reward, contexts):\n        x = contexts[arm]", "reward, x):"),
        ("end to end", None, "contexts[arm]", _SLICE),
        ("rows, no reward", "reward is left out", "reward * x", "x"),
    ]),
    ("linucb", _ONE_MODEL, [
        ("one model", None),
        ("one model, no root", "No square root", "np.sqrt", ""),
    ]),
]  # fmt: skip
