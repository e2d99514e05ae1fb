"""A class as its methods' parameters and text, read from a file or from the class itself."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from inspect import Parameter
from types import CodeType

from bandit_engine.own.outlines import name_of, parsed

VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_ANYTHING = (Parameter("given", Parameter.VAR_POSITIONAL),)
_TAKE_COUNTS = {"range", "arange", "zeros", "ones", "full", "empty", "isinstance"}
_TAKE_COUNTS |= {"randint", "randrange", "integers"}
_TAKE_LISTS = {"len", "enumerate", "zip", "list", "sorted", "fromkeys", "zeros_like", "ones_like"}
_TAKE_VECTORS = {"dot", "outer", "inner", "matmul", "solve"}


class Use(Enum):
    """What the code takes a value for."""

    COUNT = auto()
    LIST = auto()
    FUNCTION = auto()
    SIDE = auto()  # Of a square matrix.
    VECTOR = auto()


@dataclass(frozen=True)
class Unevaluated:
    """A default value that only running the file would give."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class OwnMethod:
    """A method. One whose text is unknown has no `body`, and one that has not run no `function`."""

    name: str
    signature: tuple[Parameter, ...] = _ANYTHING  # Without `self`.
    body: ast.FunctionDef | None = None
    own_name: str = "self"  # Empty if it has no parameter for the object.
    function: object = None

    def __str__(self) -> str:
        names = filter(None, [self.own_name, *(each.name for each in self.signature)])
        return f"{self.name}({', '.join(names)})"

    @property
    def parameters(self) -> list[Parameter]:
        return [each for each in self.signature if each.kind not in VARIADIC]

    @property
    def required(self) -> list[Parameter]:
        return [each for each in self.parameters if each.default is Parameter.empty]

    def takes(self, count: int) -> bool:
        """Whether it can be called with `count` positional arguments."""
        try:
            inspect.Signature(self.signature).bind(*range(count))
        except (TypeError, ValueError):
            return False
        return True

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for line in self.body.body for node in ast.walk(line)] if self.body else []

    @property
    def answers(self) -> list[ast.expr]:
        """The expressions that it returns."""
        return [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]

    @property
    def is_blank(self) -> bool:
        """Whether it has nothing but a docstring, `pass`, `...` or a `raise`."""
        return self.body is not None and all(
            isinstance(line, ast.Pass | ast.Raise)
            or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            for line in self.body.body
        )

    @cached_property
    def variables(self) -> set[str]:
        return {node.id for node in self.nodes if isinstance(node, ast.Name)}

    def ignores(self, name: str) -> bool:
        return self.body is not None and self.variables.isdisjoint({name, "locals", "vars"})

    @cached_property
    def mentions(self) -> set[str]:
        """The object's attributes and methods that it names."""
        return {name for node in self.nodes if (name := self._attribute(node))}

    @cached_property
    def changes(self) -> set[str]:
        """The object's attributes that it assigns to, in whole or in part, or appends to."""
        changed = set()
        for node in self.nodes:
            if isinstance(getattr(node, "ctx", None), ast.Store) or name_of(node) == "append":
                while isinstance(node, ast.Attribute | ast.Subscript):
                    changed.add(self._attribute(node))
                    node = node.value
        return changed - {""}

    @property
    def changes_as_it_goes(self) -> set[str]:
        """Its `changes`, except those that only set something up or keep a parameter."""
        given = {each.name for each in self.parameters}
        counts = {self._attribute(n.target) for n in self.nodes if isinstance(n, ast.AugAssign)}
        set_up = {
            name
            for name, value in self.assigned.items()
            if isinstance(value, ast.Constant | ast.Call | ast.List) or name_of(value) in given
        }
        return self.changes - (set_up - counts)

    @cached_property
    def assigned(self) -> dict[str, ast.expr]:
        """What it sets each of the object's attributes to."""
        pairs = (pair for node in self.nodes for pair in _assignments(node))
        return {name: value for target, value in pairs if (name := self._attribute(target))}

    @cached_property
    def indexes(self) -> set[str]:
        """The names that it uses as an index."""
        slices = (node.slice for node in self.nodes if isinstance(node, ast.Subscript))
        return {node.id for each in slices for node in ast.walk(each) if isinstance(node, ast.Name)}

    @property
    def looked_into(self) -> set[str]:
        """The object's attributes that it indexes or loops over."""
        used = (each for node in self.nodes for each, use in _uses_in(node) if use is Use.LIST)
        return set(map(self._attribute, used)) - {""}

    def _attribute(self, node: ast.AST) -> str:
        if not isinstance(node, ast.Attribute):
            return ""
        owner = node.value.func if isinstance(node.value, ast.Call) else node.value
        return node.attr if getattr(owner, "id", None) in (self.own_name, "super") else ""


@dataclass(eq=False)
class ClassOutline:
    """A class's methods. Overridden ones are in `every` too, after those that override them."""

    name: str
    every: list[OwnMethod] = field(default_factory=list)

    @cached_property
    def methods(self) -> dict[str, OwnMethod]:
        return {name: self.named(name)[0] for name in (each.name for each in self.every)}

    def named(self, name: str) -> list[OwnMethod]:
        return [method for method in self.every if method.name == name]

    def reached_from(self, *starts: OwnMethod) -> list[OwnMethod]:
        """These methods, and those that they call, however indirectly."""
        reached = list(starts)
        for method in reached:
            reached += [m for m in self.every if m.name in method.mentions and m not in reached]
        return reached

    def calls(self, caller: OwnMethod, callee: OwnMethod) -> bool:
        return callee in self.reached_from(caller)[1:]

    def uses(self, name: str) -> set[Use | str]:
        """How a variable, or an attribute `.name`, is used. Text is one of its own attributes."""
        found, copies = self._uses
        names = [name]
        for each in names:
            names += copies[each].difference(names)
        return {use for each in names for use in found[each]}

    @cached_property
    def _uses(self) -> tuple[dict[str, set[Use | str]], dict[str, set[str]]]:
        found: dict[str, set[Use | str]] = defaultdict(set)
        copies: dict[str, set[str]] = defaultdict(set)
        for method in self.every:
            for each in method.parameters if method.body is None else ():  # A dataclass's field.
                copies[each.name].add(f".{each.name}")
            for node in method.nodes:
                for used, use in _uses_in(node):
                    found[_key(used)].add(use)
                for target, value in _assignments(node):
                    if _key(target) and _key(value):
                        copies[_key(value)].add(_key(target))
        return found, copies


def _key(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                yield from zip(target.elts, node.value.elts, strict=False)
            else:
                yield target, node.value


def _uses_in(node: ast.AST) -> Iterator[tuple[ast.AST, Use | str]]:
    match node:
        case ast.Attribute(value, attribute):
            yield value, attribute
            if attribute in ("dot", "reshape"):
                yield value, Use.VECTOR
        case ast.BinOp(left, ast.MatMult(), right):
            yield from ((left, Use.VECTOR), (right, Use.VECTOR))
        case ast.Subscript(value) | ast.For(iter=value) | ast.comprehension(iter=value):
            yield value, Use.LIST
        case ast.BinOp(ast.List(), ast.Mult(), count) | ast.BinOp(count, ast.Mult(), ast.List()):
            yield count, Use.COUNT
        case ast.Call(function, arguments):
            yield function, Use.FUNCTION
            if name_of(function) in _TAKE_LISTS:
                yield from ((each, Use.LIST) for each in arguments)
            elif name_of(function) in _TAKE_VECTORS:
                yield from ((each, Use.VECTOR) for each in arguments)
            elif name_of(function) in ("eye", "identity"):
                yield from ((each, Use.SIDE) for each in arguments[:1])
            elif name_of(function) in _TAKE_COUNTS:
                for each in arguments[:1] if name_of(function) == "full" else arguments:
                    yield from ((part, Use.COUNT) for part in getattr(each, "elts", [each]))


# From a file's text.


def methods_in(kind: ast.ClassDef, bases: Iterable[OwnMethod]) -> list[OwnMethod]:
    """The methods that a class statement defines, before those of its `bases`."""
    own: dict[str, OwnMethod] = {}
    for line in kind.body:
        if isinstance(line, ast.FunctionDef):
            marks = set(map(name_of, line.decorator_list))
            if marks.isdisjoint({"property", "setter", "cached_property"}):
                own[line.name] = _method(line.name, _written(line.args), line, marks)
    bases = list(bases)
    decorators = (getattr(each, "func", each) for each in kind.decorator_list)
    if "dataclass" in map(name_of, decorators) and "__init__" not in own:
        inherited = next((m for m in bases if m.name == "__init__" and not m.body), None)
        fields = {each.name: each for each in (inherited.parameters if inherited else ())}
        fields |= {each.name: each for each in _fields(kind)}
        own["__init__"] = OwnMethod("__init__", tuple(fields.values()))
    return [*own.values(), *bases]


def _written(arguments: ast.arguments) -> list[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    rest, more = arguments.vararg, arguments.kwarg
    return [
        *(_parameter(each.arg, value) for each, value in zip(positional, defaults, strict=True)),
        *([Parameter(rest.arg, Parameter.VAR_POSITIONAL)] if rest else []),
        *(
            _parameter(each.arg, value).replace(kind=Parameter.KEYWORD_ONLY)
            for each, value in named
        ),
        *([Parameter(more.arg, Parameter.VAR_KEYWORD)] if more else []),
    ]


def _fields(kind: ast.ClassDef) -> Iterator[Parameter]:
    for line in kind.body:
        if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name):
            value, options = line.value, {}
            if isinstance(value, ast.Call) and name_of(value.func) == "field":
                options = {each.arg: each.value for each in value.keywords}
                value = options.get("default") or options.get("default_factory")
            marks = set(map(name_of, ast.walk(line.annotation))) & {"ClassVar", "KW_ONLY"}
            if getattr(options.get("init"), "value", True) and not marks:
                yield _parameter(line.target.id, value)


def _parameter(name: str, default: ast.expr | None) -> Parameter:
    value: object = Parameter.empty
    if default:
        value = Unevaluated(ast.unparse(default))
        with suppress(ValueError, TypeError):
            value = ast.literal_eval(default)
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=value)


def _method(
    name: str,
    signature: list[Parameter],
    body: ast.FunctionDef | None,
    marks: set[object],
    function: object = None,
) -> OwnMethod:
    own_name = "self"
    if "staticmethod" not in marks and not (signature and signature[0].kind in VARIADIC):
        own_name = signature.pop(0).name if signature else ""
    return OwnMethod(name, tuple(signature), body, own_name, function)


# From a class that has been loaded.


class Outliner:
    """Outlines loaded classes. `source_of` gives the text of a student's file, by its name."""

    def __init__(self, source_of: Callable[[str], bytes | None]) -> None:
        self._source_of = source_of
        self._functions: dict[str, dict[tuple[int, str], ast.FunctionDef]] = {}

    def __call__(self, kind: type) -> ClassOutline:
        outline = ClassOutline(kind.__name__)
        for name, member in (pair for base in kind.__mro__[:-1] for pair in vars(base).items()):
            function = getattr(member, "__func__", member)
            if inspect.isfunction(function):
                signature = list(inspect.signature(function).parameters.values())
                text = self._text_of(
                    getattr(inspect.unwrap(function), "__code__", function.__code__)
                )
                outline.every.append(
                    _method(name, signature, text, {type(member).__name__}, function)
                )
            elif name in ("select_arm", "update") and callable(getattr(kind, name)):
                outline.every.append(OwnMethod(name))
        return outline

    def _text_of(self, code: CodeType) -> ast.FunctionDef | None:
        if (file := code.co_filename) not in self._functions:
            tree = parsed(self._source_of(file) or b"") or ast.Module([], [])
            found = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
            self._functions[file] = {
                (
                    min([node.lineno, *(each.lineno for each in node.decorator_list)]),
                    node.name,
                ): node
                for node in found
            }
        return self._functions[file].get((code.co_firstlineno, code.co_name))
