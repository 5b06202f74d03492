import type { IncomingMessage } from 'node:http';
import { figure, MAX_REQUEST_VALUES } from '@farero/base';

const MAX_MEBIBYTES = 32;
/** Parsing, masking and storing all recurse. */
const MAX_DEPTH = 256;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** The JSON of a request, or why it is refused. Its size is measured as it arrives, so the thread is never held long. */
export async function readRequest(
  request: IncomingMessage,
): Promise<{ body: unknown } | { status: number; refusal: string }> {
  const gauge = new JsonGauge();
  const chunks: Buffer[] = [];
  // Reads on past a limit, or the client would see a broken connection and not the refusal.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if (gauge.excess !== undefined) continue;
    gauge.add(chunk);
    chunks.push(chunk);
  }
  if (gauge.excess !== undefined)
    return { status: 413, refusal: `The request is over the limit of ${gauge.excess}.` };
  try {
    return { body: JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) as unknown };
  } catch {
    return { status: 400, refusal: 'The request is not JSON.' };
  }
}

/** Measures JSON without parsing it. */
class JsonGauge {
  /** The limit that has been passed, if any. */
  excess: string | undefined;
  #bytes = 0;
  #values = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  add(chunk: Buffer): void {
    for (const byte of chunk) {
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
      else if (byte === COMMA) this.#values += 1;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#depth -= 1;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        this.#values += 1;
        if (++this.#depth > MAX_DEPTH) this.excess = `${MAX_DEPTH} levels of nesting`;
      }
    }
    this.#bytes += chunk.length;
    if (this.#values > MAX_REQUEST_VALUES) this.excess ??= `${figure(MAX_REQUEST_VALUES)} values`;
    if (this.#bytes > MAX_MEBIBYTES * 2 ** 20) this.excess ??= `${MAX_MEBIBYTES} MiB`;
  }
}
