"""The `if` of a tactic, read with Python's own parser."""

import ast
import operator
from functools import cache

COMPARE = {ast.GtE: operator.ge, ast.LtE: operator.le, ast.Gt: operator.gt, ast.Lt: operator.lt}
COMPARE |= {ast.Eq: operator.eq, ast.NotEq: operator.ne}


@cache
def parsed(text):
    return ast.parse(text, mode="eval").body


def holds(text, number):
    """`number(whose, what)` is None for a number about nobody. `whose` is None for `round` and the counts."""

    def value(node):
        match node:
            case ast.BoolOp(op=ast.And()):
                return all(map(value, node.values))
            case ast.BoolOp(op=ast.Or()):
                return any(map(value, node.values))
            case ast.UnaryOp(op=ast.Not()):
                return not value(node.operand)
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                pair = value(left), value(right)
                return None not in pair and COMPARE[type(op)](*pair)
            case ast.Attribute():
                return number(node.value.id, node.attr)
            case ast.Name():
                return number(None, node.id)
        return node.value

    return value(parsed(text))
