"""`animat train`: many runs, judged frozen, for one set of rules that is fit to use."""
