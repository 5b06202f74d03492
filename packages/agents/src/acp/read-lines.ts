import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';
import { enforceLimit, limits } from '../limits.ts';

const NEWLINE = 0x0a;

/** Unlike `node:readline`, this refuses an endless line and tells a whole last line from half of one. */
export async function* readLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string, void> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      size += end - start;
      enforceLimit(limits.line, size);
      pieces.push(chunk.subarray(start, end));
      if (newline === -1) break;
      yield Buffer.concat(pieces).toString();
      [pieces, size, start] = [[], 0, end + 1];
    }
  }
  const rest = Buffer.concat(pieces).toString().trim();
  if (rest === '') return;
  const message = `The agent's output ended in the middle of a line: ${excerpt(rest, 200)}`;
  throw new AgentError({ kind: 'crashed', message });
}
