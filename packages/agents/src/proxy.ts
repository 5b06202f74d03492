const LOOPBACK = '127.0.0.1,localhost';

/** The engine's tools are on loopback, and their token is not for a proxy to see. */
export function bypassProxy(env: Readonly<Record<string, string>>): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const listed = env.no_proxy ?? env.NO_PROXY;
  const hosts = listed === '*' ? listed : [listed, LOOPBACK].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
