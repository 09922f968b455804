"""The declarations and rows that the tables of formulas share."""

import re
from pathlib import Path

DECLARED = {
    "-": "",
    "q": "T:int a:real[T] b:real[T]",
    "v": "T:int x:vector y:vector g:vector[T] F:function",
    "r": "T:int X:random_real Y:random_real g:random_vector Z:random_real[T]",
}
_LINES = Path(__file__).with_name("shorthands.txt").read_text("utf-8").splitlines()
SHORTHANDS = [re.split("  +", each) for each in _LINES if each[0] != "#"]
