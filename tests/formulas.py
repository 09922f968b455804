"""Seeded random statements that use the whole language, and small exact points for them."""

import re
from fractions import Fraction

from .helpers import statement

DECLARE = "T:int n:int a:real[T] u:vector g:vector[T]"
FUNCTIONS = ("sqrt", "exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "Abs", "floor", "ceiling")


class Formulas:
    def __init__(self, rng):
        self.rng = rng

    def pick(self, depth, leaves, nodes):
        choice = self.rng.choice(leaves if depth <= 0 or self.rng.random() < 0.15 else nodes)
        return choice() if callable(choice) else choice

    def index(self, bound):
        return self.rng.choice([*bound, *bound, *bound, "T", "T", "1", "2", "n", *(f"{each} - 1" for each in bound)])

    def over(self, op, body, depth, bound):
        new = f"s{len(bound)}"
        low, high = self.rng.choice([("1", "T"), ("1", self.index(bound)), (self.index(bound), "T")])
        return f"{op}({body(depth - 1, [*bound, new], new, high)}, ({new}, {low}, {high}))"

    def real(self, depth, bound=()):
        def sub():
            return self.real(depth - 1, bound)

        def body(depth, bound, *_):
            return self.real(depth, bound)

        def discounted(depth, bound, index, high):
            return f"y**({high} - {index})*{self.real(depth, bound)}"

        leaves = ["x", "y", "x", "y", "n", "T", "2", "0.5", "0", *bound, lambda: f"a[{self.index(bound)}]"]
        nodes = [
            *(lambda op=op: f"({sub()} {op} {sub()})" for op in "+-*/+-*"),
            lambda: f"(-{sub()})",
            lambda: f"({sub()})**{self.rng.choice(['2', '3', '(-1)', '0', '(1/2)', '(1/3)', 'n', 'T', 'y'])}",
            lambda: f"{self.rng.choice(FUNCTIONS)}({sub()})",
            lambda: f"{self.rng.choice(['Min', 'Max'])}({sub()}, {sub()})",
            lambda: self.rng.choice(["factorial(n)", f"binomial({sub()}, n)", "pi", f"f({sub()})"]),
            lambda: f"({sub()} if {self.condition(depth - 1, bound)} else {sub()})",
            lambda: self.over(self.rng.choice(["Sum", "Sum", "Product", "MaxOver", "MinOver"]), body, depth, bound),
            lambda: self.over("Sum", discounted, depth, bound),
            lambda: f"r[{self.index(bound)}]",
            lambda: f"norm({self.vector(depth - 1, bound)})",
            lambda: f"inner({self.vector(depth - 1, bound)}, {self.vector(depth - 1, bound)})",
        ]
        return self.pick(depth, leaves, nodes)

    def vector(self, depth, bound):
        nodes = [
            lambda: f"({self.vector(depth - 1, bound)} - {self.vector(depth - 1, bound)})",
            lambda: f"({self.real(depth - 1, bound)}*{self.vector(depth - 1, bound)})",
            lambda: f"clip({self.vector(depth - 1, bound)}, {self.real(depth - 1, bound)})",
            lambda: self.over("Sum", lambda depth, bound, *_: self.vector(depth, bound), depth, bound),
        ]
        return self.pick(depth, ["u", lambda: f"g[{self.index(bound)}]", lambda: f"m[{self.index(bound)}]"], nodes)

    def condition(self, depth, bound):
        def relation():
            op = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
            left = self.rng.choice(["x", "y", "n", *bound, f"a[{self.index(bound)}]", "1/x"])
            return f"{left} {op} {self.rng.choice(['0', '1', 'y'])}"  # exact in floats, so both take one branch

        nodes = [
            relation,
            lambda: f"({self.condition(depth - 1, bound)} {self.rng.choice(['and', 'or'])} {relation()})",
            lambda: f"(not {self.condition(depth - 1, bound)})",
            lambda: self.over(
                self.rng.choice(["ForAll", "Exists"]), lambda d, b, *_: self.condition(d, b), depth, bound
            ),
        ]
        return self.pick(depth, [relation], nodes)

    def statement(self):
        define = ["r[0] = x", "r[t] = r[t-1]/2 + a[t]*y", "m[0] = 0", "m[t] = y*m[t-1] + g[t]", "f(z) = z*z - x"]
        return statement(f"{self.real(3)} <= {self.real(2)}", [f"{self.condition(1, [])} or T > 1"], DECLARE, define)


def random_point(rng, statement, length, dimension):
    def number():
        return Fraction(rng.choice([0, 1, 2, 3, 4, 4, 5, 6, 8, -1, -2, -4, -7]), 4)

    def vector():
        return tuple(number() for _ in range(dimension))

    point = {
        "x": number(), "y": number(), "n": rng.randint(-1, 4), "T": length, "u": vector(),
        "a": tuple(number() for _ in range(length)), "g": tuple(vector() for _ in range(length)),
    }  # fmt: skip
    return {name: point[name] for name in statement.variables}


class WithObjects(Formulas):
    """Functions, sets, conditional means and quantifiers over a whole type are mixed in."""

    DECLARE = (
        "T:int n:int j:int x:real y:real c:real a:real[T] r:random_real[T] u:vector w:vector g:vector[T] "
        "m:random_vector[T] f:real_function F:function ell:function[T] h:convex_function A:map K:convex_set "
        "H:filtration k:random_int"
    )

    def filled(self, templates, depth, bound):
        def field():
            value = f"r[{self.index(bound)}]"
            return self.rng.choice([f"H[{self.index(bound)}]", value, f"({value}, Abs(k), H[n])"])

        parts = {
            "R": lambda: self.real(depth - 1, bound),
            "V": lambda: self.vector(depth - 1, bound),
            "C": lambda: self.condition(depth - 1, bound),
            "F": lambda: self.rng.choice(["F", "ell[k]", f"ell[{self.index(bound)}]"]),
            "G": field,
        }
        return re.sub("#(.)", lambda hole: parts[hole[1]](), self.rng.choice(templates.split("; ")))

    def is_due(self, depth):
        return depth > 0 and self.rng.random() < 0.5

    def real(self, depth, bound=()):
        new = (
            "#F(#V); h(#V); E(#R, given=#G); Var(#R, given=#G); P(#C, given=#G); bregman(#F, #V, #V); diameter(K); "
            "inner(#V, hessian(#F, #V) @ #V); infimum(#F)"
        )
        return self.filled(new, depth, bound) if self.is_due(depth) else super().real(depth, bound)

    def vector(self, depth, bound):
        new = "grad(#F, #V); A(#V); proj(K, #V); prox(h, #V, #R); E(#V, given=#G); w"
        return self.filled(new, depth, bound) if self.is_due(depth) else super().vector(depth, bound)

    def condition(self, depth, bound):
        new = (
            "(#V in K); known(#R, #G); known(#C, #G); independent(#V, H[n]); subgradient(h, #V, #V); "
            "subgradient(#F, #V, #V); minimizes(#F, #V); minimizes(h, #V, K); smooth(#F, #R); convex(f); "
            "subgaussian(#R, #R); subgaussian(#R, #R, given=#G); ForAll(#C, w); ForAll(#C, (w, K)); ForAll(#C, c); "
            "ForAll(j < 0 or #C, j); (#R <= #R)"
        )
        return self.filled(new, depth, bound) if self.is_due(depth) else super().condition(depth, bound)
