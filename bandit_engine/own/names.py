"""What the names in students' policies mean. Letter case and underscores make no difference."""

import re


class Names:
    """A set of names, given as a pattern: `"selectArm" in Names("selectarm|choose")`."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern)

    def __contains__(self, name: object) -> bool:
        return bool(self._pattern.fullmatch(str(name).lower().replace("_", "")))

    def has_word_of(self, name: str) -> bool:
        return any(word in self for word in re.split(r"_|(?<=[a-z])(?=[A-Z\d])", name))


_ONE = "(arm|action|machine|bandit|lever|ad|variant|option|choice|item|slot)"
_HOW_MANY = "(n|k|nb|no|nr|num|number|total)(of)?"

CHOOSERS = Names(
    rf"(select|choose|pick|get|next|decide|sample|take|make|which)(an?|the|next)?"
    rf"({_ONE}|decision)(topull|toplay|index|idx)?|select|choose|pick|decide|choice|act|givepull"
)
# These may also report the best arm so far, or serve a method of the first sort.
LIKELY_CHOOSERS = Names(
    rf"(pull|play|predict|recommend|suggest|draw|propose)(an?|the|next)?{_ONE}?"
    r"|(select|choose|pick|decide).+|sample|action|next|policy|ask|call|step"
)
LEARNERS = Names(
    r"(update|observe|learn|tell|(partial)?fit|train|record|feedback)"
    rf"(from|with)?({_ONE}|rewards?|result|outcome|q|q?values?|estimates?|param(eter)?s|posterior)?"
    r"|(get|receive|give|set|add|take|process|register|accept)?(reward|feedback|outcome|result)"
)
STARTERS = Names(
    rf"(initiali[sz]e|init|setup|reset|restart|start|begin|prepare|new|clear|flush)({_ONE}s?|game|run)?"
    rf"|set({_HOW_MANY})?({_ONE}s?|env|environment)"
)
FOR_DEMOS = Names(r"(run|simulat|experiment|plot|show|visuali|print|report|test).*|demo|main")
UPKEEP = Names(r"(update|increment|increase|decay|record).*")

ARM = Names(
    rf"(chosen|selected|pulled|played|last|prev|previous|current)?{_ONE}"
    r"(id|idx|index|no|num|number|chosen|pulled|played|taken)?|a|at|i|j|idx|index|chosen"
)
REWARD = Names(r"(?!.*(s$|fn|func|hist)).*(reward|payoff|payout).*|r|rt|rew|rwd")
LIKELY_REWARD = Names(
    r"rewards|outcome|result|feedback|value|val|xt?|y|win|won|success|click(ed)?|gain|score"
    r"|obs|observation|sample"
)
LOSS = Names(r"loss|cost")
ROUND = Names(
    r"(current|cur|curr|total)?(t|time|timestep|step|t?round|turn|trial|iter|iteration|episode)"
    r"(n|no|num|number|idx|index|count)?|total(pulls|counts?|plays|steps)"
)

ARM_COUNT = Names(rf"{_HOW_MANY}{_ONE}s?|{_ONE}s?(n|num|number|count|size|dim)|karmed")
LIKELY_ARM_COUNT = Names(r"n|k|nb|num|number|count|size")
ARMS = Names(rf"{_ONE}s|arm|articles")  # Their number, or a list of them.
ENVIRONMENT = Names(r".*(env|environment|bandit|mab|casino|problem|testbed|actionspace)|game|world")
TRUE_MEANS = Names(r"(true|real|arm|reward|win|success)*(means|mus|probs|probas|probabilities)")
HORIZON = Names(
    r"(n|nb|no|num|number|max|total|time)?(of)?"
    r"(horizon|t|(time)?steps|rounds|trials|iterations|iters?|episodes|budget)"
)
STATE = Names(r"(next)?(state|context|features?|obs|observation)s?")
_FEATURE = "(context|ctx|cxt|feature|feat|covariate|state|obs|observation|x|phi)"
_WHOSE = "(user|visitor|patient|customer|reader|person)"
FEATURES = Names(
    rf"({_WHOSE}|{_ONE}s?|all|current|cur|curr|chosen|input)?{_FEATURE}s?{_FEATURE}?s?"
    rf"(t|i|a|at|ta|vec|vector|arr|array|mat|matrix|list|dict|row|col|id|idx|index)?s?|{_WHOSE}"
)
_SIZE = "(dim|dims|dimension|dimensions|dimensionality|size|len|length)"
FEATURE_COUNT = Names(
    rf"d|({_HOW_MANY})?(dim|dimension)s?|dimensionality|{_HOW_MANY}(feature|feat|covariate|var|input)s?"
    rf"|({_HOW_MANY})?({_FEATURE}|input|{_WHOSE})s?{_SIZE}|(d|{_SIZE})(of)?{_FEATURE}s?"
    rf"|(feature|feat)s?(count|num|number)|{_HOW_MANY}(context|ctx|{_WHOSE})(feature|feat)s?"
)
FEATURE_NAMES = Names(r"(feature|feat)s?(names|list|keys|cols|columns)?|columns")
KIND_COUNT = Names(rf"{_HOW_MANY}(context|state|kind|type|segment|group|{_WHOSE}(type)?)s?")
GREETERS = Names(rf"(set|observe|see|receive|give|new)({_WHOSE}|context|features|x)")
GENERATOR = Names(r"rng|randomstate|generator")
NUMBERS = Names(
    r"eps.*|e|c|m|alpha|beta|gamma|delta|eta|tau|temp.*|sigma|lambda|lam|lr|rate|conf.*|decay|"
    r"ridge|reg|bonus|scale|window|variance|std|warmup|[αβγδεητλ]"
)
# A number passed for one of these would be taken without complaint, and give a wrong result.
_OTHER_THINGS = Names(
    r"q|alphas|betas|size|counts|values?|priors?|seed|rng|random|explor.*|init.*|means|mus?|prob.*|"
    r"env.*|bandit|rewards?|weights?|params?|name"
)
_OF_ARMS = Names(r"n|k|nb|num|number|count|size|arms?|actions|machines")


def is_something_else(name: str) -> bool:
    """Whether a parameter is plainly no horizon."""
    return NUMBERS.has_word_of(name) or _OTHER_THINGS.has_word_of(name)


def may_count_arms(name: str) -> bool:
    return _OF_ARMS.has_word_of(name) or not is_something_else(name)
