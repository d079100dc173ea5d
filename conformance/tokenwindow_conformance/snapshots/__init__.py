"""Recording what any pipeline answers, and comparing it later or with another."""
