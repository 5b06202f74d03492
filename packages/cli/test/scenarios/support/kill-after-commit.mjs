// For `node --import`. Sends the command SIGKILL the moment it has committed an event of a new kind, before it can
// act on it. A kind is an event's type and task; those that have had their kill are lines of the file in KILLED_AFTER.
import { appendFileSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** So that a resume is itself cut three times running. */
const KILLS = { 'run.resumed': 3 };

const file = process.env.KILLED_AFTER;
const earlier = readFileSync(file, 'utf8').split('\n');
const isDue = (kind) => earlier.filter((other) => other === kind).length < (KILLS[kind] ?? 1);

// The command's own copy of the driver.
const Sqlite = createRequire(process.argv[1])('better-sqlite3');
const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'));
const { run } = statement;
const written = [];

statement.run = function (...values) {
  const result = run.apply(this, values);
  if (/^INSERT INTO events\b/.test(this.source)) {
    const { type, task } = JSON.parse(values.find((value) => String(value).startsWith('{')));
    written.push([type, task].join(' ').trim());
  }
  const due = this.source === 'COMMIT' ? written.splice(0).filter(isDue) : [];
  if (due.length > 0) {
    appendFileSync(file, due.map((kind) => `${kind}\n`).join(''));
    process.kill(process.pid, 'SIGKILL');
  }
  return result;
};
