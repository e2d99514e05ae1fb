"""A call of the Python API as plain data, for a script to write out."""


class Call:
    """`Call("Machines", [0.3, 0.7], batch=5)` stands for `be.Machines([0.3, 0.7], batch=5)`.

    Each argument is a literal, another Call, or a list of Calls.
    """

    def __init__(self, name: str, /, *values: object, **named: object) -> None:
        self.name, self.values, self.named = name, values, named
