"""From a situation to an action: the match set, the prediction array and the action set."""
