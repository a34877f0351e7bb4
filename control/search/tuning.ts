/**
 * The planner's constants. Widths and margins are shares of a gene's range. The figures beside them were
 * measured on tuning seeds, by changing that one constant: "quality" is the mean over three worlds, in which a
 * difference below 0.015 is noise, and "lander" is the control task's reward after 1,500 and 6,000 runs.
 */
export const TUNING = {
  /** At 0.12, quality at 2,000 runs was 0.04 lower than at 0.18, and the lander's 77 and 217 against 19 and 212. */
  firstWidth: 0.17,
  maxWidth: 0.25,
  /** How much worse than the centre children should do, in standard deviations of noise. */
  drop: 0.9,
  widthRate: 0.1,

  /** Gains are shares of the width. In the tuned world at 2,000 runs, 0.07 gave 0.85 and 0.1 gave 0.79. */
  firstGain: 0.075,
  maxGain: 0.3,
  /** The gain stays above minGain / √(minGainDelay + generations). At 0.05, quality at 20,000 runs was 0.02 lower. */
  minGain: 0.25,
  minGainDelay: 25,
  gainRate: 0.5,
  shapeRate: 1.5,
  /** The part of a result's utility that rewards only the better half. At 0 the lander's centre reached 120, not 220. */
  betterHalf: 0.5,
  /** The settled centre averages over about this share of all pairs. */
  settling: 0.3,

  /** How fast a role's own centre moves, against the shared one: for a better result, and for playing the role.
   * A `roleGain` of 1 gained 0.07 at 5,000 runs where roles differ much, and lost 0.05 where they do not. */
  roleGain: 0.35,
  pull: 0.6,
  /** The share of a centre's runs that should play their role. */
  hitRate: 0.8,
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
  /** The fewest runs of one genome that may be in flight beyond those that it needs. */
  runsAhead: 2,
  /** An elite with this many samples is not replayed. */
  eliteSamples: 30,

  /** How much of what is known of the sources survives each entrant's run. */
  sourceMemory: 0.995,
  /** The share of entrants that come from the judge or a re-check, whatever the bandit thinks. */
  trialShare: 0.08,
  /** A candidate is judged as if it also had this many samples of an ordinary child. */
  shrinkage: 6,
  leastBreeding: 0.04,
};
