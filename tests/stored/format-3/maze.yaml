steps: 3000
world:
  kind: maze
  grid: [OOOOOOO, O.....O, O.O.O.O, O.OFO.O, O.OOO.O, OOOOOOO]
controller: {holland: {memory: true, max_rules: 100}}
