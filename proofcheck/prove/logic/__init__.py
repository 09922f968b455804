"""The rules of inference. Trusted: only this code can make a proof.

Here every term has a value everywhere. Where the language leaves it undefined, 1/0 is 0, as is a root, logarithm or
power outside its domain; an index is rounded down; and a sequence has arbitrary terms outside its range, which are 0
if it is random. A statement is proved by showing its goal from its hypotheses and from conditions that hold wherever
it is defined. Since no rule has to track definedness, a chain or an induction cannot slip through a point at which a
middle term is undefined.

In the same way every mean exists, because the law is taken to have finitely many outcomes. That loses nothing: by
Richter's theorem some such law, inside any event of probability 1, agrees with the given one on finitely many
integrable functions. `dependence` keeps only the independence that this law can share, and `moments` asks it to agree
only on means that exist. With conditional means the law is a finite tree: docs/conditioning.md gives the argument, and
`fields` keeps the one chain of σ-fields that it allows. A theorem holds at each outcome at which its context's
assumptions do.

`core.ops.internal` has the operations that are added to the language here. A name that the statement does not have is
a variable of its own type, and is not random. A Theory refuses a statement whose names could clash with ours.
"""
