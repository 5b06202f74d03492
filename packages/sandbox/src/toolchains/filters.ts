/** Gives what is safe to show of a setting's value, or nothing. */
export type Filter = (value: string) => string | undefined;

export const asIs: Filter = (value) => value;

/** Filters for settings that never hold a secret. */
export function plainKeys(...keys: string[]): Record<string, Filter> {
  return Object.fromEntries(keys.map((key) => [key, asIs]));
}

/** A registry's URL with no login, query or fragment. */
export const address: Filter = (value) => {
  if (!/^(sparse\+)?(https?|file):\/\//i.test(value) || !URL.canParse(value)) return undefined;
  const url = new URL(value);
  // Tools name their cache folders after the exact text.
  if (!/[@?#]/.test(value)) return value;
  url.username = url.password = url.search = url.hash = '';
  return url.href;
};

/** URLs with spaces between them. uv lets each have a name: `NAME=URL`. */
export const addressList: Filter = (value) => {
  const addresses = value.split(/\s+/).flatMap((word) => {
    const name = /^[\w.-]+=/.exec(word)?.[0] ?? '';
    const url = address(word.slice(name.length));
    return url === undefined ? [] : [name + url];
  });
  return addresses.length === 0 ? undefined : addresses.join(' ');
};

/** `GOPROXY`, where `,` and `|` mean different things and the scheme may be left out. */
export const goProxyList: Filter = (value) => {
  const words = value.split(/([,|])/).map((text) => {
    const word = text.trim();
    if (/^([,|]|direct|off|)$/.test(word)) return word;
    return address(word.includes('://') ? word : `https://${word}`);
  });
  return words.includes(undefined) ? undefined : words.join('');
};

export function addressesIn(text: string): string[] {
  const found = text.match(/https?:\/\/[^\s"'<>,|]+/gi) ?? [];
  return found.filter((url) => URL.canParse(url) && !new URL(url).host.includes('$'));
}
