"""`ruleplay balance`: is a game fair, how long does it take, and which choices matter?"""
