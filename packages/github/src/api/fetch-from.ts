import { upstreamProxyFor } from '@farero/sandbox';
import type { GitHubContext, GitHubHost } from '../locate/host.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 5;

type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A `fetch` for this host's API alone, so that neither a redirect nor a link to the next page takes the token away. */
export async function fetchFrom(host: GitHubHost, { env, signal }: GitHubContext): Promise<Fetch> {
  const api = new URL(host.api);
  const proxy = upstreamProxyFor({ name: api.hostname, port: Number(api.port || 443) }, true, env);
  const send = proxy === undefined ? fetch : await throughProxy(proxy);
  return async (first, init) => {
    const signals = [AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...(signal ? [signal] : [])];
    let url = new URL(first);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (url.origin !== api.origin) throw new Error(`it pointed to another host, ${url.host}`);
      const response = await send(url.href, {
        ...init,
        redirect: 'manual',
        signal: AbortSignal.any(signals),
      });
      const location = response.headers.get('location');
      if (location === null || ![301, 302, 307, 308].includes(response.status)) return response;
      await response.body?.cancel();
      url = new URL(location, url);
    }
    throw new Error('it redirected too many times');
  };
}

/** Node's own `fetch` takes no proxy. */
async function throughProxy(proxy: string): Promise<Fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.ProxyAgent(proxy);
  // The two declare the same standard's types apart.
  return (url, init) =>
    undici.fetch(url, { ...(init as object), dispatcher }) as Promise<unknown> as Promise<Response>;
}
