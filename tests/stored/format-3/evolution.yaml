steps: 3000
controller:
  kind: pittsburgh
  pittsburgh: {generations: 2, population: 8, steps: 100, final_worlds: 2}
