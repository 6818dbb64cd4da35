"""Games in progress: who sits at them, what each screen is sent, and how they are saved."""
