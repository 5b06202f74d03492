// The built command with a fault: as it exits from a completed run, t2 signs the ledger again.
import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';

process.on('exit', (code) => {
  const [command, , run] = process.argv.slice(3);
  if (code !== 0 || command !== 'runs') return;
  const ledger = path.join(process.env.FARERO_HOME, 'runs', run, 't2/state/simulate/ledger');
  if (existsSync(ledger)) appendFileSync(ledger, 't2 planted\n');
});
await import('../../../dist/farero.js');
