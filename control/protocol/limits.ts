/** What the API accepts. docs/api.md lists these for users. */
export const LIMITS = {
  bodyBytes: 256 * 1024,
  /** Room for a full batch, or all opponents, of the largest genomes, indented. */
  bulkBodyBytes: 4 * 1024 * 1024,
  nesting: 16,
  batchResults: 200,
  claimedJobs: 200,
  heldJobs: 2000,
  genomeBytes: 8 * 1024,
  /** Beyond this a double no longer holds every multiple of 0.001. */
  geneMagnitude: 1e12,
  /** Keeps sums of squares finite. */
  objectiveMagnitude: 1e15,
  gold: 1e9,
  labelLength: 64,
  noteLength: 2000,
  cells: 256,
  genes: 128,
  /** Genes and weapons together, where a choice counts once for each option. */
  axes: 160,
  measures: 4,
  knobs: 500,
  /** In one spec, over all skills. */
  opponents: 128,
  /** In one result. */
  metrics: 64,
  finders: 64,
  acceptedBuilds: 1000,
  /** Listed and compared in an epoch. Results of any number are accepted. */
  workers: 1000,
  seedGenomesPerRequest: 200,
  openSeedGenomes: 1000,
  /** In force at once, in one archive. Every result is checked against each. */
  exclusions: 200,
  eventsPerPage: 1000,
  samplesPerPage: 1000,
  ancestors: 200,
  titleLength: 200,
  /** Of any one table. Taking or forking the snapshot must fit the 1,000 queries of one request. */
  snapshotRows: 1_500_000,
  experimentBytes: 1024 * 1024,
  givenRuns: 100_000,
  expectations: 500,
  /** Running at once, in one archive. */
  openQuestions: 20,
  /** Of one question, waiting or leased. */
  openTrials: 10_000,
  trialsPerRequest: 1000,
  trialsBytes: 1024 * 1024,
  /** A question's report with its sheet, or what its asker keeps to resume it. */
  questionBytes: 8 * 1024 * 1024,
  questionsPerPage: 200,
  importBytes: 64 * 1024 * 1024,
} as const;
