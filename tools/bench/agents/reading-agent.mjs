// An agent whose report is the text of the file that it is given. A lead first has its member report.
import { readFile } from 'node:fs/promises';
import { serveAgent } from './serve-agent.mjs';

const [file = '', member = ''] = process.argv.slice(2);

let hasDelegated = false;

serveAgent('reading', async (tools) => {
  if (tools?.names.includes('delegate_task') && !hasDelegated) {
    hasDelegated = true;
    await tools.call('delegate_task', { role: member, prompt: 'Do your part.' });
  }
  return readFile(file, 'utf8');
});
