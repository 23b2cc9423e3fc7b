"""Many runs over seeds and settings: the plan, the folder that keeps them, and what they show."""
