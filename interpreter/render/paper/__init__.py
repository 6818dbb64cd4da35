"""What is printed on paper: the kit of a prototype, and the rule book as a PDF."""
