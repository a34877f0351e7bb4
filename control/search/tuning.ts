/** The planner's constants. docs/benchmarks.md says how they were tuned. A margin is a share of a gene's range. */
export const TUNING = {
  /** The share of a centre's runs that should play their role. */
  hitRate: 0.8,
  /** How much more it counts to come near a cell of measures, which every pair shows, than to play a role, which few do. */
  measureWeight: 2,
  minMargin: 0.04,
  /** By how many standard errors an elite must beat the centre for the strategy to move there. */
  recentreErrors: 2,
  /** And on how many fresh runs of each. */
  recentreRuns: 8,

  /** The most that contests may spend. From 0.22 to 0.4 made no difference. */
  contestShare: 0.3,
  auditShare: 0.05,
  /** Children played for each cell before the first entrant. */
  warmUp: 20,
  /** After a win, a cell waits this share of all runs so far, but at most `longestPause` runs for each cell. */
  pauseShare: 0.2,
  longestPause: 150,
  pauseAfterLoss: 0.3,
  /** An entrant plays on while its mean, plus this many standard errors, beats the elite's score. */
  hope: 0.3,
  /** The same for wins and targets, where a dozen runs say little. */
  coarseHope: 1.5,
  /** Where a genome needs many runs, it may have this share of all runs so far for each cell. */
  evidenceShare: 1 / 12,
  /** And for wins and targets at most this many, which tell a rate to within 0.02. */
  coarseEvidence: 600,
  /** An elite is played until it lies this many standard errors inside its cell, whose edges count as `edge` bins further out. */
  placeErrors: 3,
  edge: 0.2,
  /** The variance of whether a run plays its role, at its largest. */
  roleScatter: 0.25,
  /** The fewest runs of one genome that may be in flight beyond those that it needs. */
  runsAhead: 2,
  /** An elite with this many samples is not played again. */
  eliteSamples: 30,

  /** How much of what is known of the sources survives each entrant's run. */
  sourceMemory: 0.995,
  /** The share of entrants that do not come from the main emitter, whatever the bandit thinks. */
  trialShare: 0.08,
  /** A candidate is judged as if it also had this many samples of an ordinary child. */
  shrinkage: 6,
  /** The share of children that an emitter keeps however badly it does. */
  leastEmitterShare: 0.04,
};
