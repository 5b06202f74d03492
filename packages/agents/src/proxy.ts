const LOOPBACK = '127.0.0.1,localhost';

/** Adds loopback to NO_PROXY, so that a proxy never sees the token for the engine's tools. */
export function bypassProxy(env: Readonly<Record<string, string>>): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const listed = env.no_proxy ?? env.NO_PROXY;
  const hosts = listed === '*' ? listed : [listed, LOOPBACK].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
