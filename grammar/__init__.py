"""The Lark grammars of rule files and traces."""
