"""Pittsburgh evolution: whole rule lists are the individuals. It only breeds; `scenarios` scores."""
