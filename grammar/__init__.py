"""The Lark grammars of rule files and traces, and the parser's tables for them."""
