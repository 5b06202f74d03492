import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { codeOf, FareroError, messageOf } from '@farero/base';

const MAX_REDIRECTS = 10;
const IDLE_TIMEOUT_MS = 60_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/**
 * The bytes at an address, as they were sent. (`fetch` would inflate an archive that is served with a
 * `Content-Encoding`, and so change its checksum.) Errors name only `url`: a redirect may hold a token.
 */
export async function* download(url: URL, maxBytes: number): AsyncGenerator<Buffer> {
  const tooLarge = new FareroError(
    'refused',
    'download-too-large',
    `${url.href} is over the limit of ${maxBytes / 2 ** 20} MiB.`,
    { hint: 'Check the address.' },
  );
  let response: IncomingMessage | undefined;
  try {
    response = await followRedirects(url);
    if (Number(response.headers['content-length']) > maxBytes) throw tooLarge;
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge;
      yield chunk;
    }
  } catch (cause) {
    if (cause instanceof FareroError) throw cause;
    // An error for several addresses of one host has a code and no message.
    const message = `${url.href} could not be downloaded: ${messageOf(cause) || String(codeOf(cause))}.`;
    throw new FareroError('failed', 'download-failed', message, {
      hint: 'Check the address and your connection. For a private certificate authority, set NODE_EXTRA_CA_CERTS.',
    });
  } finally {
    response?.destroy();
  }
}

async function followRedirects(first: URL): Promise<IncomingMessage> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(url);
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return response;
    response.destroy();
    if (!REDIRECTS.has(statusCode) || headers.location === undefined) {
      throw new Error(`the server answered ${statusCode}`);
    }
    url = new URL(headers.location, url);
    if (url.protocol === 'https:') continue;
    throw new FareroError(
      'refused',
      'not-https',
      `${first.href} redirects to an address that is not https://.`,
      {
        hint: 'Ask its publisher for an address that stays on HTTPS.',
      },
    );
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

function request(url: URL): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const sent = get(
      url,
      { agent: false, timeout: IDLE_TIMEOUT_MS, headers: { 'user-agent': 'farero' } },
      resolve,
    );
    sent.on('error', reject);
    sent.on('timeout', () =>
      sent.destroy(new Error(`the server was silent for ${IDLE_TIMEOUT_MS / 1000} seconds`)),
    );
  });
}
