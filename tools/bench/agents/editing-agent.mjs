// An agent that changes the file that it is given, and leaves the change uncommitted.
import { appendFile } from 'node:fs/promises';
import { serveAgent } from './serve-agent.mjs';

const [file = ''] = process.argv.slice(2);

serveAgent('editing', async () => {
  await appendFile(file, '// Edited.\n');
  return 'Edited.';
});
