import { FareroError, quote, withoutSecrets } from '@farero/base';

const SECRET_PARAMETER = /token|secret|password|credential|signature|(^|[-_]|api)key$|^(sig|auth|jwt)$/i;

/** Accepts only an HTTPS address with no credentials, since it will be stored and shown. */
export function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'https:') {
    throw new FareroError(
      'refused',
      'not-https',
      `${quote(withoutSecrets(text))} is not an https:// address.`,
      {
        hint: 'Write it as https://HOST/PATH.',
      },
    );
  }
  const hasSecret = [...url.searchParams.keys()].some((name) => SECRET_PARAMETER.test(name));
  if (url.username === '' && url.password === '' && !hasSecret) return url;
  const message = `The address of ${url.origin}${url.pathname} holds a login or a token, which would be stored and shown.`;
  throw new FareroError('refused', 'credentials-in-url', message, {
    hint: 'Download the file yourself and name it, or use a github: source, which has your git credentials.',
  });
}

export function parseChecksum(text: string): string {
  if (/^[0-9a-f]{64}$/i.test(text)) return text.toLowerCase();
  throw new FareroError('usage', 'invalid-checksum', `${quote(text)} is not a SHA-256.`, {
    hint: "Give the archive's 64 hex digits, as farero plugins pack or sha256sum prints them.",
  });
}
