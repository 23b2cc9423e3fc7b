steps: 3000
world: {kind: frog}
controller: {xcs: {population: 100}}
