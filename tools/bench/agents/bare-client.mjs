// Usage: bare-client.mjs MEMBERS COMMAND... Drives a lead, that many members at once, and the lead again.
import { openBareSession } from './bare-session.mjs';

const [members, ...command] = process.argv.slice(2);
const start = { command, cwd: process.cwd() };

const lead = await openBareSession(start);
await lead.prompt('Lead the team.');
const reports = await Promise.all(Array.from({ length: Number(members) }, consult));
console.log(await lead.prompt(reports.join('\n')));
void lead.stop();

async function consult() {
  const member = await openBareSession(start);
  const report = await member.prompt('Do your part.');
  void member.stop();
  return report;
}
