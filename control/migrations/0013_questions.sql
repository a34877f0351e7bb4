CREATE TABLE questions (
  archive_id INTEGER NOT NULL,
  -- The seq of the event that started it, and that of the event that ended it.
  id INTEGER NOT NULL,
  seq INTEGER,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  note TEXT,
  builds TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  created_by TEXT NOT NULL,
  -- While it runs: what its asker last said, and until when its runs are leased.
  share REAL NOT NULL DEFAULT 0,
  left_ms REAL,
  attended_until_ms INTEGER NOT NULL DEFAULT 0,
  -- By build, the latest error of a run that was left to be tried again.
  errors TEXT NOT NULL DEFAULT '{}',
  -- Once it has ended: what a list shows of it.
  ended_ms INTEGER,
  runs INTEGER,
  headline TEXT,
  change TEXT,
  players TEXT,
  -- 1 until its runs and its setup have been dropped.
  has_runs INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (archive_id, id)
) STRICT;

CREATE INDEX questions_with_runs ON questions (status, archive_id) WHERE has_runs;

-- The spec, setup and report of a question, each as JSON in parts. Only a report has a seq, which is that of its question.
CREATE TABLE question_texts (
  archive_id INTEGER NOT NULL,
  question_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  place INTEGER NOT NULL,
  seq INTEGER,
  text TEXT NOT NULL,
  PRIMARY KEY (archive_id, question_id, name, place)
) STRICT;

-- The runs that questions wait for. The id of a job sorts by question, by build and then in the order of asking.
CREATE TABLE trials (
  archive_id INTEGER NOT NULL,
  job_id TEXT NOT NULL,
  question_id INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  -- Who holds it, or held it last.
  worker TEXT,
  build TEXT,
  finder TEXT,
  lease_ms INTEGER,
  lease_until_ms INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  -- The names of those workers, each as a JSON string.
  failed_by TEXT NOT NULL DEFAULT '',
  expiries INTEGER NOT NULL DEFAULT 0,
  trial TEXT NOT NULL,
  PRIMARY KEY (archive_id, job_id)
) STRICT, WITHOUT ROWID;

-- How each ended, in the order of ending.
CREATE TABLE outcomes (
  archive_id INTEGER NOT NULL,
  question_id INTEGER NOT NULL,
  place INTEGER NOT NULL,
  job_id TEXT NOT NULL,
  worker TEXT NOT NULL,
  finder TEXT,
  key_id TEXT,
  answer TEXT NOT NULL,
  PRIMARY KEY (archive_id, question_id, place)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER outcomes_end_trials AFTER INSERT ON outcomes BEGIN DELETE FROM trials WHERE archive_id = NEW.archive_id AND job_id = NEW.job_id; END;

-- The kind of machine that first took a run on each seed of a question.
CREATE TABLE blocks (
  archive_id INTEGER NOT NULL,
  question_id INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  finder TEXT NOT NULL,
  PRIMARY KEY (archive_id, question_id, seed)
) STRICT, WITHOUT ROWID;

-- Those who have lately offered to play questions.
CREATE TABLE learners (
  archive_id INTEGER NOT NULL,
  worker TEXT NOT NULL,
  build TEXT NOT NULL,
  finder TEXT,
  seen_ms INTEGER NOT NULL,
  PRIMARY KEY (archive_id, worker, build)
) STRICT, WITHOUT ROWID;
