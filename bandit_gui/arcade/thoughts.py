"""An opponent's reason for its next pull, in its own voice and with no formula."""

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.explanation import Motive

# For a machine that it has not tried, for the best record so far, and for any other.
_REASONS = {
    "ucb": (
        "I have not tried {machine} yet. It could be wonderful!",
        "{Machine} has my best record, {record}, and my highest hopes too.",
        "{Leader} has the better record. But {machine} has had only {pulls}, so it could still "
        "be wonderful!",
    ),
    "thompson": (
        "I guessed at every machine's chance. My guess for {machine}, untried, came out highest.",
        "I guessed at every machine's chance, going by its record. {Machine}, with {record}, "
        "came out highest.",
        "{Leader} has the better record, but this time my guess for {machine}, with {record}, "
        "came out highest.",
    ),
    "bayes_ucb": (
        "{Machine} has had no hearing yet, and it might be the best.",
        "{Machine} has the best record, {record}, and no other can fairly hope for more.",
        "{Leader} has the better record, but {machine}, with {record}, might yet be better.",
    ),
    "bayes_optimal": (
        "I have worked out every future. None is better than trying {machine} now.",
        "I have worked out every future. None is better than {machine}, with {record}.",
        "{Leader} has the better record, but I have worked out every future. None is better "
        "than {machine}, with {record}.",
    ),
}


def thought(rung: Rung, snapshot: Snapshot) -> str:
    """The opponent's reason for its next pull. The snapshot must follow it, before the end."""
    seen = snapshot.followed
    assert seen.next_choice is not None and seen.explanation is not None
    choice, averages = seen.next_choice, seen.totals / seen.pulls.clip(1)
    case = 0 if not seen.pulls[choice] else 1 if averages[choice] == averages.max() else 2
    exploits = seen.explanation.motive is Motive.EXPLOITS
    match rung.id:
        case "random":
            reason = "Eyes shut, and round I spin… {machine}!"
        case "explore_then_commit" if exploits:
            reason = "No machine did better in my trials than {machine}. I am staying with it."
        case "explore_then_commit":
            reason = "Every machine gets the same trial, however it goes. It is {machine}'s turn."
        case "epsilon_greedy" if not case:
            reason = "I sniff at everything once, and {machine} is next."
        case "epsilon_greedy" if exploits:
            reason = "{Machine} is my favourite, with {record}."
        case "epsilon_greedy":
            reason = "Never mind the records. This time I fancy {machine}."
        case _:
            reason = _REASONS[rung.id][case]
    pulls = counted(int(seen.pulls[choice]), "pull")
    return reason.format(
        machine=f"machine {choice + 1}",
        Machine=f"Machine {choice + 1}",
        Leader=f"Machine {averages.argmax() + 1}",
        pulls=pulls,
        record=f"{counted(round(seen.totals[choice]), 'win')} in {pulls}",
    )
