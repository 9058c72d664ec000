"""Reads dEQP's .test files, and fills in their shaders' templates."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

WORD = re.compile(r'""(?P<source>.*?)""|"[^"\n]*"|#[^\n]*|values\s*\{(?P<values>[^}]*)\}|(?P<word>[\w.]+)', re.DOTALL)
VALUE = re.compile(r"(input|output|uniform)\s+(\w+)\s+([\w.]+)\s*=\s*\[?([^;\]]*)\]?\s*;")

# The suite's own tolerance.
IS_RIGHT = "bool is_right(float a, float b) { return abs(a - b) <= 0.05 * abs(b) + 0.05; } "
PLAIN_VERTEX = "${VERTEX_DECLARATIONS}\nvoid main() { ${VERTEX_OUTPUT} }"
PLAIN_FRAGMENT = "${FRAGMENT_DECLARATIONS}\nvoid main() { ${FRAGMENT_OUTPUT} }"


@dataclass
class Value:
    role: str
    type: str
    name: str
    sets: list[list[float]]

    def at(self, index: int) -> list[float]:
        return self.sets[index % len(self.sets)]

    @property
    def real_type(self) -> str:
        """The type that can be an attribute or a varying."""
        return "float" if self.type in ("int", "bool") else self.type.lstrip("ib")

    def is_declared(self, text: str) -> bool:
        return re.search(rf"uniform\b[^;]*\b{self.name.split('.')[0]}\b", text) is not None

    def parts(self, name: str) -> list[str]:
        """An expression for each number of a variable of its type."""
        size = int(self.type[-1]) if self.type[-1].isdigit() else 0
        if self.type.startswith("mat"):
            return [f"{name}[{column}][{row}]" for column in range(size) for row in range(size)]
        return [f"{name}[{axis}]" for axis in range(size)] or [name]


@dataclass
class Shaders:
    name: str
    vertex: str
    fragment: str


@dataclass
class Case:
    name: str
    expect: str = "pass"
    values: list[Value] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)

    @property
    def sets(self) -> int:
        return max((len(value.sets) for value in self.values), default=1)

    def of(self, role: str) -> list[Value]:
        return [value for value in self.values if value.role == role]

    def attributes(self, index: int) -> list[float]:
        """Four floats for each input, or for each column of one that is a matrix."""
        floats: list[float] = []
        for value in self.of("input"):
            numbers = value.at(index)
            size = int(value.type[-1]) if value.type.startswith("mat") else len(numbers)
            for start in range(0, len(numbers), size):
                floats += numbers[start : start + size] + [0.0] * (4 - size)
        return floats

    def uniforms(self, index: int, shaders: Shaders) -> dict[str, list[float]]:
        """The case's own that the shaders declare, and the right outputs of all the sets."""
        text = shaders.vertex + shaders.fragment
        own = [it for it in self.of("uniform") if it.is_declared(text)]
        right = {f"right_{it.name}": [x for at in range(self.sets) for x in it.at(at)] for it in self.of("output")}
        return {it.name: it.at(index) for it in own} | {name: it for name, it in right.items() if name in text}

    def variants(self) -> Iterator[Shaders]:
        """A case for `both` stages is run once in each."""
        if "both" in self.sources:
            yield self.fill(f"{self.name}_vertex", self.sources["both"], PLAIN_FRAGMENT, self.of("output"))
            yield self.fill(f"{self.name}_fragment", PLAIN_VERTEX, self.sources["both"], self.of("input"))
        else:
            yield self.fill(self.name, self.sources["vertex"], self.sources["fragment"], [])

    def fill(self, name: str, vertex: str, fragment: str, crossing: list[Value]) -> Shaders:
        """Inputs start in the vertex stage and outputs end in the other. Some cross, as floats.

        What is filled in stays on one line, since some cases count lines.
        """
        inputs, outputs = self.of("input"), self.of("output")
        before_vertex, before_fragment = "attribute vec4 in_Position; ", IS_RIGHT
        for it in inputs:
            before_vertex += f"attribute {it.real_type} a_{it.name}; {it.type} {it.name} = {it.type}(a_{it.name}); "
        before_vertex += "".join(f"{it.type} {it.name}; " for it in outputs if it in crossing)
        before_fragment += "".join(f"{it.type} {it.name}; " for it in outputs if it not in crossing)
        handing = "gl_Position = in_Position; "
        for it in crossing:
            before_vertex += f"varying {it.real_type} v_{it.name}; "
            before_fragment += f"varying {it.real_type} v_{it.name}; {it.type} {it.name} = {it.type}(v_{it.name}); "
            handing += f"v_{it.name} = {it.real_type}({it.name}); "
        checks = []
        for it in outputs:
            before_fragment += f"uniform {it.type} right_{it.name}[{self.sets}]; "
            pairs = zip(it.parts(it.name), it.parts(f"right_{it.name}[int(gl_FragCoord.x)]"), strict=True)
            checks += [f"is_right({a}, {b})" if it.type == it.real_type else f"{a} == {b}" for a, b in pairs]
        verdict = f"gl_FragColor = vec4(vec3({' && '.join(checks) or 'true'}), 1.0);"
        return Shaders(
            name,
            substitute(vertex, before_vertex + self.undeclared(vertex), handing, "gl_Position"),
            substitute(fragment, before_fragment + self.undeclared(fragment), verdict, "gl_FragColor"),
        )

    def undeclared(self, template: str) -> str:
        """Declares the uniforms that a template leaves to the suite."""
        left = [it for it in self.of("uniform") if "." not in it.name and not it.is_declared(template)]
        return "".join(f"uniform {it.type} {it.name}; " for it in left)


def substitute(template: str, declarations: str, output: str, result: str) -> str:
    text = re.sub(r"\$\{\w*DECLARATIONS[^}]*\}", declarations, template)
    text = re.sub(r"\$\{\w*OUTPUT\}", output, text)
    return re.sub(r"\$\{\w*FRAG_COLOR\}", result, text).replace("${SETUP}", "").replace("dEQP_Position", "in_Position")


def read_values(block: str) -> Iterator[Value]:
    def numbers(text: str) -> list[float]:
        words = re.sub(r"^\s*\w+\s*\(|\)\s*$", "", text).replace("true", "1").replace("false", "0")
        return [float(word) for word in words.split(",")]

    for role, type_name, name, sets in VALUE.findall(re.sub(r"#.*", "", block)):
        yield Value(role, type_name, name, [numbers(text) for text in sets.split("|")])


def read_cases(file: Path) -> Iterator[Case]:
    groups, previous = [file.stem], ""
    case: Case | None = None
    for found in WORD.finditer(file.read_text("latin-1")):
        word = found["word"] or ""
        if previous == "group":
            groups.append(word)
        elif previous == "case":
            case = Case(".".join([*groups, word]))
        elif case is None:
            groups = groups[:-1] if word == "end" else groups
        elif word == "end":
            yield case
            case = None
        elif previous == "expect":
            case.expect = word
        elif found["values"] is not None:
            case.values = list(read_values(found["values"]))
        elif found["source"] is not None:
            case.sources[previous] = textwrap.dedent(found["source"].removeprefix("\n"))
        previous = word
