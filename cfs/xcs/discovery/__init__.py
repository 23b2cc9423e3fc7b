"""How rules come and go: covering, the genetic algorithm, subsumption and deletion."""
