"""From the text of a rule file to a program for the machine."""
