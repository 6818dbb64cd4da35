"""The syntax tree. A class's fields are the children of the grammar rule of the same name."""

# ruff: noqa: F403

from ruleplay.syntax.node import Node as Node
from ruleplay.syntax.node import walk as walk
from ruleplay.syntax.tree.boards import *
from ruleplay.syntax.tree.declarations import *
from ruleplay.syntax.tree.expressions import *
from ruleplay.syntax.tree.statements import *
from ruleplay.syntax.tree.trace_lines import *
