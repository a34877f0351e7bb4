-- The tick limit that the runs of the epoch share. NULL until it is agreed, and 0 for none.
ALTER TABLE epochs ADD COLUMN max_ticks INTEGER;

-- A JSON list of the names of the metrics that its runs have reported. Where it is NULL, each run holds its own names.
ALTER TABLE epochs ADD COLUMN metric_names TEXT;

-- Objects in the bucket whose archive has been deleted. A copy of this database may still need them, so they stay until a user frees them.
CREATE TABLE spare_segments (
  archive_id INTEGER NOT NULL,
  first_seq INTEGER NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (archive_id, first_seq)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER segments_become_spare AFTER DELETE ON segments WHEN OLD.body IS NULL BEGIN INSERT OR REPLACE INTO spare_segments VALUES (OLD.archive_id, OLD.first_seq, OLD.hash); END;

-- For each cron, how many of its runs in a row did not get all of their work done.
CREATE TABLE unfinished_runs (
  cron TEXT PRIMARY KEY,
  runs INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What else the runs behind a row of audits reported, in the form that stats has it.
-- Audits from before this table have no row until their genome is audited again.
CREATE TABLE audit_details (
  archive_id INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  genome_hash TEXT NOT NULL,
  cell TEXT NOT NULL,
  samples INTEGER NOT NULL,
  capped_samples INTEGER NOT NULL,
  mean_measure_1 REAL,
  mean_measure_2 REAL,
  mean_measure_3 REAL,
  mean_measure_4 REAL,
  metric_totals TEXT,
  PRIMARY KEY (archive_id, epoch, genome_hash, cell)
) STRICT, WITHOUT ROWID;

-- An index of promotions by name. A real one would have had to read them all, so this lacks those from before it.
CREATE TABLE names (
  archive_id INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  name TEXT NOT NULL,
  genome_hash TEXT NOT NULL,
  PRIMARY KEY (archive_id, epoch, name, genome_hash)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER promotions_take_names AFTER INSERT ON promotions BEGIN INSERT INTO names VALUES (NEW.archive_id, NEW.epoch, NEW.name, NEW.genome_hash) ON CONFLICT DO NOTHING; END;

-- The genomes that have a run without measures which missed its target. Like names, it lacks those from before it.
CREATE TABLE wanderers (
  archive_id INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  genome_hash TEXT NOT NULL,
  PRIMARY KEY (archive_id, epoch, genome_hash)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER samples_mark_wanderers AFTER INSERT ON samples WHEN NEW.cell <> NEW.target_cell AND NEW.measure_1 IS NULL BEGIN INSERT INTO wanderers VALUES (NEW.archive_id, NEW.epoch, NEW.genome_hash) ON CONFLICT DO NOTHING; END;
