import { spawnSync } from 'node:child_process';

// In the order of `argv` in plugin.json, and already checked against their fields.
const [marker, limit] = process.argv.slice(2);

const search = ['grep', '-I', '--line-number', '--fixed-strings', '-e', marker];
const { status, stdout, stderr, error } = spawnSync('git', search, { encoding: 'utf8', maxBuffer: 2 ** 28 });

// git grep exits 1 when nothing matches.
if (status !== 0 && status !== 1) {
  console.error(error?.message ?? stderr.trim());
  process.exit(1);
}

const notes = stdout.split('\n').filter(Boolean);
for (const note of notes.slice(0, Number(limit))) console.log(note.slice(0, 300));
console.log(`${notes.length} found.`);
