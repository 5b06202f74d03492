// Usage: run.ts [MEASURE...], each the name of a file in `measures`.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import path from 'node:path';
import { ensureBuild } from '../setup/steps.mjs';
import { formatFigure, HEADING, type Figure } from './harness/figure.ts';
import { BenchFolder } from './harness/bench-folder.ts';

interface Measure {
  measure: (bench: BenchFolder) => Promise<Figure[]>;
}

const known = readdirSync(path.join(import.meta.dirname, 'measures')).map((file) => path.parse(file).name);
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`No measure is named ${unknown}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

if (!ensureBuild()) process.exit(1);

// A missed target is in the report and not in the exit code, since a busy machine can miss any.
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? 'unknown'}\n`);
console.log(HEADING.join('\n'));
for (const name of asked.length > 0 ? asked : known) {
  const bench = new BenchFolder();
  try {
    const { measure } = (await import(`./measures/${name}.ts`)) as Measure;
    for (const figure of await measure(bench)) console.log(formatFigure(figure));
  } finally {
    await bench.remove();
  }
}
